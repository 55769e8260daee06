"""Takes in one live event: records it, learns from it, and answers a failure with what fixed it before."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from hardwon.capture.events import envelope
from hardwon.home.folders import Home
from hardwon.home.trail import note_mishap
from hardwon.model.checkouts import Checkout, TreeState
from hardwon.model.errors import HardwonError, StoreError
from hardwon.model.events import Event, Observation, Origin
from hardwon.privacy.redactor import Redactor
from hardwon.store import journal, sessions, sightings, snapshots
from hardwon.store.connection import Store
from hardwon.store.opening import open_store
from hardwon.workflows.identify import repository_of
from hardwon.workflows.prepare import redacted, redactor_for, with_reading
from hardwon.workspace.locate import with_real_paths

if TYPE_CHECKING:
    from hardwon.recall.push import Push

_PATIENCE, _GIT_SECONDS = 0.7, 0.25


def observe(home: Home, observation: Observation, checkout: Checkout, *, repeat_advice: bool = False) -> Push | None:
    """Whatever keeps the event from the store, a deadline included, sends it to the spool."""
    observation = with_real_paths(observation)._replace(branch=checkout.branch, commit=checkout.commit)
    redactor, event, store, repository = None, envelope(observation, checkout.root), None, ""
    try:
        try:
            redactor = redactor_for(home, checkout.root)
            event = redacted(home, observation, checkout.root, redactor)
        except HardwonError as error:
            note_mishap(home, "redaction", error)
        event = with_reading(home, event)
        store = open_store(home, patience=_PATIENCE, may_migrate=False)
        repository = repository_of(store, checkout, git_seconds=_GIT_SECONDS)
        return _record(store, repository, checkout, observation.origin, event, redactor, repeat_advice)
    except BaseException as error:
        from hardwon.store import spool

        note_mishap(home, observation.origin.host, error)
        spool.write(home, spool.Spooled(checkout, observation.origin, event))
        # A store that is locked or full can still be read.
        if store and repository and isinstance(error, StoreError):
            with suppress(StoreError):
                return _advise(store, repository, checkout, event, skip=set())
        return None
    finally:
        if store:
            store.close()


def _record(
    store: Store,
    repository: str,
    checkout: Checkout,
    origin: Origin,
    event: Event,
    redactor: Redactor | None,
    repeat_advice: bool,
) -> Push | None:
    session = sessions.find(store, repository, origin)
    still_open = sightings.still_open(store, session.id) if session and event.type == "command" else []
    has_failed = bool(event.reading and event.reading.signatures)
    state = None
    if (has_failed or still_open) and redactor and checkout.identity:
        from hardwon.learn.failures import deserves_snapshot

        # Before the write lock is taken, as git may be slow.
        if deserves_snapshot(event, still_open):
            previous = snapshots.load(store, session.id) if session and still_open else None
            event, state = _look_at_files(event, checkout, previous, redactor)
    with store.transaction():
        if (stored := journal.append(store, repository, origin, event)) is None:
            return None
        if has_failed or still_open or event.type in ("message", "session_end"):
            from hardwon.workflows.learning import learn_from_latest

            learn_from_latest(store, repository, stored)
            if event.type == "session_end" or not sightings.still_open(store, stored.session):
                snapshots.drop(store, stored.session)
            elif state:
                snapshots.save(store, stored.session, state)
        return _push(store, repository, checkout, stored, repeat_advice) if has_failed else None


def _look_at_files(
    event: Event, checkout: Checkout, previous: TreeState | None, redactor: Redactor
) -> tuple[Event, TreeState]:
    from hardwon.workspace import snapshot

    state = snapshot.take(checkout, redactor)
    event = event._replace(clean=state.complete and not state.files and not state.unread)
    if previous is None:
        return event._replace(snapshot="taken" if state.complete else "incomplete"), state
    changes = snapshot.changes_between(checkout.root, previous, state, redactor)
    return event._replace(snapshot="incomplete" if changes is None else "compared", changes=tuple(changes or ())), state


def _push(store: Store, repository: str, checkout: Checkout, event: Event, repeat_advice: bool) -> Push | None:
    from hardwon.store import recalls

    context = recalls.context_of(store, event)
    said = set() if repeat_advice else recalls.already_pushed(store, event.session, context)
    if push := _advise(store, repository, checkout, event, skip=said):
        for memory, tokens in push.costs.items():
            recalls.log_push(store, event, context, memory, tokens)
    return push


def _advise(store: Store, repository: str, checkout: Checkout, event: Event, skip: set[str]) -> Push | None:
    from hardwon.recall.fixes import find_fixes
    from hardwon.recall.push import compose

    hits = find_fixes(
        store, repository, checkout.root, event.command, event.reading.signatures if event.reading else ()
    )
    return compose([hit for hit in hits if hit.memory.id not in skip])
