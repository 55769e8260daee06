"""Finds what a rule's check would have stopped in the user's own past sessions, for whoever reviews it."""

from collections.abc import Iterator, Sequence

from hardwon.govern.rules.violations import ToolCall
from hardwon.model.clock import iso
from hardwon.model.journal.events import Event
from hardwon.model.memories.memory import Memory
from hardwon.model.memories.rule_checks import RuleCheck
from hardwon.model.wording import shorten
from hardwon.store.journal import sessions, timeline
from hardwon.workflows.core.context import AppContext

_MOST_SESSIONS, _MOST_EXAMPLES = 50, 5


def with_previews(ctx: AppContext, found: Sequence[Memory]) -> list[Memory]:
    """Return the memories, with `would_have_stopped` in the details of each that carries a check. It is not stored."""
    checks = {memory.id: check for memory in found if not (check := RuleCheck.of(memory.details)).is_empty}
    if not checks:
        return list(found)
    owner = ctx.actor.name if ctx.store.visibility else ""  # on a laptop, every session is the user's own
    past = sessions.page_of(ctx.store, ctx.repository, owner, 0, _MOST_SESSIONS)
    folders = {memory.id: memory.scope.name for memory in found if memory.scope.place == "path"}
    stopped: dict[str, list[Event]] = {name: [] for name in checks}
    for session in past:
        for event, call in _calls_in(timeline.latest(ctx.store, session.id)):
            for name, check in checks.items():
                stopped[name] += [event] if call.violation_of(check, folders.get(name, "")) else []

    def previewed(memory: Memory) -> Memory:
        events = sorted(stopped[memory.id], key=lambda event: -event.time)
        examples = [
            {"time": str(iso(event.time)), "session": event.session, "event": event.id, "call": _in_brief(event)}
            for event in events[:_MOST_EXAMPLES]
        ]
        preview = {"count": len(events), "sessions": len(past), "examples": examples}
        return memory._replace(details={**memory.details, "would_have_stopped": preview})

    return [previewed(memory) if memory.id in checks else memory for memory in found]


def _calls_in(events: Sequence[Event]) -> Iterator[tuple[Event, ToolCall]]:
    for at, event in enumerate(events):
        if event.type in ("command", "edit"):
            yield event, ToolCall(event, lambda _, at=at: (events[:at], 0.0))  # type: ignore[misc]


def _in_brief(event: Event) -> str:
    return shorten(event.command or f"{event.tool} {', '.join(event.paths)}", 160)
