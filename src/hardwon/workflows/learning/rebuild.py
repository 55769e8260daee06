"""Learns from the journal all over again: after an import, an upgrade or an erasure."""

import math
from collections.abc import Callable, Collection

from hardwon.govern import succession
from hardwon.home.folders import Home
from hardwon.home.hook_log import log_error
from hardwon.model.errors import BadConfig, StoreError
from hardwon.model.ids import fingerprint
from hardwon.model.journal.run_results import ALGORITHM_VERSION
from hardwon.model.learning.episodes import Episode
from hardwon.model.memories.memory import Memory
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import journal, sessions, timeline
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import chore_requests, episodes, occurrences, passes
from hardwon.store.memories import memories
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import with_result
from hardwon.workflows.core.repository import settings_of
from hardwon.workflows.learning.learner import WINDOW, Learner


def catch_up(home: Home, store: Store, advance: Callable[[], None] = lambda: None) -> int:
    """Learn again, in order of time, each session that has gained events out of order. Return how many."""
    waiting = sessions.unlearned(store)
    # What these taught before must not sway the earlier ones, or the order in which they came in would show.
    to_come = {session.id for session in waiting if not passes.unlearned_since(store, session)}
    for session in waiting:
        to_come.discard(session.id)
        try:
            with store.transaction():
                if (current := sessions.get(store, session.id)) and current.learned != ALGORITHM_VERSION:
                    _relearn(home, store, current, to_come)
        except StoreError:
            raise
        except BadConfig as error:  # it is learned once that is corrected
            log_error(home, "learning", error)
        except Exception as error:
            # One session that trips the learner must not stop every later command.
            log_error(home, "learning", error)
            sessions.set_learned(store, session.id, learned=True)
        advance()
    return len(waiting)


def learn_again_from(ctx: AppContext, erased: Memory) -> None:
    """Draw an erased memory's lesson from whatever episodes are left. Upkeep does so from whole sessions."""
    for source in erased.sources:
        if source.type == "session":
            sessions.set_reflected(ctx.store, source.id, 0)
    if erased.is_learned_procedure:
        chore_requests.set_news(ctx.store, erased.repository, has_news=True)
    learner = Learner(ctx.store, erased.repository, settings_of(ctx.home, ctx.store, erased.repository))
    learner.touched.add(erased.identity)
    learner.finish()


def _relearn(home: Home, store: Store, session: SessionRecord, to_come: Collection[str]) -> None:
    """Take back what was learned from a session since the last turn that is as it was, and learn on from there."""
    learner = Learner(store, session.repository, settings_of(home, store, session.repository), ignored=to_come)
    if settled := _settled_at(store, session):
        earlier = episodes.of_session(store, session.id, after=settled)
        for _, episode in earlier:
            episodes.remove(store, episode)
        occurrences.rewind(store, session.id, settled)
        history = timeline.latest(store, session.id, WINDOW, until=settled)
    else:
        _read_again(home, store, session)
        earlier, history = episodes.of_session(store, session.id), []
        episodes.clear(store, session.id)
        occurrences.clear(store, session.id)
        sessions.set_reflected(store, session.id, 0)
    for event in timeline.latest(store, session.id, since=settled and math.nextafter(settled, math.inf)):
        learner.learn(event, lambda: history)
        history.append(event)
        del history[:-WINDOW]
    sessions.set_learned(store, session.id, learned=True)
    for identity, episode in earlier:
        _carry_over(store, session, identity, episode)
        if memories.by_identity(store, session.repository, identity):
            learner.touched.add(identity)
    learner.finish()


def _settled_at(store: Store, session: SessionRecord) -> float:
    """Return the end of the latest turn before what is new that no episode reaches across, or 0."""
    moment = passes.unlearned_since(store, session)
    while closing := timeline.last_before(store, session.id, "message", moment):
        if (moment := episodes.first_failure_ending_after(store, session.id, closing.time)) > closing.time:
            return closing.time
    return 0.0


def _read_again(home: Home, store: Store, session: SessionRecord) -> None:
    if outdated := timeline.read_by_older_algorithm(store, session.id):
        chore_requests.set_news(store, session.repository, has_news=True)
    for event in outdated:
        if result := with_result(home, event).reading:
            journal.save_result(store, event.id, result)
            # A lesson that was erased stays so, though its error may now be signed otherwise.
            old, new = (
                {("episode", session.id, signature.exact) for signature in found}
                for found in (event.signatures, result.signatures)
            )
            if tombstones.exists(store, old - new):
                tombstones.add(store, new - old)


def _carry_over(store: Store, session: SessionRecord, identity: str, earlier: Episode) -> None:
    """Pass an earlier conclusion's memory on to what is now concluded from the same failure."""
    memory = memories.by_identity(store, session.repository, identity)
    if memory is None or earlier.remedy is None:
        return
    now = episodes.of_failure(store, session.id, earlier.events[0])
    heir = next((episode for episode in now if _is_the_same_lesson(earlier, episode)), None)
    if heir is None:
        if memory.approver and not now:  # a person's word outlasts a change of the rules
            episodes.save(store, session.repository, earlier)
        return
    supporters = (
        sessions.get(store, episode.session) for episode in episodes.of_memory(store, session.repository, identity)
    )
    if not any(supporter and supporter.learned == ALGORITHM_VERSION for supporter in supporters):
        succession.carry_over(store, memory, fingerprint(heir.lesson))


def _is_the_same_lesson(earlier: Episode, now: Episode) -> bool:
    """Return whether the same commands or the same change answered the error, or the same run did in the same way."""
    if not (earlier.remedy and now.remedy):
        return False
    if earlier.remedy.type != now.remedy.type:
        return earlier.remedy.commands == now.remedy.commands != () and not (earlier.remedy.diff or now.remedy.diff)
    is_the_same_run = earlier.remedy.type == "workaround" and earlier.events[-1] == now.events[-1]
    return is_the_same_run or earlier.remedy[:4] == now.remedy[:4] or earlier.remedy.identity == now.remedy.identity
