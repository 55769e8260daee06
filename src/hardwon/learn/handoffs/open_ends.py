"""Finds what an agent had left open: a turn that never ended, and the items on its host's own to-do list."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from hardwon.model.handoffs.handoff import Todo
from hardwon.model.journal.events import TODO_ITEM_TOOLS, TODO_TOOLS, Event

_TEXT_FIELDS = ("subject", "content", "step", "title", "description")


def cut_off_turn(events: Sequence[Event]) -> list[Event]:
    """Return the main agent's events since its last closing message, or none if it has done nothing since."""
    turn: list[Event] = []
    for event in reversed(events):
        if event.session != events[-1].session or (event.type == "message" and not event.agent):
            break
        if not event.agent and event.type in ("prompt", "plan", "edit", "command", "delegation"):
            turn.append(event)
    return turn[::-1]


def todo_calls(events: Iterable[Event]) -> list[Event]:
    """Return the calls that changed the main agent's list. A subagent shares it only where items are set singly."""
    calls = (event for event in events if event.type == "tool" and event.tool in TODO_TOOLS and not event.output)
    return [call for call in calls if not call.agent or call.tool in TODO_ITEM_TOOLS]


def todos_after(calls: Iterable[Event]) -> list[Todo]:
    """Return the list as one session's calls have left it, less the items that were finished before it last began."""
    items: dict[str, Todo] = {}
    created = 0
    for call in calls:
        arguments = arguments_of(call)
        if call.tool not in TODO_ITEM_TOOLS:
            listed = arguments.get("todos") or arguments.get("plan")
            items = items if arguments.get("merge") else {}
            for number, item in enumerate(listed if isinstance(listed, list) else ()):
                if isinstance(item, dict):
                    _put(items, str(item.get("id", number)), item)
        elif call.tool == "TaskCreate":
            created += 1  # which is its id, unless the list is older than the session
            items = items if any(item.is_open for item in items.values()) else {}
            _put(items, str(arguments.get("taskId", created)), arguments)
        elif (name := str(arguments.get("taskId"))) in items:
            _put(items, name, {"subject": items[name].text, **arguments})
    return [item for item in items.values() if item.text and item.status not in ("deleted", "cancelled")]


def _put(items: dict[str, Todo], name: str, fields: dict[str, Any]) -> None:
    before = items.get(name, Todo("", "pending"))
    text = next((fields[field] for field in _TEXT_FIELDS if fields.get(field)), before.text)
    items[name] = Todo(str(text), str(fields.get("status", before.status)))


def arguments_of(call: Event) -> dict[str, Any]:
    """Return the arguments of a tool's call, or none if they cannot be read."""
    try:
        arguments = json.loads(call.text)
    except (ValueError, RecursionError):  # they were cut short
        return {}
    return arguments if isinstance(arguments, dict) else {}
