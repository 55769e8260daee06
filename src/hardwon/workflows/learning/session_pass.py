"""Draws from sessions what no single event shows: facts, instructions, decisions, findings and the like.

It is too slow for a hook. Run it after `rebuild.catch_up`.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from itertools import groupby

from hardwon.govern import gate, lifecycle
from hardwon.home.folders import Home
from hardwon.home.hook_log import log_error
from hardwon.learn.fixes.failures import has_passed_since
from hardwon.learn.sessions.extractors import was_extracted
from hardwon.learn.sessions.facts import facts_from, fingerprint_of, is_fact_from_runs
from hardwon.learn.sessions.objections import objection_to, was_allowed
from hardwon.learn.sessions.rules import rules_from
from hardwon.model.errors import StoreError
from hardwon.model.ids import fingerprint
from hardwon.model.journal.events import ENTIRE_HOST, Event
from hardwon.model.memories.memory import Memory, Source
from hardwon.model.memories.signals import source_of
from hardwon.model.settings import Settings
from hardwon.store import repositories
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import imports, sessions, timeline
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import command_outcomes, episodes, passes
from hardwon.store.memories import memories, signals
from hardwon.store.recall import recalls
from hardwon.workflows.core.repository import settings_of
from hardwon.workflows.core.second_core import shared_out
from hardwon.workflows.learning.lessons import Lessons, lessons_in
from hardwon.workflows.learning.new_turns import NewTurns, new_turns
from hardwon.workflows.learning.procedures import draw_procedures, note_requests
from hardwon.workflows.rules.keep import keep
from hardwon.workspace.packages import is_package

_WITHDRAWN = "later events show something else"
_MOST_NOTES = 200
_WORTH_A_HELPER = 40  # sessions


def reflect(home: Home, store: Store, advance: Callable[[], None] = lambda: None) -> int:
    """Learn from each session that has gained events since the last pass, and return how many there were."""
    waiting = sessions.unreflected(store)
    for repository, group in groupby(waiting, key=lambda session: session.repository):
        with _logging_errors(home):
            settings, done = settings_of(home, store, repository), list(group)
            _go_over(home, store, done, settings, advance)
            with store.transaction():
                _draw_facts(store, repository, settings)
                _propose_rules(store, repository, settings)
                for session in done:
                    sessions.set_reflected(store, session.id, session.recorded_at)
            draw_procedures(store, repository, settings)
    return len(waiting)


@contextmanager
def _logging_errors(home: Home) -> Iterator[None]:
    """Log any error but the store's: one odd session, or one broken configuration, must not stop the rest."""
    try:
        yield
    except StoreError:
        raise
    except Exception as error:
        log_error(home, "learning", error)


def _go_over(
    home: Home, store: Store, waiting: list[SessionRecord], settings: Settings, advance: Callable[[], None]
) -> None:
    """Learn from each session's new turns. Reading them is slow, so that is done before the write lock is taken."""
    read: deque[tuple[SessionRecord, NewTurns]] = deque()

    def work() -> Iterator[Callable[[], Lessons]]:
        for session in waiting:
            with _logging_errors(home):
                if session.host != ENTIRE_HOST:  # nobody vouches for its words, or for which commands worked
                    read.append((session, new_turns(store, session)))
                    yield partial(lessons_in, *read[-1], settings)
            advance()

    with closing(shared_out(work(), is_large=len(waiting) >= _WORTH_A_HELPER)) as results:
        for result in results:
            session, turns = read.popleft()
            with _logging_errors(home):
                found = result()
                while not _keep_lessons(store, session, turns, found, settings):
                    turns = new_turns(store, session)
                    found = lessons_in(session, turns, settings)


def _keep_lessons(store: Store, session: SessionRecord, turns: NewTurns, found: Lessons, settings: Settings) -> bool:
    """Store what a session's new turns teach. Return False if an event was erased since they were read."""
    events = turns.events
    with store.transaction():
        if not timeline.still_has(store, [*filter(None, [turns.carried_on]), *turns.bearing, *turns.lead_in, *events]):
            return False
        command_outcomes.replace(store, session.id, found.outcomes)
        note_requests(store, session, found.requests, turns.start)
        _end_known_failures(store, session.repository, events)
        if not session.thinned:
            _note_objections(store, session, turns)
        # The first wording of an instruction is the one that is kept, so these wait until older transcripts are read.
        backlog = imports.backlogs(store).get(session.repository) if found.instructions else None
        for instruction in found.instructions if not backlog or backlog.is_read else ():
            keep(store, instruction, settings)
        drafts = [_apart_from_its_namesake(store, session, draft) for draft in found.drafts]
        earlier = [
            memory for memory in _drawn_before(store, session, turns) if was_extracted(memory) and not memory.quote
        ]
        if session.thinned:  # what it taught when it was whole stays as it is
            known = {memory.fingerprint for memory in earlier}
            drafts, earlier = [draft for draft in drafts if draft.fingerprint not in known], []
        _replace(
            store, session.repository, settings, earlier, [draft._replace(owner=session.owner) for draft in drafts]
        )
        passes.note_reflection(store, session, found.mark)
    return True


def _drawn_before(store: Store, session: SessionRecord, turns: NewTurns) -> list[Memory]:
    """Return the memories that earlier passes drew from these turns."""
    if not turns.start:
        return memories.get_many(store, memories.citing(store, session.id))
    said = {event.id for event in turns.events if event.text}
    plan = {event.id for event in turns.open_plan}
    cited = memories.get_many(store, list({name for event in said | plan for name in memories.citing(store, event)}))
    return [memory for memory in cited if memory.sources[0].id in (said | plan if memory.kind == "decision" else said)]


def _apart_from_its_namesake(store: Store, session: SessionRecord, draft: Memory) -> Memory:
    """Give a summary a fingerprint of its own if another session ended other work in the same words and second."""
    other = draft.kind == "summary" and memories.by_identity(store, session.repository, store.digest(draft.fingerprint))
    if other and other.title != draft.title and Source("session", session.id) not in other.sources:
        return draft._replace(fingerprint=fingerprint(draft.fingerprint, draft.title))
    return draft


def _end_known_failures(store: Store, repository: str, events: list[Event]) -> None:
    for note in memories.of_kind_and_status(store, repository, "failure", "active", 0, _MOST_NOTES):
        seen = episodes.of_memory(store, repository, note.identity) if note.details.get("failure") == "known" else []
        if seen and not note.decided_by and has_passed_since(seen[-1], events):
            lifecycle.end_failure(store, note)


def _note_objections(store: Store, session: SessionRecord, turns: NewTurns) -> None:
    events, witness = turns.events, f"in session {session.id}"
    was_stopped = any(event.type in ("rejection", "interruption") for event in events)
    for name, since in recalls.first_pushes(store, session.id).items() if was_stopped or turns.start else ():
        earlier = [signal for signal in signals.records_of(store, name) if signal.witness == witness]
        if not (was_stopped or earlier) or not (memory := memories.get(store, name)):
            continue
        objection = objection_to(memory, since, events)
        for signal in earlier:
            if objection or signal.time >= turns.start or was_allowed(memory, signal.time, events):
                signals.withdraw(store, name, signal.source)
        if objection:
            signals.add(store, name, "corrected", source_of(witness, objection.id), objection.time)


def _draw_facts(store: Store, repository: str, settings: Settings) -> None:
    earlier = list(filter(is_fact_from_runs, memories.derived(store, repository, "fact")))
    rejected, identity = {memory.fingerprint for memory in earlier if memory.status == "rejected"}, cache(store.digest)
    usable = [
        result
        for result in command_outcomes.of_repository(store, repository)
        if (name := fingerprint_of(result)) not in rejected
        and not tombstones.exists(store, [("identity", repository, identity(name))], result.time)
    ]
    roots = repositories.roots_of(store, repository)
    facts = facts_from(usable, lambda folder: any(is_package(root, folder) for root in roots))
    # One that came from another store rests on runs that were never seen here.
    own = [fact for fact in earlier if any(sessions.get(store, source.id) for source in fact.sources)]
    _replace(store, repository, settings, own, facts)


def _propose_rules(store: Store, repository: str, settings: Settings) -> None:
    corrections = [memory for memory in memories.derived(store, repository, "correction") if memory.status == "active"]
    for owner in {correction.owner for correction in corrections}:
        _replace(
            store,
            repository,
            settings,
            [],
            rules_from([correction for correction in corrections if correction.owner == owner]),
        )


def _replace(
    store: Store, repository: str, settings: Settings, earlier: list[Memory], drafts: Iterable[Memory]
) -> None:
    current = {draft.fingerprint: draft._replace(repository=repository) for draft in drafts}
    for memory in earlier:
        if memory.fingerprint not in current and memory.status in ("active", "pending"):
            gate.withdraw(store, repository, memory.identity, _WITHDRAWN)
        elif memory.status == "superseded" and memory.status_reason != _WITHDRAWN:
            current.pop(memory.fingerprint, None)  # a stronger source has overruled it
    for name, draft in current.items():
        # The gate lets newer evidence teach an erased lesson again; this one would quote the old.
        if not tombstones.exists(store, [("identity", repository, store.digest(name))], draft.created_at):
            gate.admit(store, draft, settings)
