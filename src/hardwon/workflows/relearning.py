"""Learns from the journal all over again: after an import, an upgrade or an erasure."""

from collections.abc import Callable

from hardwon.home.folders import Home
from hardwon.home.trail import note_mishap
from hardwon.model.errors import BadConfig, StoreError
from hardwon.model.events import Event
from hardwon.model.memories import Memory
from hardwon.store import (
    episodes,
    journal,
    sessions,
    sightings,
    timeline,
)
from hardwon.store.connection import Store
from hardwon.store.sessions import Session
from hardwon.workflows.here import Here
from hardwon.workflows.identify import settings_of
from hardwon.workflows.learning import WINDOW, Learner
from hardwon.workflows.prepare import with_reading


def catch_up(home: Home, store: Store, advance: Callable[[], None] = lambda: None) -> int:
    """Learns again, in order of time, each session that has gained events out of order. Returns how many."""
    waiting = sessions.unlearned(store)
    for session in waiting:
        try:
            with store.transaction():
                _relearn(home, store, session)
        except StoreError:
            raise
        except BadConfig as error:  # it is learned once that is corrected
            note_mishap(home, "learning", error)
        except Exception as error:
            # One session that trips the learner must not stop every later command.
            note_mishap(home, "learning", error)
            sessions.set_learned(store, session.id, learned=True)
        advance()
    return len(waiting)


def learn_again_from(here: Here, erased: Memory) -> None:
    """Draws an erased memory's lesson from whatever episodes are left. Upkeep does so from whole sessions."""
    for source in erased.sources:
        if source.type == "session":
            sessions.set_reflected(here.store, source.id, 0)
    learner = Learner(here.store, erased.repository, settings_of(here.home, here.store, erased.repository))
    learner.touched.add(erased.identity)
    learner.finish()


def _relearn(home: Home, store: Store, session: Session) -> None:
    for event in timeline.read_by_older_algorithm(store, session.id):
        if reading := with_reading(home, event).reading:
            journal.save_reading(store, event.id, reading)
    learner = Learner(store, session.repository, settings_of(home, store, session.repository))
    learner.touched.update(identity for identity, _ in episodes.of_session(store, session.id))
    episodes.clear(store, session.id)
    sightings.clear(store, session.id)
    history: list[Event] = []
    for event in timeline.latest(store, session.id, limit=-1):
        learner.learn(event, lambda: history)
        history.append(event)
        del history[:-WINDOW]
    learner.finish()
    sessions.set_learned(store, session.id, learned=True)
    sessions.set_reflected(store, session.id, 0)
