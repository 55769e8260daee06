"""Takes in one live event: records it, learns from it, and answers it."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from hardwon.capture.events import envelope
from hardwon.home.config import load_settings
from hardwon.home.folders import Home
from hardwon.home.hook_log import log_delay, log_error
from hardwon.home.pace import stretched
from hardwon.hosts import actors
from hardwon.model.errors import GitUnanswered, HardwonError, StoreError
from hardwon.model.journal.events import Event, Observation, Origin
from hardwon.model.settings import Settings
from hardwon.model.wording import masks_in
from hardwon.model.workspace.checkouts import Checkout, TreeState
from hardwon.privacy.redactor import Redactor
from hardwon.runs.relevance import may_close
from hardwon.store.journal import journal, sessions
from hardwon.store.learning import occurrences
from hardwon.store.opening import open_store
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redacted, redactor_of, with_result, with_risk
from hardwon.workflows.core.repository import repository_of, settings_for
from hardwon.workflows.live.moments import FAILURE_BUDGET, moments_due
from hardwon.workspace.locate import has_git, with_real_paths

if TYPE_CHECKING:
    from hardwon.recall.push import Push

STORE_TIMEOUT, GIT_SECONDS = 0.7, 0.25
_UNTIL_THE_CONFIGURATION_IS_READ = Settings(modes=("observe", "suggest"))
_OUTPUT_WHEN_FULL = 4000
_LONGEST_DELIVERY, _OVERTAKEN_BY, _EVER = 60, 1.5, float("inf")  # seconds


def observe(
    home: Home,
    observation: Observation,
    checkout: Checkout,
    *,
    repeat_advice: bool = False,
    waits_until: float = _EVER,
    is_routed: bool = False,
) -> Push | None:
    """Redact and record an observation, and return what to push in reply, if anything.

    Whatever keeps the event from the store, a time limit included, sends it to the spool. The agent `waits_until`
    a time, and may then change files again. An event that `is_routed` is known to touch nothing that is switched off.
    """
    observation = with_real_paths(observation)._replace(branch=checkout.branch, commit=checkout.commit)
    redactor, event, store, ctx = None, envelope(observation, checkout.root), None, None
    settings = _UNTIL_THE_CONFIGURATION_IS_READ
    try:
        try:
            settings = load_settings(home, checkout.root) if is_routed else settings_for(home, checkout)
            if not settings.enabled:
                return None
            redactor = redactor_of(settings)
            event = redacted(home, observation, checkout.root, redactor, is_local=not is_routed)
            event = with_risk(event, settings)
        except HardwonError as error:
            log_error(home, "configuration", error)
        event = with_result(home, event)
        store = open_store(home, timeout=stretched(STORE_TIMEOUT), may_migrate=False)
        repository = repository_of(store, checkout, git_seconds=GIT_SECONDS, can_wait=True)
        ctx = AppContext(home, store, checkout, repository, settings, actors.agent())
        if observation.ends and redactor:
            observation, event = _as_a_run(ctx, observation, redactor) or (observation, event)
        stored = record(ctx, observation.origin, event, redactor, waits_until)
    except BaseException as error:
        log_error(home, observation.origin.host, error)
        _spool(home, checkout, observation.origin, event)
        # A store that is locked or full can still be read.
        if ctx and isinstance(error, StoreError) and event.signatures:
            from hardwon.workflows.live.holdout import may_push
            from hardwon.workflows.live.push import advise

            with suppress(StoreError):
                if may_push(ctx, observation.origin):
                    return advise(ctx, event, FAILURE_BUDGET)
        return None
    else:
        return reply_to(ctx, stored, repeat_advice=repeat_advice) if stored else None
    finally:
        if store:
            store.close()


def observe_in(
    home: Home,
    observation: Observation,
    checkouts: list[Checkout],
    *,
    waits_until: float,
    is_routed: bool,
) -> Push | None:
    """Record an observation in each of the checkouts, and return their replies as one."""
    replies = (observe(home, observation, each, waits_until=waits_until, is_routed=is_routed) for each in checkouts)
    pushes = [push for push in replies if push]
    if len(pushes) < 2:
        return next(iter(pushes), None)
    from hardwon.recall.push import joined

    return joined(pushes)


def _spool(home: Home, checkout: Checkout, origin: Origin, event: Event) -> None:
    from hardwon.store.journal import spool

    try:
        spool.write(home, spool.Spooled(checkout, origin, event))
    except BaseException:
        log_delay(home, "lost", event.time)
        raise


def _as_a_run(ctx: AppContext, notice: Observation, redactor: Redactor) -> tuple[Observation, Event] | None:
    """Return the notification that a background command has ended as a run of that command, if it can be joined."""
    from hardwon.workflows.live.background import ended_run

    if (run := ended_run(ctx, notice)) is None:
        return None
    return run, with_result(ctx.home, with_risk(redacted(ctx.home, run, ctx.checkout.root, redactor), ctx.settings))


def reply_to(ctx: AppContext, stored: Event, *, repeat_advice: bool = False) -> Push | None:
    """Return what to push for an event that has been recorded. Most events trigger no moment, and load no more code."""
    if not (triggers := moments_due(ctx, stored)):
        return None
    from hardwon.workflows.live.push import answer

    return answer(ctx, stored, triggers, repeat_advice=repeat_advice)


def record(
    ctx: AppContext, origin: Origin, event: Event, redactor: Redactor | None, waits_until: float = _EVER
) -> Event | None:
    """Append an event to the journal and learn from it, in one transaction.

    Return the event as it was stored, or None if the journal already had it or it has been erased.
    """
    store = ctx.store
    session = sessions.find(store, ctx.repository, origin)
    if session and event.time < session.active_at - _LONGEST_DELIVERY:  # the clock has gone back; the order must hold
        event = event._replace(time=session.active_at + 0.001)
    still_open = occurrences.still_open(store, session.id) if session and event.type == "command" else []
    # A late hook's event is learned by upkeep, in its true place among those that have overtaken it.
    is_overtaken = bool(session and waits_until != _EVER and event.time < session.active_at - _OVERTAKEN_BY)
    is_in_an_episode = bool(event.signatures or may_close(event, still_open)) and not is_overtaken
    state = None
    if is_in_an_episode and redactor and has_git(ctx.checkout):
        from hardwon.learn.fixes.failures import deserves_snapshot
        from hardwon.store.learning import dirty_files

        # Before the write lock is taken, as git may be slow.
        if deserves_snapshot(event, still_open):
            previous = dirty_files.load(store, session.id) if session and still_open else None
            event, state = _with_file_changes(event, ctx.checkout, previous, redactor, waits_until)
            if not (state.complete or state.files or state.unread):
                log_error(
                    ctx.home, "git", GitUnanswered("`git status` gave no answer in time, so a fix may stay unverified.")
                )
    # Upkeep makes room, and may not run before a long turn has ended.
    if (
        ctx.has_checkout
        and len(event.output) > _OUTPUT_WHEN_FULL
        and store.size() + len(event.output) > ctx.settings.retention_mark
    ):
        from hardwon.runs.excerpt import excerpt

        event = event._replace(output=excerpt(event.output, event.signatures))
    with store.transaction():
        stored = journal.append(store, ctx.repository, origin, event)
        if stored and is_overtaken:
            sessions.set_learned(store, stored.session, learned=False)
        elif stored and (is_in_an_episode or event.type in ("message", "session_end")):
            from hardwon.store.learning import dirty_files
            from hardwon.workflows.learning.learner import learn_from_latest

            learn_from_latest(ctx, stored)
            if event.type == "session_end" or not occurrences.still_open(store, stored.session):
                dirty_files.drop(store, stored.session)
            elif state:
                dirty_files.save(store, stored.session, state)
    return stored


def _with_file_changes(
    event: Event, checkout: Checkout, previous: TreeState | None, redactor: Redactor, waits_until: float
) -> tuple[Event, TreeState]:
    from hardwon.workspace.dirty_files import changes_between, take

    state = take(checkout, redactor)
    if time.time() > waits_until:
        from hardwon.workspace.changes import last_written

        if last_written(checkout.root, (*state.files, *state.unread)) > waits_until:  # not as this run saw them
            state = state._replace(complete=False)
    event = event._replace(clean=state.complete and not state.files and not state.unread)
    if previous is None:
        return event._replace(snapshot="taken" if state.complete else "incomplete"), state
    changes = changes_between(checkout.root, previous, state, redactor)
    masks = {*event.redacted, *(name for change in changes or () for name in masks_in(change.diff))}
    event = event._replace(changes=tuple(changes or ()), redacted=tuple(sorted(masks)))
    return event._replace(snapshot="incomplete" if changes is None else "compared"), state
