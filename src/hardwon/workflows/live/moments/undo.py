"""Warns when an edit, a command or a commit has taken out the lines of a fix, and says why they were there."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from hardwon.model.journal.events import Event
from hardwon.model.workspace.diffs import Hunk, compare, parse_hunks
from hardwon.recall.push import Push
from hardwon.recall.undoing import undone_by
from hardwon.workflows.live.push import Reply
from hardwon.workspace.files import read_file

_LONGEST_DIFF = 30_000  # a longer one replaces the file, and is too slow for a hook
_SLACK = 5  # seconds between a command's start and its hook, beyond the time that it ran


def select(reply: Reply, budget: int) -> Iterator[Push | None]:
    """Yield a warning for the fixes that an edit undid, or a command that wrote to a file with fixes in it."""
    event = reply.event
    if event.type == "edit":
        changes = (change for change in event.changes if len(change.diff) <= _LONGEST_DIFF)
        yield warning(reply, {change.path: parse_hunks(change.diff) for change in changes}, budget)
    else:
        yield warning(reply, _uncommitted(reply, event, reply.triggers["undo"]), budget)


def warning(reply: Reply, patch: Mapping[str, Sequence[Hunk]], budget: int) -> Push | None:
    """Return the warning for whatever fixes a patch undoes, or None."""
    ctx = reply.ctx
    read = cache(partial(read_file, ctx.checkout.root))
    undone = [fix for path, hunks in patch.items() for fix in undone_by(ctx.store, ctx.repository, path, hunks, read)]
    if not undone:
        return None
    from hardwon.workflows.live.undone_fixes import warn_of

    return warn_of(reply, undone, budget)


def _uncommitted(reply: Reply, event: Event, paths: Sequence[str]) -> dict[str, Sequence[Hunk]]:
    """Return how the files that a command has just written differ from the last commit."""
    from hardwon.workspace.changes import last_written

    root, began = reply.ctx.checkout.root, event.time - (event.duration_ms or 60_000) / 1000 - _SLACK
    if not (written := [path for path in paths if last_written(root, [path]) >= began]):
        return {}
    committed = reply.fresh_history().texts(f"HEAD:{path}" for path in written) or {}
    return {
        path: compare(committed.get(f"HEAD:{path}", "").split("\n"), (read_file(root, path) or "").split("\n"))
        for path in written
    }
