"""Reads the parts of OpenCode's messages, which its plugin's callbacks and its database report alike."""

import os

from hardwon.hosts import edits
from hardwon.hosts.fields import Json, as_text, integer, string, table, tables, text_of
from hardwon.hosts.reads import read
from hardwon.model.journal.events import FileChange, Observation


def tool_call(base: Observation, tool: str, state: Json) -> Observation:
    """Return the observation of a tool call. `state` has its `input`, and its `error` or `output` and `metadata`."""
    arguments, metadata = table(state, "input"), table(state, "metadata")
    path, command = string(arguments, "filePath"), string(arguments, "command") if tool == "bash" else ""
    base = base._replace(tool=tool, paths=(path,) if path else (), command=command)
    if (error := string(state, "error")).startswith("The user rejected"):
        return base._replace(type="rejection", text=error.partition("feedback:")[2].strip())
    if error == "Tool execution aborted":
        return base._replace(type="interruption")
    if error:  # a patch names its files only in its text, and its error may quote them
        patched = tuple(change.path for change in changes_by(tool, path, arguments, metadata))
        return base._replace(output=error, paths=base.paths or patched)
    if command:
        # `output` has what plugins added to it. There is no exit code after a time-out.
        output, code = string(metadata, "output") or string(state, "output"), integer(metadata, "exit")
        if folder := string(arguments, "workdir"):
            base = base._replace(cwd=os.path.join(base.cwd, folder))
        output = "" if output == "(no output)" else output
        return base._replace(type="command", output=output, exit_code=code, running=code is None)
    if changes := changes_by(tool, path, arguments, metadata):
        return edits.edit(base, changes)
    if tool == "task":
        return base._replace(type="delegation", text=string(arguments, "description"))
    return read(base, arguments) if tool == "read" else base._replace(text=as_text(arguments))


def prompt(base: Observation, parts: object) -> Observation | None:
    """Return the observation of a prompt, or None if no person typed it. A subagent's prompt is its parent's words."""
    text = text_of([part for part in tables(parts) if part.get("type") == "text" and not part.get("synthetic")]).strip()
    if len(text) > 2 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('\\"', ""):
        text = text[1:-1].replace('\\"', '"')  # `opencode run` quotes an argument that has a space
    return base._replace(type="prompt", text=text) if text and not base.agent else None


def known_as(base: Observation, name: str) -> Observation:
    """Set an observation's call id. Calls, messages and parts have the same ids in a callback and in the database."""
    return base._replace(origin=base.origin._replace(call=name))


def changes_by(tool: str, path: str, arguments: Json, metadata: Json) -> list[FileChange]:
    """Return the changes that a call makes. Before it has run, there is no `metadata`."""
    if tool == "edit":
        # `metadata.diff` has had its common indentation taken out.
        diff = edits.hunks_of(string(table(metadata, "filediff"), "patch"))
        fragments = edits.replaced(path, string(arguments, "oldString"), string(arguments, "newString"))
        return [FileChange(path, diff) if diff else fragments]
    if tool == "write":
        return [FileChange(path) if metadata.get("exists") else edits.created(path, string(arguments, "content"))]
    return edits.from_patch(string(arguments, "patchText")) if tool in ("apply_patch", "patch") else []
