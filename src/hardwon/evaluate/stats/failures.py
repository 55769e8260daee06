"""Measures failures: how often they return, what it took to get past them, and which have cost most."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from hardwon.evaluate.figures import CostlyFailure, Repeats
from hardwon.evaluate.stats.samples import Samples
from hardwon.evaluate.stats.steps import MeasuredStep
from hardwon.model.journal.run_results import Signature
from hardwon.model.wording import shorten
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.stats import history, stats_queries
from hardwon.store.stats.history import FixRecord
from hardwon.workflows.core.context import AppContext

_MOST_COSTLY = 10


@dataclass(slots=True)
class _Cost:
    error: Signature
    places: set[str] = field(default_factory=set)  # its exact signatures
    times: int = 0
    sessions: set[str] = field(default_factory=set)
    steps: int = 0
    seconds: float = 0.0
    last_seen: float = 0.0
    session: str = ""
    event: str = ""
    repeats: int = 0  # with what those alone cost
    repeat_steps: int = 0
    repeat_seconds: float = 0.0
    is_own: bool = False  # one of the caller's sessions met it


class FailureMetrics:
    """A measurement of failures, which adds up each error's cost across sessions."""

    def __init__(self, ctx: AppContext, samples: Samples) -> None:
        self._ctx, self._samples = ctx, samples
        self._first_met = history.first_met(ctx.store, ctx.repository)
        self._costs: dict[str, _Cost] = {}

    def measure(self, session: SessionRecord, steps: Sequence[MeasuredStep], fixes: Sequence[FixRecord]) -> None:
        """Add the samples for one session's failures, and charge their cost to their errors."""
        by_id = {step.trace.id: step for step in steps}
        fixes = [fix for fix in fixes if fix.first in by_id and fix.last in by_id]
        # Errors that came together and went together were one failure.
        for first, last in {(fix.first, fix.last) for fix in fixes}:
            self._measure_resolving(by_id[first], by_id[last])
        cures = {(fix.first, fix.error): by_id[fix.last] for fix in fixes}
        charged_until: dict[str, int] = {}
        for step in (step for step in steps if step.failed and step.trace.time in self._samples.periods):
            self._samples.count("failures", step.trace.time)
            if step.errors:
                is_repeat = any(self._came_before(error, session) for error in step.errors)
                self._samples.add("repeated_errors", step.trace.time, is_repeat)
                self._samples.count("repeated_failures", step.trace.time, is_repeat)
                cure = cures.get((step.trace.id, step.errors[0].exact), step)
                self._charge(session, step, cure, charged_until, is_repeat=is_repeat)
                for error in {error.broad: error for error in step.errors}.values():
                    cost = self._costs.setdefault(error.broad, _Cost(error))
                    cost.times += 1
                    cost.sessions.add(session.id)

    def costliest(self) -> list[CostlyFailure]:
        """Return the errors that cost the most steps, of those that the caller may see."""
        return list(islice(self._shown(), _MOST_COSTLY))

    def repeats(self) -> Repeats:
        """Return what the repeated failures have cost, and how much of that the fixes now known would answer."""
        costs = [cost for cost in self._costs.values() if cost.repeats]
        with_a_fix = [
            cost for cost in costs if any(is_active and is_seen for _, is_active, is_seen in self._fixes(cost))
        ]
        return Repeats(
            errors=len(costs),
            times=sum(cost.repeats for cost in costs),
            steps=sum(cost.repeat_steps for cost in costs),
            seconds=sum(cost.repeat_seconds for cost in costs),
            times_with_a_fix=sum(cost.repeats for cost in with_a_fix),
            steps_with_a_fix=sum(cost.repeat_steps for cost in with_a_fix),
        )

    def _fixes(self, cost: _Cost) -> list[tuple[str, bool, bool]]:
        filed_under = [cost.error.broad, *cost.places]
        return stats_queries.fixes_filed_under(self._ctx.store, self._ctx.repository, filed_under)

    def _measure_resolving(self, failure: MeasuredStep, cure: MeasuredStep) -> None:
        self._samples.add("steps_to_resolve", failure.trace.time, cure.calls - failure.calls)
        if cure.clock > failure.clock:
            self._samples.add("time_to_resolve", failure.trace.time, cure.clock - failure.clock)

    def _came_before(self, error: Signature, session: SessionRecord) -> bool:
        return self._first_met.get(self._ctx.store.digest(error.exact), session.id) != session.id

    def _charge(
        self,
        session: SessionRecord,
        failure: MeasuredStep,
        cure: MeasuredStep,
        charged_until: dict[str, int],
        *,
        is_repeat: bool,
    ) -> None:
        """Charge a failed run to its first error. With no known fix, `cure` is `failure`, which costs only itself."""
        error = failure.errors[0]
        cost = self._costs.setdefault(error.broad, _Cost(error))
        cost.places.add(error.exact)
        cost.repeats += is_repeat
        cost.is_own |= session.owner == self._ctx.actor.name
        if failure.trace.time >= cost.last_seen:
            cost.error, cost.last_seen, cost.session, cost.event = (
                error,
                failure.trace.time,
                session.id,
                failure.trace.id,
            )
        if failure.calls > charged_until.get(error.broad, 0):
            # The run that passed would have been needed anyway.
            steps = max(cure.calls - failure.calls, 1)
            seconds = cure.clock - failure.clock if cure is not failure else failure.took
            cost.steps, cost.seconds = cost.steps + steps, cost.seconds + seconds
            cost.repeat_steps += steps * is_repeat
            cost.repeat_seconds += seconds * is_repeat
            charged_until[error.broad] = cure.calls

    def _shown(self) -> Iterator[CostlyFailure]:
        """Yield the failures that the caller may see, costliest first.

        On a server, an error's words are part of someone's run, or of a memory that may not be visible to the caller.
        """
        ctx = self._ctx
        sees_every_run = ctx.store.visibility is None or ctx.actor.is_person
        charged = (cost for cost in self._costs.values() if cost.places)
        for cost in sorted(charged, key=lambda cost: (-cost.steps, -cost.seconds, cost.error.exact)):
            error, fixes = cost.error, self._fixes(cost)
            fix = next((name for name, is_active, is_seen in fixes if is_active and is_seen), None)
            if fix or cost.is_own or (sees_every_run and all(is_seen for *_, is_seen in fixes)):
                figures = (cost.times, len(cost.sessions), cost.steps, cost.seconds, cost.last_seen)
                tool = "" if error.tool == "generic" else error.tool
                yield CostlyFailure(
                    shorten(error.headline, 200), tool, *figures, cost.session, fix, cost.event, error.broad
                )
