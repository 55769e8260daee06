"""Hands unfinished work to the next agent. It is read from the journal and the checkout, so a crash loses nothing."""

import time

from hardwon.model.clock import MINUTE
from hardwon.model.journal.events import RUN_HOST, Event
from hardwon.recall.push import Push, joined, room_after
from hardwon.store.handoffs import open_tasks, workers
from hardwon.store.journal import timeline
from hardwon.workflows.core.context import AppContext
from hardwon.workspace.history import GitHistory

_QUIET = 10 * MINUTE
_MOST_SESSIONS, _MOST_EVENTS = 5, 300
_IN_A_BRIEF, _IN_FULL = 400, 2500  # tokens
_TASKS_IN_A_BRIEF, _TASKS_IN_FULL = 300, 1500


def resume(ctx: AppContext) -> Push:
    """Return the full handoff for this worktree, and the repository's unfinished tasks.

    Whoever asks is told at once, since a session that has just crashed looks like one at work.
    """
    from hardwon.workflows.core.audit import note_brief
    from hardwon.workflows.tasks import unfinished

    handoff = _handoff(ctx, GitHistory(ctx.checkout), _IN_FULL, if_in_doubt=True)
    push = joined([handoff, unfinished.in_full(ctx, _TASKS_IN_FULL) if ctx.has_checkout else None])
    note_brief(ctx, push.costs)
    return push


def handoff_for_a_brief(ctx: AppContext, history: GitHistory, budget: int, session: str = "") -> Push | None:
    """Return a short handoff for a brief, and after it the unfinished tasks that no program is at work on."""
    handoff = _short_handoff(ctx, history, budget, session)
    if not ctx.has_checkout or not open_tasks.exist(ctx.store, ctx.repository):
        return handoff
    from hardwon.workflows.tasks import unfinished

    tasks = unfinished.for_a_brief(ctx, min(room_after(handoff, budget), _TASKS_IN_A_BRIEF))
    return joined([handoff, tasks]) if tasks else handoff


def _short_handoff(ctx: AppContext, history: GitHistory, budget: int, session: str) -> Push | None:
    """Return None while a session is at work here, or if the one to be briefed has worked here itself."""
    found = [worker for worker in _workers(ctx) if worker.host != RUN_HOST]
    at_work = (worker for worker in found if not worker.has_ended and worker.active_at > time.time() - _QUIET)
    if not found or any(at_work) or any(worker.session == session for worker in found):
        return None
    return _handoff(ctx, history, min(budget, _IN_A_BRIEF))


def recent_work(ctx: AppContext) -> list[Event]:
    """Return the last sessions' events in this worktree and on this branch, oldest first."""
    found, since = _workers(ctx), time.time() - ctx.settings.lifetime("handoff")
    agents = [worker for worker in found if worker.host != RUN_HOST][:_MOST_SESSIONS]
    events = []
    for worker in (*agents, *(other for other in found if other.host == RUN_HOST)):
        latest = timeline.work_of(ctx.store, worker.session, _MOST_EVENTS, max(since, 0))
        # A branch is often made after the asking, and after the first edits, which move to it.
        on_it = [at for at, event in enumerate(latest) if event.branch in ("", ctx.checkout.branch)]
        if on_it and _stayed(latest, on_it[-1]):
            events += latest[: on_it[-1] + 1]
    return sorted((event for event in events if event.worktree == ctx.checkout.root), key=lambda event: event.time)


def _stayed(events: list[Event], last_here: int) -> bool:
    """Return False for a session that only set out from this branch, and took its work to another."""
    return last_here == len(events) - 1 or events[last_here + 1].commit != events[last_here].commit


def _workers(ctx: AppContext) -> list[workers.Worker]:
    if not ctx.has_checkout:  # on a server, the work is other people's
        return []
    since = max(time.time() - ctx.settings.lifetime("handoff"), 0)
    return workers.in_worktree(ctx.store, ctx.repository, ctx.checkout.root, since, 4 * _MOST_SESSIONS)


def _handoff(ctx: AppContext, history: GitHistory, budget: int, *, if_in_doubt: bool = False) -> Push | None:
    if not (events := recent_work(ctx)):
        return None
    from hardwon.workflows.handoffs.unfinished import unfinished_in

    if not (handoff := unfinished_in(ctx, events, history, if_in_doubt=if_in_doubt)):
        return None
    from hardwon.recall.handoffs import compose_handoff

    return compose_handoff(handoff, budget)
