"""Deletes what is too old, and keeps the store under its size cap. The evidence of a live memory always stays."""

from collections.abc import Callable
from functools import partial

from hardwon.govern import audit_chain
from hardwon.govern.erasure import clock_guard, task_lineage
from hardwon.model.actors import SYSTEM
from hardwon.model.settings import TASK_RETENTION, Settings
from hardwon.store.admin import audit
from hardwon.store.connection import Store
from hardwon.store.erasure import deletion
from hardwon.store.handoffs import snapshots
from hardwon.store.journal import sessions
from hardwon.store.learning import episodes
from hardwon.store.tasks import finished

_FAMILIES_AT_ONCE = 200


def apply(store: Store, settings: Settings) -> int:
    """Delete what is too old or does not fit, and return how many things went.

    It takes its own transactions, so that no hook waits long.
    """
    oldest_first = clock_guard.recorded_at(store, sessions.everywhere(store))
    now = clock_guard.believed_now(store)
    # In the order that they are given up when room is short.
    classes: list[tuple[float, Callable[[str], int]]] = [
        (settings.retention_output, lambda session: deletion.drop_outputs(store, session)),
        (settings.retention_activity, lambda session: deletion.drop_payloads(store, session, "activity")),
        (settings.retention_conversation, lambda session: deletion.drop_payloads(store, session, "conversation")),
    ]
    dropped = 0
    for span, drop in classes:
        for session, recorded_at in oldest_first.items():
            if recorded_at < now - span:
                with store.transaction():
                    dropped += drop(session)
    if dropped:
        with store.transaction():
            deletion.drop_unused_artifacts(store)
    dropped += _drop_finished_tasks(store, settings.retention_tasks, now)
    if settings.retention_recalls < now:
        dropped += audit_chain.drop_old_reads(store, now - settings.retention_recalls)
    if store.size() > settings.retention_max_size:
        steps = [*(drop for _, drop in classes), lambda session: _drop_if_bare(store, session)]
        dropped += _make_room(store, list(oldest_first), steps, settings.retention_mark)
    # Someone asked for these to be kept, so they are the last to make room.
    for snapshot in reversed(snapshots.everywhere(store)):
        if snapshot.created_at < now - settings.retention_output or store.size() > settings.retention_max_size:
            with store.transaction():
                snapshots.delete(store, snapshot.id)
            dropped += 1
    if dropped:
        with store.transaction():
            audit.append(store, SYSTEM, "retention", str(dropped))
    return dropped


def _drop_finished_tasks(store: Store, span: float | None, now: float) -> int:
    """Delete the families of tasks that ended too long ago. Unless a span is set, an earlier release's stay."""
    before = max(now - (TASK_RETENTION if span is None else span), 0.0)
    due, dropped = partial(finished.families, store, before, earlier_releases_too=span is not None), 0
    while due():
        with store.transaction():
            for family in due()[:_FAMILIES_AT_ONCE]:  # asked again under the lock, as one may just have been forked
                task_lineage.delete_family(store, family)
                dropped += 1
    return dropped


def _make_room(store: Store, oldest_first: list[str], steps: list[Callable[[str], int]], mark: float) -> int:
    dropped, batch = 0, max(len(oldest_first) // 20, 1)
    for drop in steps:
        for start in range(0, len(oldest_first), batch):
            if store.size() <= mark:
                return dropped
            with store.transaction():
                if count := sum(map(drop, oldest_first[start : start + batch])):
                    deletion.drop_unused_artifacts(store)
                dropped += count
    return dropped


def _drop_if_bare(store: Store, session: str) -> int:
    """Delete a session that nothing rests on, envelopes and all, as a last resort. Return 1 if it went, or else 0."""
    if deletion.has_payloads(store, session) or episodes.of_session(store, session):
        return 0
    deletion.delete_session(store, session)
    return 1
