"""Measures a repository's history: every metric, over time."""

import time

from hardwon.evaluate.figures import (
    Activity,
    Comparison,
    Contrast,
    CostlyFailure,
    Every,
    Metric,
    Point,
    Stats,
    Totals,
)
from hardwon.evaluate.formats import FINDINGS, as_csv, format_difference, format_value, stats_as_csv
from hardwon.evaluate.periods import Periods
from hardwon.evaluate.samples import Samples
from hardwon.model.clock import DAY
from hardwon.store import sessions, timeline
from hardwon.workflows.here import Here

__all__ = [
    "FINDINGS", "Activity", "Comparison", "Contrast", "CostlyFailure", "Every", "Metric", "Point", "Stats", "Totals",
    "as_csv", "format_difference", "format_value", "measure", "stats_as_csv",
]  # fmt: skip


def measure(here: Here, *, days: int | None, every: Every | None = None) -> Stats:
    """With no `days`, all history. With no `every`, a period that suits the span."""
    found, until = sessions.recent(here.store, here.repository, -1), time.time()
    since = until - days * DAY if days else min([until, *(each.started_at for each in found)])
    samples = Samples(periods := Periods(since, until, every))
    counts = [timeline.counts(here.store, each.id) for each in found if each.started_at in periods]
    for each in found:
        samples.count("sessions", each.started_at)
    totals = Totals(len(counts), sum(each[0] for each in counts), sum(each[1] for each in counts), 0, 0)
    return Stats(since, until, periods.every, totals, samples.metrics(), None, [], samples.activity(), {})
