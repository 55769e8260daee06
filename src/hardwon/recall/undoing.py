"""Finds the fixes that a change to a file undoes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from hardwon.model.memories.memory import Memory
from hardwon.model.record import Record
from hardwon.model.workspace.diffs import Hunk
from hardwon.model.workspace.fix_hunks import TokenChange, delegates, is_held_by, reverses, takes_out, token_change
from hardwon.store.code import fix_hunks
from hardwon.store.code.digests import short_digest
from hardwon.store.connection import Store
from hardwon.store.memories import memories


class UndoneFix(Record):
    """A fix whose lines a change has taken out of a file."""

    memory: Memory
    path: str
    change: TokenChange  # the fix's own
    is_reversed: bool  # the code is as it was before the fix


def undone_by(
    store: Store, repository: str, path: str, hunks: Sequence[Hunk], read: Callable[[str], str | None]
) -> Iterator[UndoneFix]:
    """Yield each active fix that these hunks undo. `read` gives a file's text as it is after them."""
    digest = partial(short_digest, store)
    edit = token_change(hunks, digest)
    for fix in fix_hunks.near(store, repository, path, edit.taken_out) if edit.taken_out else ():
        is_reversed = reverses(edit, fix.change)
        if not (is_reversed or (takes_out(edit, fix.change) and not delegates(hunks))):
            continue
        if not (memory := memories.get(store, fix.memory)) or memory.status != "active":
            continue
        # Lines in another file are the fix's only if they have left their own, and cannot be there by chance.
        origin = next((anchor.path for anchor in memory.anchors if digest(anchor.path) == fix.path), path)
        is_the_same = origin == path or fix.change.is_telling or read(origin) is None
        if is_the_same and not any(is_held_by(read(file) or "", fix.change, digest) for file in {origin, path}):
            yield UndoneFix(memory, path, fix.change, is_reversed)
