"""Looking at what has been recorded and learned."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from hardwon.model.errors import BadInput, NotFound
from hardwon.model.events import Event
from hardwon.model.memories import Memory
from hardwon.runs.excerpt import excerpt
from hardwon.store import memories, recalls, sessions, timeline
from hardwon.store.sessions import Session
from hardwon.workflows.opening import Here
from hardwon.workspace.applicability import applicability_of

_Found = TypeVar("_Found")
_MOST_EVIDENCE = 8


class SessionSummary(NamedTuple):
    session: Session
    events: int
    failures: int


class Timeline(NamedTuple):
    session: Session
    events: list[Event]
    pushes: list[dict[str, object]]


def list_memories(here: Here, *, every_status: bool = False) -> list[Memory]:
    found = memories.of_repository(here.store, here.repository)
    return [_judged(here, memory) for memory in found if every_status or memory.status == "active"]


def show_memory(here: Here, name: str) -> Memory:
    found = memories.named(here.store, here.repository, name)
    return _judged(here, _the_one(found, f"memory {name}", "`hardwon list --all` shows their ids."))


def evidence_for(here: Here, memory: Memory) -> list[Event]:
    """The first events that it cites, each failing one with the part of its output that matters."""
    cited = [source.id for source in memory.sources if source.type == "event"][:_MOST_EVIDENCE]
    events = [event for name in cited if (event := timeline.get(here.store, name))]
    first = [event for event in events if event.session == events[0].session]
    return [
        each._replace(output=excerpt(each.output, each.reading.signatures if each.reading else ())) for each in first
    ]


def recent_sessions(here: Here, limit: int) -> list[SessionSummary]:
    found = sessions.recent(here.store, here.repository, limit)
    return [SessionSummary(session, *timeline.counts(here.store, session.id)) for session in found]


def timeline_of(here: Here, name: str | None) -> Timeline | None:
    """With no name, of the latest session; None if there is none."""
    if name:
        found = sessions.named(here.store, here.repository, name)
        session = _the_one(found, f"session {name}", "`hardwon log --sessions` shows their ids.")
    elif latest := sessions.recent(here.store, here.repository, 1):
        session = latest[0]
    else:
        return None
    return Timeline(session, timeline.of_session(here.store, session.id), recalls.of_session(here.store, session.id))


def search_commands(here: Here, query: str, *, failed: bool, limit: int) -> list[Event]:
    return timeline.search(here.store, here.repository, query.split()[:20], failed=failed, limit=limit)


def _judged(here: Here, memory: Memory) -> Memory:
    return memory._replace(applicability=applicability_of(memory, here.checkout.root))


def _the_one(found: Sequence[_Found], what: str, hint: str) -> _Found:
    if not found:
        raise NotFound(f"This repository has no {what}.", hint)
    if len(found) > 1:
        raise BadInput(f"More than one id begins like {what}.", "Give more of it.")
    return found[0]
