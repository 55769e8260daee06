"""Gives the figures for a first look, choosing a span and a period that show the work that has been done."""

import time
from typing import NamedTuple

from hardwon.evaluate.figures import Every, Stats
from hardwon.evaluate.stats.measure import measure
from hardwon.evaluate.stats.periods import suited_to
from hardwon.model.clock import DAY
from hardwon.store.journal import sessions
from hardwon.workflows.core.context import AppContext

ALL_HISTORY, _USUAL_DAYS = 0, 90


class Overview(NamedTuple):
    """The figures, and the number of days that they cover, which is 0 for all history."""

    stats: Stats
    days: int
    last_active: float  # when any session last was, or 0


def overview(ctx: AppContext, days: int | None, every: Every | None) -> Overview:
    """Measure the repository, choosing `days` or `every` to suit its sessions where either is None."""
    found, now = sessions.of_repository(ctx.store, ctx.repository), time.time()
    if days is None:
        # Someone who has only imported old transcripts should not begin at an empty page.
        days = _USUAL_DAYS if any(session.active_at >= now - _USUAL_DAYS * DAY for session in found) else ALL_HISTORY
    since = now - days * DAY if days else 0
    if not every and (shown := [session for session in found if session.active_at >= since]):
        # By the sessions, and not by the span: a first week's work would be a single bar.
        first, last = min(session.started_at for session in shown), max(session.active_at for session in shown)
        every = suited_to(last - max(first, since))
    return Overview(
        measure(ctx, days=days or None, every=every), days, max((each.active_at for each in found), default=0)
    )
