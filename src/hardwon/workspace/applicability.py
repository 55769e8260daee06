"""Whether a remembered fix bears on the files as they are now."""

import os

from hardwon.model.diffs import Hunk, find_block, parse_patch
from hardwon.model.memories import Applicability, Memory

_MAX_FILE_BYTES = 2_000_000


def applicability_of(memory: Memory, root: str) -> Applicability:
    if (remedy := memory.remedy) is None:
        return "unknown"
    if remedy.type != "patch" or memory.details.get("precedent"):
        return "unknown" if memory.details.get("imported") else "applies"
    verdicts = set()
    for path, hunks in parse_patch(remedy.diff or "").items():
        lines = _lines(root, path)
        for hunk in hunks:
            if lines is not None:
                verdicts.add(_judge(hunk, lines))
            elif not hunk.before:
                verdicts.add("applies")  # it makes the file
            else:
                # A transcript's paths may belong to a layout that this checkout never had.
                verdicts.add("unknown" if memory.details.get("imported") else "stale")
    order: tuple[Applicability, ...] = ("applies", "stale", "already_applied")
    return next((verdict for verdict in order if verdict in verdicts), "unknown")


def _judge(hunk: Hunk, lines: list[str]) -> Applicability:
    if any("[REDACTED:" in line for line in hunk.added + hunk.removed):
        return "unknown"
    before, after, added, removed = map(_bare, (hunk.before, hunk.after, hunk.added, hunk.removed))
    has_before, has_after = find_block(lines, before) >= 0, find_block(lines, after) >= 0
    if has_before != has_after:
        return "applies" if has_before else "already_applied"
    if has_before:  # one side is the other with more lines
        return "already_applied" if len(after) > len(before) else "applies"
    # The lines around it have changed, or the edit was to part of a line; judge by the changed text alone.
    text = "\n".join(lines)
    if added and all(line in text for line in added):
        return "already_applied"
    return "applies" if all(line in text for line in removed) else "stale"


def _bare(lines: list[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if line.strip()]


def _lines(root: str, path: str) -> list[str] | None:
    full = os.path.realpath(os.path.join(root, path))
    if not full.startswith(os.path.join(root, "")) or not os.path.isfile(full):
        return None
    try:
        with open(full, encoding="utf-8-sig", errors="replace") as file:
            return _bare(file.read(_MAX_FILE_BYTES).splitlines())
    except OSError:
        return None
