"""Tells whether a file is still as it was before a patch, already as it is after it, or neither."""

from collections.abc import Iterable, Sequence

from hardwon.model.memories.memory import Applicability
from hardwon.model.wording import is_masked
from hardwon.model.workspace.diffs import Hunk, find_block


def state_of(hunks: Sequence[Hunk], text: str | None) -> Applicability:
    """Return the applicability of one file's hunks to its text, which is None for a missing file."""
    if text is None:
        return "stale" if any(hunk.before for hunk in hunks) else "applies"  # else it makes the file
    lines = _bare(text.splitlines())
    states = ((hunk, _state_of_hunk(hunk, lines)) for hunk in hunks)
    return overall(_once_reformatted(hunk, text) if state == "stale" else state for hunk, state in states)


def overall(states: Iterable[Applicability]) -> Applicability:
    """Combine the states of a patch's parts. A patch is of use while any part of it is."""
    found = set(states)
    order: tuple[Applicability, ...] = ("applies", "stale", "already_applied")
    return next((state for state in order if state in found), "unknown")


def _state_of_hunk(hunk: Hunk, lines: list[str]) -> Applicability:
    if any(map(is_masked, hunk.added + hunk.removed)):
        return "unknown"
    before, after, added, removed = map(_bare, (hunk.before, hunk.after, hunk.added, hunk.removed))
    has_before, has_after = find_block(lines, before) >= 0, find_block(lines, after) >= 0
    if has_before != has_after:
        return "applies" if has_before else "already_applied"
    if has_before:  # one side is the other with more lines
        return "already_applied" if len(after) > len(before) else "applies"
    # The lines around it have changed, or the edit was to part of a line; go by the changed text alone.
    text = "\n".join(lines)
    if added and all(line in text for line in added):
        return "already_applied"
    return "applies" if all(line in text for line in removed) else "stale"


def _once_reformatted(hunk: Hunk, text: str) -> Applicability:
    """Return a hunk's state by its tokens, which are the same however the lines have been broken or quoted."""
    from hardwon.model.workspace.tokens import tokens_of

    sides = ([text], hunk.before, hunk.after, hunk.removed, hunk.added)
    whole, before, after, removed, added = (f" {' '.join(tokens_of(lines))} " for lines in sides)
    for old, new in ((before, after), (removed, added)):
        found = [side for side in (old, new) if side.strip() and side in whole]
        if found and old != new:  # where one side is part of the other, the longer tells
            return "applies" if max(found, key=len) == old else "already_applied"
    return "stale"


def _bare(lines: list[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if line.strip()]
