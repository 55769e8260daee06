"""Finds a person's objection to the very command or edit that a push had recommended."""

from collections.abc import Sequence

from hardwon.learn.fixes.misses import amount_to_patch
from hardwon.learn.sessions.corrections import stops_in
from hardwon.model.journal.events import Event
from hardwon.model.memories.memory import Memory
from hardwon.model.workspace.diffs import parse_hunks, parse_patch
from hardwon.runs.commands.parser import parse_command


def objection_to(memory: Memory, since: float, events: Sequence[Event]) -> Event | None:
    """Return the event in which a person objected to the memory's advice.

    There is none if the agent was allowed to do the same thing after all.
    """
    for objection, acted in reversed(stops_in(events)):
        if acted.time >= since and _follows(memory, acted):
            return None if was_allowed(memory, objection.time, events) else objection
    return None


def was_allowed(memory: Memory, after: float, events: Sequence[Event]) -> bool:
    """Return whether the agent followed the memory's advice after a moment."""
    return any(_follows(memory, event) for event in events if event.time > after and event.type in ("command", "edit"))


def _follows(memory: Memory, acted: Event) -> bool:
    remedy, details = memory.remedy, memory.details
    if remedy and remedy.diff:
        return amount_to_patch(remedy.diff, acted.changes, or_its_part=True) or _makes_a_hunk(remedy.diff, acted)
    fact = details.get("command") if details.get("works") else details.get("instead")
    advised = [
        call.words for command in (remedy.commands if remedy else [fact or ""]) for call in parse_command(command)
    ]
    # In a line of several commands, the objection may be to any of them.
    tried = [call.words for call in parse_command(acted.command)]
    return bool(tried) and all(words in advised for words in tried)


def _makes_a_hunk(diff: str, acted: Event) -> bool:
    """Return whether an edit would make one of the diff's hunks.

    An edit that was never made is known only by its own words, which may be part of a line.
    """
    patch, text = parse_patch(diff), "\n".join
    return any(
        edit.removed and text(hunk.removed).replace(text(edit.removed), text(edit.added)) == text(hunk.added)
        for change in acted.changes
        for edit in parse_hunks(change.diff)
        for hunk in patch.get(change.path, ())
        if hunk.removed
    )
