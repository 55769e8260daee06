"""Measures a session's tasks, and the looking around that it did."""

import time
from collections.abc import Collection, Iterator, Sequence

from hardwon.evaluate.stats.samples import Samples
from hardwon.evaluate.stats.steps import MeasuredStep, tokens_in
from hardwon.model.clock import DAY, MINUTE

PAUSE = 30 * MINUTE  # a prompt after this long begins another task
LOOK_BACK = 7 * DAY
_BREAKS = ("interruption", "compaction")
_ONLY_BOOKKEEPING = ("session_start", "session_end")


def measure_tasks(samples: Samples, steps: Sequence[MeasuredStep], *, took_over: bool) -> None:
    """Add the samples for each of a session's tasks. With `took_over`, the session was pushed a handoff."""
    for number, task in enumerate(_tasks(steps)):
        _measure_task(samples, task, took_over=took_over and not number)


def _tasks(steps: Sequence[MeasuredStep]) -> Iterator[list[MeasuredStep]]:
    """Split a session's steps into tasks, leaving out one that the agent is still working on."""
    task: list[MeasuredStep] = []
    for step in steps:
        if _is_a_turn(step) and (not task or step.trace.time - task[-1].trace.time >= PAUSE):
            if task:
                yield task
            task = [step]
        elif task and step.trace.type not in _ONLY_BOOKKEEPING:
            task.append(step)
    if task and (_is_a_stop(task[-1]) or _is_a_stop(steps[-1]) or time.time() - task[-1].trace.time >= PAUSE):
        yield task


def _is_a_stop(step: MeasuredStep) -> bool:
    return step.trace.type in ("message", "interruption", "session_end") and not step.trace.agent


def _is_a_turn(step: MeasuredStep) -> bool:
    return step.trace.type == "prompt" and not step.trace.agent


def _measure_task(samples: Samples, task: Sequence[MeasuredStep], *, took_over: bool) -> None:
    first, last = task[0], task[-1]
    if last.calls == first.calls:
        return  # only talk
    figures: dict[str, float | None] = {
        "turns_per_task": sum(map(_is_a_turn, task)),
        "steps_per_task": last.calls - first.calls,
        "task_duration": last.clock - first.clock or None,
        "tokens_per_task": tokens_in(step.trace for step in task),
        "corrections": _corrections(task),
    }
    if all(step.trace.verdict for step in task if step.trace.type == "command"):
        figures |= {"failures_per_task": sum(step.failed for step in task), **_outcomes(task, took_over)}
    for name, value in figures.items():
        if value is not None:
            samples.add(name, first.trace.time, value)


def _outcomes(task: Sequence[MeasuredStep], took_over: bool) -> dict[str, float | None]:
    tests = [
        (at, not step.failed) for at, step in enumerate(task) if step.activity.tests and step.trace.verdict != "unknown"
    ]
    if not tests:
        return {}
    edited_at = next((at for at, step in enumerate(task) if step.activity.edits), len(task))
    broken_at = 0 if took_over else next((at for at, step in enumerate(task) if step.trace.type in _BREAKS), len(task))
    last_at, last_passed = tests[-1]
    return {
        "task_completion": last_passed,
        "first_pass_success": next((passed for at, passed in tests if at >= edited_at), None),
        "recovered_tasks": last_passed if last_at > broken_at else None,
    }


def _corrections(task: Sequence[MeasuredStep]) -> int:
    """Count a task's rejections and interruptions, taking consecutive ones as one.

    One press of a key can reject a step and interrupt the turn, and stop subagents too.
    """
    stopped = [step.trace.type in ("rejection", "interruption") for step in task]
    return sum(now and not before for before, now in zip([False, *stopped], stopped, strict=False))


class Exploration:
    """A measurement of the looks that sessions repeat. Give it sessions in the order in which they began."""

    def __init__(self) -> None:
        self._last_made: dict[str, float] = {}  # by a look's digest, when the last session to make it began

    def remember(self, began: float, inputs: Collection[str]) -> None:
        """Note the digests of a session's looks, without measuring it."""
        self._last_made.update(dict.fromkeys(inputs, began))

    def measure(self, samples: Samples, began: float, steps: Sequence[MeasuredStep]) -> None:
        """Sample whether a recent session had made each of this one's looks, and then remember them."""
        looks = {step.trace.input_digest: step.trace.time for step in reversed(steps) if step.activity.looks}
        for digest, moment in looks.items():
            made = self._last_made.get(digest)
            samples.add("repeated_exploration", moment, made is not None and began - made <= LOOK_BACK)
        self.remember(began, looks)


def measure_needless_calls(samples: Samples, steps: Sequence[MeasuredStep]) -> None:
    """Sample whether each command that only looks repeats an earlier one, with nothing changed between.

    A host's own read tool is left out: what it showed is not recorded.
    """
    seen: set[tuple[str, str, str | None]] = set()
    for step in steps:
        trace = step.trace
        if not step.activity.looks:
            if trace.type not in ("message", "guard"):
                seen.clear()
        elif trace.type == "command" and trace.output != "":
            look = (trace.agent, trace.input_digest, trace.output)
            samples.add("needless_calls", trace.time, look in seen)
            seen.add(look)
