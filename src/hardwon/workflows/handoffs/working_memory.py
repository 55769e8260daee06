"""Gives a session its own working memory back, after a compaction or a resume."""

from hardwon.learn.handoffs.file_changes import marks_in
from hardwon.learn.handoffs.from_events import state_of
from hardwon.learn.sessions.turns import says_what
from hardwon.model.journal.events import Event
from hardwon.recall.handoffs import compose_working_memory
from hardwon.recall.push import Push
from hardwon.runs.steps import files_touched
from hardwon.store.journal import timeline
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.handoffs.unfinished import all_of, paths_of, standing_checks, uncommitted, with_staleness
from hardwon.workspace import changes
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
    checks = with_staleness(standing_checks(ctx, here, past_commits=True), marks, history)
    files = paths_of(uncommitted(marks, history) if changes.answers(history) else all_of(marks))
    state = state_of([*_carried_on(ctx, events, since), *events], since, files, checks)
    return compose_working_memory(state._replace(is_unchecked=not changes.answers(history)), budget)


def _carried_on(ctx: AppContext, events: list[Event], since: float) -> list[Event]:
    """Return an earlier session's request, if this one began by being told to continue."""
    told = next((event for event in events if event.type == "prompt"), None)
    if since or not told or says_what(told.text):
        return []
    from hardwon.workflows.learning.carried_on import request_before

    request = request_before(ctx.store, ctx.repository, told, files_touched(events))
    return [request] if request else []
