"""The two forms in which Codex reports an edit."""

import re

from hardwon.hosts.fields import Json, string, table
from hardwon.model.diffs import diff_texts
from hardwon.model.events import FileChange, Observation


def edit(base: Observation, changes: list[FileChange]) -> Observation:
    paths = tuple(change.path for change in changes)
    return base._replace(type="edit", tool="apply_patch", changes=tuple(changes), paths=paths)


def from_patch(patch: str) -> list[FileChange]:
    """Reads the `*** Begin Patch` language."""
    parts = re.split(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n?", patch)
    changes = []
    for verb, path, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        lines = ["@@" if line.startswith("@@") else line for line in body.split("\n") if not line.startswith("*** ")]
        change = FileChange(path.strip(), "" if verb == "Delete" else "\n".join(["@@", *lines]))
        changes.append(
            change._replace(action="create" if verb == "Add" else "delete" if verb == "Delete" else "update")
        )
    return changes


def from_report(report: Json) -> list[FileChange]:
    changes = []
    for path in report:
        change = table(report, path)
        if change.get("type") == "add":
            changes.append(FileChange(path, diff_texts("", string(change, "content")), "create"))
        elif change.get("type") == "delete":
            changes.append(FileChange(path, diff_texts(string(change, "content"), ""), "delete"))
        else:
            changes.append(FileChange(path, string(change, "unified_diff")))
    return changes
