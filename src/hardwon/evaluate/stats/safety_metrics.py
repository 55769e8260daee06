"""Measures what was said of memories, and how well the records and the guard rails held."""

from collections import Counter
from collections.abc import Sequence

from hardwon.evaluate.figures import RepeatedInstruction
from hardwon.evaluate.stats.samples import Samples
from hardwon.evaluate.stats.steps import MeasuredStep
from hardwon.govern.guard import OUTCOMES, RULE_STOP
from hardwon.model.clock import DAY
from hardwon.model.memories.confidence import EFFECTS, Signal
from hardwon.store.erasure import deletion
from hardwon.store.memories import memories
from hardwon.store.stats import history, stats_queries
from hardwon.store.sync import feed, shares
from hardwon.workflows.core.context import AppContext

# Whether a signal speaks for its memory or against is as confidence has it.
_VERDICTS: tuple[Signal, ...] = ("helpful", "wrong", "lucky", "corrected")
_OUTCOMES: tuple[Signal, ...] = (
    *("verified", "refuted", "missed", "ci_passed", "ci_failed"),
    *("merged", "changes_requested", "closed_unmerged", "reverted"),
)
_STOPPED = (OUTCOMES["ask"], OUTCOMES["deny"])


def measure_feedback(ctx: AppContext, samples: Samples) -> dict[str, int]:
    """Add the samples for precision and rollbacks, and return how many signals of each kind there were."""
    since, counts = samples.periods.since, Counter[str]()
    for kind, moment in stats_queries.signals(ctx.store, ctx.repository, since):
        counts[kind] += 1
        if kind in _VERDICTS or kind in _OUTCOMES:
            samples.add("precision" if kind in _VERDICTS else "outcome_precision", moment, EFFECTS[kind].odds > 1)
    for moment, went_back in stats_queries.revisions(ctx.store, ctx.repository, since):
        samples.add("rollbacks", moment, went_back)
    return dict(counts.most_common())


def measure_instructions(ctx: AppContext, samples: Samples) -> None:
    """Add a sample for each instruction that a person gave: whether they had given it before."""
    for moment, is_a_repeat in stats_queries.instructions_given(ctx.store, ctx.repository):
        samples.add("repeated_instructions", moment, is_a_repeat)


def said_again(ctx: AppContext) -> list[RepeatedInstruction]:
    """Return the live instructions that were given more than once, the most repeated first."""
    times = stats_queries.times_said_again(ctx.store, ctx.repository)
    found = memories.get_many(ctx.store, list(times))
    repeated = [RepeatedInstruction(each.id, each.quote or each.text, times[each.id] + 1) for each in found]
    return sorted(repeated, key=lambda each: (-each.times, each.quote))


def measure_records(samples: Samples, steps: Sequence[MeasuredStep]) -> None:
    """Add the samples for a session's policy violations and trace completeness."""
    for trace in (step.trace for step in steps):
        if trace.type == "guard" and trace.data:
            samples.add("policy_violations", trace.time, trace.text.startswith(_STOPPED))
            samples.add("violations_stopped", trace.time, trace.text.startswith(RULE_STOP))
        elif trace.type == "command":
            is_known = trace.exit_code is not None or trace.verdict in ("passed", "failed")
            samples.add("trace_completeness", trace.time, bool(trace.command) and is_known)


def measure_effects(ctx: AppContext, samples: Samples) -> None:
    """Sample whether each hazardous command repeated a recent success. As with the guard, a retry is no repeat."""
    succeeded: dict[str, float] = {}
    for digest, moment, exit_code in history.hazardous_runs(ctx.store, ctx.repository, samples.periods.since - DAY):
        samples.add("repeated_effects", moment, digest in succeeded and moment - succeeded[digest] <= DAY)
        if not exit_code:
            succeeded[digest] = moment


def measure_erasures(ctx: AppContext, samples: Samples) -> None:
    """Add one sample, if anything was ever erased: the number of erasures that have yet to take full effect."""
    store = ctx.store
    if erasures := deletion.erasures(store):
        unscrubbed = sum(not erasure.scrubbed for erasure in erasures)
        share = shares.get(store, ctx.repository)
        untold = [
            state for state in shares.orphaned_states(store) if share and state.team_repository == share.team_repository
        ]
        held = feed.erased_yet_held(store, ctx.repository)
        samples.add("erasures_outstanding", samples.periods.until, unscrubbed + len(untold) + len(held))


def measure_tracked_tasks(ctx: AppContext, samples: Samples) -> None:
    """Add the samples for the completion and recovery of the tracked tasks that ended."""
    for moment, is_done, met_trouble in stats_queries.ended_tasks(ctx.store, ctx.repository, samples.periods.since):
        samples.add("tracked_completion", moment, is_done)
        if met_trouble:
            samples.add("tracked_recovery", moment, is_done)
