"""Pushes the constraints, decisions and findings that are anchored in a file, when the agent reads or edits it."""

from collections.abc import Iterator
from functools import cache, partial

from hardwon.model.journal.events import Event
from hardwon.model.memories.memory import Anchor, Memory, Source
from hardwon.recall.push import Push
from hardwon.recall.selection import most_specific
from hardwon.workflows.live.push import Reply
from hardwon.workflows.live.triggers import files_opened_by
from hardwon.workflows.recall.brief import holds_here
from hardwon.workspace.files import read_file

_MOST_FINDINGS_TRIED, _OPENING = 4, 60


def select(reply: Reply, budget: int) -> Iterator[Push | None]:
    """Yield the most specific memories at the event's files, but not what such a file itself says."""
    event = reply.event

    def keep(memory: Memory) -> bool:
        # Any edit to its file makes a whole-file anchor stale, and this very edit may have changed its symbol.
        is_loose = event.type == "edit" or all(anchor.type == "file" for anchor in memory.anchors)
        return holds_here(memory) or (memory.applicability == "stale" and is_loose and not memory.revisit)

    at_hand = _at_hand(reply, reply.triggers["file"])
    anchored = most_specific([memory for memory in at_hand if memory.kind != "finding"])
    found = [memory for memory in anchored if memory.details.get("document") not in event.paths]
    finding = _finding(reply, [memory for memory in at_hand if memory.kind == "finding"])
    # The lesser decisions do not get their turn each time that the file is opened again.
    if not reply.known.isdisjoint(memory.id for memory in found):
        found = [memory for memory in found if memory.kind != "decision"]
    yield reply.brief([*found, *finding], budget, keep)


def _at_hand(reply: Reply, anchored: list[Memory]) -> list[Memory]:
    """Leave out the memories about symbols of which the agent has seen or changed no line."""
    event, opened, read = reply.event, files_opened_by(reply.event), cache(partial(read_file, reply.ctx.checkout.root))

    @cache
    def is_at_hand(path: str, name: str) -> bool:
        from hardwon.workspace.outline import is_shown

        text = read(path) or ""
        return (shown := _shown(event, text)) is None or is_shown(name.rpartition(".")[2], text, shown)

    def is_wanted(memory: Memory) -> bool:
        here = [anchor for anchor in _subjects(memory) if anchor.path in opened]
        if not here:  # it is about a folder, or the file has moved
            return memory.kind != "finding"
        return any(not anchor.name or is_at_hand(anchor.path, anchor.name) for anchor in here)

    return list(filter(is_wanted, anchored))


def _subjects(memory: Memory) -> list[Anchor]:
    """Return what a memory is about. A finding is about its first symbol, and an explanation must open with that."""
    if memory.kind != "finding":
        return list(memory.anchors)
    text = memory.text[:_OPENING] if memory.details.get("finding") == "explanation" else memory.text
    return [anchor for anchor in memory.anchors if anchor.name and anchor.name in text][:1]


def _shown(event: Event, text: str) -> str | None:
    """Return the part of a file that an event showed or changed, or None if that was all of it or is not known."""
    if event.type == "command":
        return event.output or None
    if event.type == "edit":
        lines = (line[1:] for change in event.changes for line in change.diff.split("\n"))
        return "\n".join(lines) or None
    first, _, last = event.text.partition("-")
    return (
        "\n".join(text.split("\n")[int(first) - 1 : int(last) if last.isdecimal() else None])
        if first.isdecimal()
        else None
    )


def _finding(reply: Reply, findings: list[Memory]) -> list[Memory]:
    """Return the latest finding of another session whose symbols are unchanged, if none has come with these yet."""
    if not findings or not reply.known.isdisjoint(memory.id for memory in findings):
        return []
    from hardwon.workspace.anchoring import all_hold

    others = [memory for memory in findings if Source("session", reply.event.session) not in memory.sources]
    others.sort(key=lambda memory: memory.details.get("finding") == "explanation")
    holding = (each for each in others[:_MOST_FINDINGS_TRIED] if all_hold(each.anchors, reply.ctx.checkout.root))
    return list(filter(None, [next(holding, None)]))
