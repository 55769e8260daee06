"""A failure and a later run that may have got past it, with all that happened in between."""

from collections.abc import Callable, Sequence
from functools import cached_property

from hardwon.learn.steps import Step, steps_in, steps_of
from hardwon.model.events import Event
from hardwon.model.readings import Reading, Signature
from hardwon.runs.programs import CHECKS
from hardwon.runs.targets import covers, reaches

# What other sessions did in the same worktree since a given time.
Bystanders = Callable[[float], Sequence[Event]]
_TEST_RUNNERS = ("pytest", "unittest", "jest", "vitest", "bun", "node", "mocha", "rspec")
_SHOWS_THE_JOB_RAN = ("assertion", "lint", "format", "compile")


class Case:
    def __init__(
        self, signature: Signature, history: Sequence[Event], seen_at: Sequence[int], failed: Step, rerun: Step
    ) -> None:
        """`seen_at` are the positions in `history` at which the signature was seen."""
        self.signature, self.history, self.seen_at, self.failed, self.rerun = signature, history, seen_at, failed, rerun
        self.before = failed.event.reading or Reading("failed")
        self.after = rerun.event.reading or Reading("unknown")

    @cached_property
    def since_last_failure(self) -> Sequence[Event]:
        return self.history[self.seen_at[-1] + 1 :]

    @cached_property
    def steps_between(self) -> list[Step]:
        """Since the last failure, and including those that the rerun's own command line took first."""
        leading = steps_of(self.rerun.event)
        return steps_in(self.since_last_failure) + leading[: leading.index(self.rerun)]

    @property
    def is_same_check(self) -> bool:
        failed, rerun = self.failed.call, self.rerun.call
        if failed.name == rerun.name and failed.job == rerun.job:
            return failed.text == rerun.text or not failed.name.endswith(" inline")
        # Another way to run the same tool: a task runner, or a commit hook.
        return (
            self.signature.tool in self.after.cleared and rerun.job in CHECKS and failed.job in (rerun.job, "publish")
        )

    @property
    def is_as_wide(self) -> bool:
        return self.failed.call.name == self.rerun.call.name and covers(self.rerun.aim, self.failed.aim)

    @property
    def reaches_failure(self) -> bool:
        if self.is_as_wide or self.failed.job not in CHECKS:
            return self.is_as_wide or self.failed.job == "publish" or self.could_not_start
        return reaches(self.rerun.aim, self.signature) or (self.could_not_start and not self.signature.test)

    @property
    def could_not_start(self) -> bool:
        """The error stopped the command before it did any of its job."""
        return self.signature.category in ("environment", "usage") and not self.before.tests.passed

    @property
    def is_launch_error(self) -> bool:
        """It came from the shell or the tool's front door, and not from the project's code."""
        return self.could_not_start and not self.signature.file and self.signature.tool not in _TEST_RUNNERS

    @property
    def passed(self) -> bool:
        if self.signature.test and self.after.tests.skipped and not self.after.tests.passed:
            return False
        return self.after.verdict == "passed" or self.signature.tool in self.after.cleared

    @property
    def only_others_fail(self) -> bool:
        """The run named every test that failed, and this one was not among them."""
        named = {signature.test for signature in self.after.signatures}
        complete = self.after.tests.passed > 0 and len(named - {""}) == self.after.tests.failed
        in_full = self.rerun.call.view == "whole" and self.after.tests.ran >= self.before.tests.ran
        return bool(self.signature.test) and complete and in_full and self.signature.test not in named

    @property
    def got_further(self) -> bool:
        """It did its job this time, whatever it then found. That is enough for a command to count as a remedy."""
        if self.passed or self.only_others_fail:
            return True
        if self.signature.category in _SHOWS_THE_JOB_RAN:
            # A formatter has done its part when only lint rules are left.
            left = {signature.category for signature in self.after.signatures}
            return self.signature.category == "format" and left == {"lint"} and self.rerun.call.view == "whole"
        if not self.is_launch_error and self.rerun.call.view != "whole" and not self._fails_on_its_merits:
            return False  # the error may only have been cut from view
        if self.signature.test and any(each.test == self.signature.test for each in self.after.signatures):
            return self.signature.category == "environment" and self._shows_progress
        return self._shows_progress and (self.signature.category != "exception" or not self.before.tests.passed)

    @property
    def _fails_on_its_merits(self) -> bool:
        categories = {each.category for each in self.after.signatures}
        return self.could_not_start and bool(categories) and "environment" not in categories

    @property
    def _shows_progress(self) -> bool:
        if self.after.tests.passed or any(each.category in _SHOWS_THE_JOB_RAN for each in self.after.signatures):
            return True
        if self.signature.code != "missing-command" and self.signature.category != "usage":
            return False
        # The program was found and understood, if it ran far enough to crash or to print without complaint.
        in_view = self.rerun.call.view in ("whole", "cut") and self.rerun.event.exit_code == 0
        return {each.category for each in self.after.signatures} == {"exception"} or (
            in_view and not self.after.signatures
        )
