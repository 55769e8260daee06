"""Measures a repository's history: every metric, over time."""

import time
from math import inf

from hardwon.evaluate.figures import DistillSpend, Every, Stats, Totals
from hardwon.evaluate.stats import safety_metrics, work
from hardwon.evaluate.stats.failures import FailureMetrics
from hardwon.evaluate.stats.holdout import HoldoutGroups
from hardwon.evaluate.stats.periods import Periods
from hardwon.evaluate.stats.pushes import PushMetrics
from hardwon.evaluate.stats.samples import Samples
from hardwon.evaluate.stats.steps import steps_from
from hardwon.model.clock import DAY
from hardwon.model.errors import BadInput
from hardwon.store.journal import sessions
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import model_use
from hardwon.store.stats import history, stats_queries
from hardwon.workflows.core.context import AppContext

MOST_DAYS = 3650


def measure(ctx: AppContext, *, days: int | None, every: Every | None = None) -> Stats:
    """Measure the last `days`, or all history if that is None. With no `every`, choose a period to suit the span."""
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise BadInput(f"The number of days must be from 1 to {MOST_DAYS:,}.", "Give none to measure all history.")
    store = ctx.store
    with store.reading():
        periods = Periods(*_span(ctx, days), every)
        samples = Samples(periods)
        measurement = _Measurement(ctx, samples)
        measurement.through(sessions.of_repository(store, ctx.repository))
        signals = safety_metrics.measure_feedback(ctx, samples)
        safety_metrics.measure_instructions(ctx, samples)
        safety_metrics.measure_effects(ctx, samples)
        safety_metrics.measure_erasures(ctx, samples)
        safety_metrics.measure_tracked_tasks(ctx, samples)
        counts = map(samples.total, ("sessions", "events", "failures", "pushes"))
        totals = Totals._make([*counts, stats_queries.active_memories(store, ctx.repository)])
        holdout, costly = measurement.groups.compare(ctx.settings.holdout), measurement.failures.costliest()
        spent = model_use.spent_since(store, periods.since), model_use.spent(store, model_use.today())
        repeats, said_again = measurement.failures.repeats(), safety_metrics.said_again(ctx)
    return Stats(
        since=periods.since,
        until=periods.until,
        every=periods.every,
        totals=totals,
        metrics=samples.metrics(),
        holdout=holdout,
        costly=costly,
        activity=samples.activity(),
        signals=signals,
        distill=DistillSpend(*spent, ctx.settings.proposals_daily_tokens),
        repeats=repeats,
        said_again=said_again,
    )


def _span(ctx: AppContext, days: int | None) -> tuple[float, float]:
    """Return the start and end of the span. All history ends at its last record, which after an import may be old."""
    now = time.time()
    if days:
        return now - days * DAY, now
    first, last = stats_queries.span(ctx.store, ctx.repository) or (now, now)
    # A transcript with a broken clock must not stretch every series over centuries.
    since, until = (min(max(moment, now - MOST_DAYS * DAY), now) for moment in (first, last))
    return since, until


class _Measurement:
    """A pass over a repository's sessions, which holds one session's events at a time."""

    def __init__(self, ctx: AppContext, samples: Samples) -> None:
        self.store, self.samples = ctx.store, samples
        self.failures, self.pushes = FailureMetrics(ctx, samples), PushMetrics(ctx.store, samples)
        self.exploration, self.groups = work.Exploration(), HoldoutGroups()

    def through(self, found: list[SessionRecord]) -> None:
        since = self.samples.periods.since
        earliest = min((session.started_at for session in found if session.active_at >= since), default=inf)
        look_back = earliest - work.LOOK_BACK
        for session in found:
            if session.active_at >= since:
                self._measure(session)
            elif session.started_at >= look_back:
                self.exploration.remember(session.started_at, history.inputs(self.store, session.id))

    def _measure(self, session: SessionRecord) -> None:
        samples, steps = self.samples, steps_from(history.traces(self.store, session.id))
        if not (times := [step.trace.time for step in steps if step.trace.time in samples.periods]):
            return
        found, fixes = history.pushes(self.store, session.id), history.fix_records(self.store, session.id)
        samples.count("sessions", times[0])
        samples.count("events", times[0], len(times))
        work.measure_tasks(samples, steps, took_over=any(push.delivered and not push.status for push in found))
        work.measure_needless_calls(samples, steps)
        self.exploration.measure(samples, session.started_at, steps)
        self.failures.measure(session, steps, fixes)
        self.pushes.measure(steps, found, fixes)
        if not session.held_out and any(step.trace.is_live for step in steps):
            self.pushes.measure_tokens(times[0], found)
        safety_metrics.measure_records(samples, steps)
        withheld = {push.event for push in found if not push.delivered and push.time in samples.periods}
        self.groups.add(session, samples.take_means(), len(withheld))
