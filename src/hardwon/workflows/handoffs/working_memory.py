"""Gives a session its own working memory back, after a compaction or a resume."""

from hardwon.learn.handoffs.file_changes import marks_in
from hardwon.learn.handoffs.from_events import state_of
from hardwon.model.journal.events import Event
from hardwon.recall.handoffs import compose_working_memory
from hardwon.recall.push import Push
from hardwon.store.journal import timeline
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.handoffs.unfinished import paths_of, standing_checks, uncommitted, with_staleness
from hardwon.workspace.history import GitHistory

_MOST_EVENTS = 500


def working_memory(ctx: AppContext, now: Event, history: GitHistory, budget: int) -> Push | None:
    """Return where the session's work stood before this event, or None if it has done none since it was cleared."""
    since = timeline.cleared_at(ctx.store, now.session)
    events = [event for event in timeline.work_of(ctx.store, now.session, _MOST_EVENTS, since) if event.id != now.id]
    if not any(event.type in ("edit", "command", "tool", "plan", "message") for event in events):
        return None
    here = [event for event in events if event.worktree == ctx.checkout.root]
    marks = marks_in(here)
    checks = with_staleness(standing_checks(ctx, here), marks, history)
    files = paths_of(uncommitted(marks, history))
    return compose_working_memory(state_of(events, since, files, checks), budget)
