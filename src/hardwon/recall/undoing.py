"""Finds the fixes that a change to a file undoes, where their reason is worth being told."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from hardwon.model.memories.memory import Memory
from hardwon.model.record import Record
from hardwon.model.workspace.diffs import Hunk
from hardwon.model.workspace.fix_hunks import TokenChange, delegates, is_held_by, reverses, takes_out, token_change
from hardwon.model.workspace.tokens import tokens_of
from hardwon.store.code import fix_hunks
from hardwon.store.code.digests import short_digest
from hardwon.store.connection import Store
from hardwon.store.memories import memories

LONGEST_REASON = 600
_SHORTEST_EXPLANATION, _FEWEST_SHARED = 80, 2
_WHOLE = 0.9
_LITTLE_ELSE, _SEAM = 1.5, 6  # an edit's size over that of the hunks it undoes, and the runs that join them to the rest
_NOTHING_NEW = 4  # runs


class UndoneFix(Record):
    """A hunk of a fix whose lines a change has taken out of a file."""

    memory: Memory
    path: str
    change: TokenChange  # the hunk's own
    origin: str  # the file in which the fix was made
    is_reversed: bool  # the code is as it was before the fix


def undone_by(
    store: Store, repository: str, path: str, hunks: Sequence[Hunk], read: Callable[[str], str | None]
) -> Iterator[UndoneFix]:
    """Yield each hunk of an active fix that these hunks undo. `read` gives a file's text as it is after them."""
    digest = partial(short_digest, store)
    edit = token_change(hunks, digest)
    undone: dict[str, list[UndoneFix]] = {}
    for fix in fix_hunks.near(store, repository, path, edit.taken_out):
        is_reversed = reverses(edit, fix.change)
        # An entry in a manifest or a table goes when the code that used it does.
        if not (is_reversed or (takes_out(edit, fix.change) and not (delegates(hunks) or path.endswith(".json")))):
            continue
        if not (memory := memories.get(store, fix.memory)) or memory.status != "active":
            continue
        # Lines in another file are the fix's only if they have left their own, and cannot be there by chance.
        origin = next((anchor.path for anchor in memory.anchors if digest(anchor.path) == fix.path), path)
        is_the_same = origin == path or fix.change.is_telling or read(origin) is None
        if is_the_same and not any(is_held_by(read(file) or "", fix.change, digest) for file in {origin, path}):
            undone.setdefault(memory.id, []).append(UndoneFix(memory, path, fix.change, origin, is_reversed))
    for parts in undone.values():
        yield from parts if not parts[0].memory.is_indexed or _commit_bears_on(store, parts, hunks, edit) else ()


def reason_of(memory: Memory) -> str:
    """Return why a fix was made: in its agent's words, by the test that failed without it, or as its commit says."""
    if memory.remedy:
        cause = memory.details.get("cause")
        return f"{cause['text'] if cause else ''} Without it: {memory.title}".strip()
    return memory.details.get("reason") or memory.text.replace("\n\n", ". ", 1)


def _commit_bears_on(store: Store, undone: Sequence[UndoneFix], hunks: Sequence[Hunk], edit: TokenChange) -> bool:
    """Return whether a commit's message is likely to be about the lines that were undone, and the edit about them too.

    Many commits carry changes that their message does not mention, and a larger edit often keeps what a fix did.
    """
    memory, size = undone[0].memory, sum(fix.change.size for fix in undone)
    is_whole = size >= _WHOLE * fix_hunks.size_of(store, memory.id)
    is_reversed = any(fix.is_reversed for fix in undone)
    explains = len(reason_of(memory)) >= _SHORTEST_EXPLANATION
    if edit.size > _LITTLE_ELSE * (size + _SEAM):
        return is_whole and is_reversed and explains
    if not is_reversed and len(edit.put_in) > len(edit.taken_out):  # it builds on the fix
        return False
    if is_whole and (is_reversed or len(edit.put_in) <= _NOTHING_NEW):
        return True
    return explains and _words_in_common(store, undone, hunks) >= _FEWEST_SHARED


def _words_in_common(store: Store, undone: Sequence[UndoneFix], hunks: Sequence[Hunk]) -> int:
    """Count the words of a fix's reason that are also in its file's name, or in the code that it changed."""
    from hardwon.model.recall.terms import stems_of

    digests = {word for fix in undone for word in (*fix.change.words_in, *fix.change.words_out)}
    changed = tokens_of(line for hunk in hunks for line in (*hunk.removed, *hunk.added))
    code = " ".join(word for word in set(changed) if short_digest(store, word) in digests)
    reason = {stem for stem in stems_of(reason_of(undone[0].memory)[:LONGEST_REASON]) if len(stem) > 3}
    return sum(len(reason.intersection(stems_of(text))) for text in (code, posixpath.basename(undone[0].path)))
