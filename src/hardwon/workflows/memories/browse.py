"""Looks up what has been recorded and learned."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hardwon.model.choices import the_one
from hardwon.model.clock import iso
from hardwon.model.journal.events import Event
from hardwon.model.learning.episodes import Episode
from hardwon.model.memories.memory import Memory
from hardwon.privacy.text import readable
from hardwon.recall.applicability import is_in_scope, with_applicability
from hardwon.runs.excerpt import excerpt
from hardwon.store.admin import people
from hardwon.store.journal import sessions, timeline
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import episodes
from hardwon.store.memories import memories
from hardwon.store.recall import recalls
from hardwon.store.sync import evidence
from hardwon.workflows.core.audit import note_reads
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.repository import lenders
from hardwon.workspace.history import GitHistory

_MOST_EVIDENCE, _MOST_OF_A_KIND, _SECONDS_FOR_A_PAGE = 8, 5000, 2.0


class Timeline(NamedTuple):
    """A session, with its events and what was pushed in it."""

    session: SessionRecord
    events: list[Event]
    pushes: list[dict[str, object]]


def list_memories(ctx: AppContext, *, every_status: bool = False) -> list[Memory]:
    """Return the active memories in scope here, except those indexed from documents and commits; or else all."""
    return _listed(ctx, memories.of_repository(ctx.store, ctx.repository), every_status)


def read_memories(ctx: AppContext, *, every_status: bool) -> list[Memory]:
    """Return what `list_memories` does, and log the memories as read."""
    found = list_memories(ctx, every_status=every_status)
    note_reads(ctx, found)
    return found


def list_page(ctx: AppContext, after: str, size: int, *, every_status: bool) -> tuple[list[Memory], str]:
    """Return one page of what `read_memories` does, and the `after` of the next page if there may be one."""
    found = memories.page_of(ctx.store, ctx.repository, readable(after), size)
    listed = _listed(ctx, found, every_status)
    note_reads(ctx, listed)
    return listed, found[-1].id if len(found) == size else ""


def _listed(ctx: AppContext, found: list[Memory], every_status: bool) -> list[Memory]:
    history = GitHistory(ctx.checkout)
    wanted = (
        memory for memory in found if every_status or (memory.status == "active" and is_in_scope(memory, ctx.checkout))
    )
    return [
        with_applicability(ctx.store, memory, history) for memory in wanted if every_status or not memory.is_indexed
    ]


def find_memory(ctx: AppContext, name: str) -> Memory:
    """Return a memory as it is stored, by its id or the start of it."""
    found = memories.named(ctx.store, ctx.repository, readable(name))
    if not found and (lends := lenders(ctx)) and (other := memories.get(ctx.store, readable(name))):
        found = [other] if other.details.get("machine") and lends(other.repository) else []
    return the_one(found, f"memory {name}", "`hardwon list --all` shows their ids.")


def as_stored(ctx: AppContext, names: Sequence[str]) -> list[Memory]:
    """Return the memories with these ids, neither checked for applicability nor logged as read."""
    return memories.get_many(ctx.store, names)


def with_applicability_here(ctx: AppContext, memory: Memory) -> Memory:
    """Return the memory, checked for applicability in this checkout."""
    return with_applicability(ctx.store, memory, GitHistory(ctx.checkout))


def show_memory(ctx: AppContext, name: str) -> Memory:
    """Return a memory checked for applicability, and log it as read."""
    memory = find_memory(ctx, name)
    note_reads(ctx, [memory])
    return with_applicability_here(ctx, memory)


def active_or_proposed(ctx: AppContext, kinds: Sequence[str]) -> list[Memory]:
    """Return the memories of these kinds that are active or wait for review, as they are stored."""
    return [
        memory
        for kind in kinds
        for status in ("active", "pending")
        for memory in memories.of_kind_and_status(ctx.store, ctx.repository, kind, status, 0, _MOST_OF_A_KIND)
    ]


def checked_and_read(ctx: AppContext, found: Sequence[Memory]) -> list[Memory]:
    """Return a page's memories checked for applicability, as far as a few seconds allow, and log them as read."""
    note_reads(ctx, found)
    history = GitHistory(ctx.checkout, _SECONDS_FOR_A_PAGE)

    def checked(memory: Memory) -> Memory:
        memory = with_applicability(ctx.store, memory, history)
        # Once git's time is up it answers nothing, which would read as "not in this branch".
        return memory._replace(applicability="unknown", applicability_reason="") if history.is_out_of_time else memory

    return list(map(checked, found))


def history_of(ctx: AppContext, name: str) -> list[dict[str, Any]]:
    """Return the content of each version of a memory, oldest first."""
    memory = find_memory(ctx, name)
    note_reads(ctx, [memory])
    return [
        {
            **{
                field: getattr(version.memory, field)
                for field in ("version", "title", "text", "revisit", "check", "approver")
            },
            **version.memory.details,
            "author": people.behind(ctx.store, version.author),
            "created_at": iso(version.created_at),
        }
        for version in memories.versions(ctx.store, memory.id)
    ]


def find_session(ctx: AppContext, name: str) -> SessionRecord:
    """Return a session of this repository, by its id or the start of it."""
    found = sessions.named(ctx.store, ctx.repository, readable(name))
    return the_one(found, f"session {name}", "`hardwon log --sessions` shows their ids.")


def evidence_for(ctx: AppContext, memory: Memory) -> list[Event]:
    """Return a few of the events that a memory cites, each failing one with the part of its output that matters.

    Those of a fix always include its failure, a change, and the run that passed.
    """
    episode = leading_episode(ctx, memory)
    cited = list(dict.fromkeys(episode.events)) if episode else _cited_events(memory)[:_MOST_EVIDENCE]
    received = evidence.of_memory(ctx.store, memory.id)
    events = [event for name in cited if (event := timeline.get(ctx.store, name) or received.get(name))]
    events = [event for event in events if event.session == events[0].session]
    between = sorted(events[1:-1], key=lambda event: not event.changes)
    shown = {event.id for event in (*events[:1], *between[: _MOST_EVIDENCE - 2], *events[-1:])}
    return [with_excerpt(event) for event in events if event.id in shown]


def leading_episode(ctx: AppContext, memory: Memory) -> Episode | None:
    """Return the episode that speaks for a fix or a failure. Its events are the first that the memory cites."""
    found = episodes.of_memory(ctx.store, memory.repository, memory.identity) if memory.rules.from_episodes else []
    cited = _cited_events(memory)
    leading = (episode for episode in found if list(episode.events[:1]) == cited[:1])
    return min(leading, key=lambda episode: len(set(episode.events).difference(cited)), default=None)


def _cited_events(memory: Memory) -> list[str]:
    return list(dict.fromkeys(memory.cited("event", "prompt")))


def has_session(ctx: AppContext, session: str) -> bool:
    """Return whether the store has a session. Evidence that a teammate sent comes without its session."""
    return sessions.get(ctx.store, session) is not None


def with_excerpt(event: Event) -> Event:
    """Return the event with its output cut to the part that matters."""
    return event._replace(output=excerpt(event.output, event.signatures))


def timeline_of(ctx: AppContext, name: str | None) -> Timeline | None:
    """Return the timeline of the named session or, with no name, of the latest; None if there is none."""
    if name:
        session = find_session(ctx, name)
    elif latest := sessions.recent(ctx.store, ctx.repository, 1):
        session = latest[0]
    else:
        return None
    return Timeline(session, timeline.of_session(ctx.store, session.id), recalls.of_session(ctx.store, session.id))
