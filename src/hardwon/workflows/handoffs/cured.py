"""Holds the failing checks of a handoff against what has been learned, so that it tells of none that has been cured."""

from collections.abc import Sequence

from hardwon.model.handoffs.handoff import CheckResult
from hardwon.model.journal.events import Event
from hardwon.recall.fixes import find_fixes
from hardwon.recall.ready_commands import FailedRun
from hardwon.store.learning import episodes
from hardwon.workflows.core.context import AppContext
from hardwon.workspace.history import GitHistory

_GIT_SECONDS, _MOST_LOOKED_UP = 0.2, 2


def without_the_cured(ctx: AppContext, checks: Sequence[CheckResult], events: Sequence[Event]) -> list[CheckResult]:
    """Return the checks without the errors that a later run got past, and with any known remedy for the rest.

    That run need not be the same check: it may be a narrower one, or the same with another launcher.
    """
    cured_at, times = dict[str, float](), {event.id: event.time for event in events}
    for session in {event.session for event in events}:
        for _, episode in episodes.of_session(ctx.store, session):
            if episode.outcome == "fixed" and episode.grade != "suspect":
                error = episode.signature.exact
                cured_at[error] = max(cured_at.get(error, 0), times.get(episode.events[-1], 0))
    standing = []
    for check in checks:
        run = check.event
        errors = tuple(error for error in run.signatures if cured_at.get(error.exact, 0) <= run.time)
        if check.passed or not (run.reading and run.signatures):
            standing.append(check)
        elif errors:
            standing.append(check._replace(event=run._replace(reading=run.reading._replace(signatures=errors))))
    latest = [check for check in standing if not check.passed][-_MOST_LOOKED_UP:]
    return [check._replace(remedy=_remedy(ctx, check.event)) if check in latest else check for check in standing]


def _remedy(ctx: AppContext, run: Event) -> str:
    failed = FailedRun(run.command, run.signatures, run.directory)
    hits = find_fixes(ctx.store, ctx.repository, GitHistory(ctx.checkout, _GIT_SECONDS), failed)
    return next((f"{hit.memory.id}: {hit.memory.text}" for hit in hits if hit.memory.kind == "fix"), "")
