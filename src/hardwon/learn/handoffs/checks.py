"""Works out the status of the tests, linters and builds after some events."""

import re
from collections.abc import Sequence

from hardwon.learn.handoffs.attempts import has_committed
from hardwon.model.handoffs.handoff import CheckResult
from hardwon.model.journal.events import Event
from hardwon.runs.commands.programs import CHECKS
from hardwon.runs.commands.targets import covers
from hardwon.runs.stashes import checked_while_stashed
from hardwon.runs.steps import Step, blame, steps_of


def latest_checks(events: Sequence[Event], *, past_commits: bool = False) -> list[CheckResult]:
    """Return each run of a check that no later one has overtaken, oldest first.

    A failure that the agent went on to commit is left out, unless `past_commits`.
    """
    latest: list[tuple[Step, CheckResult]] = []
    stashed, changed_at = checked_while_stashed(events), 0.0
    for event in events:
        if event.type == "edit" or any(step.job not in (*CHECKS, "inspect") for step in steps_of(event)):
            changed_at = event.time
        if not past_commits and _commits_as_done(event):
            latest = [(step, check) for step, check in latest if check.passed]
        if not event.reading or event.running or event.id in stashed:
            continue
        passed, signatures = event.reading.verdict == "passed", event.reading.signatures
        steps = [step for step in steps_of(event) if step.job in CHECKS]
        if event.reading.verdict == "unknown":  # as behind a pipe
            latest = [old for old in latest if not any(_may_be_mended(step, *old, changed_at) for step in steps)]
            continue
        # A line of several commands has one verdict, and its failure is that of only one of them.
        if not passed and signatures:
            steps = [step for step in blame(event, signatures[0])[:1] if step.job in CHECKS]
        latest = [earlier for earlier in latest if not any(_overtakes(step, *earlier) for step in steps)]
        latest += [(step, CheckResult(step.command, event, passed)) for step in steps]
    return [check for _, check in latest]


def _commits_as_done(event: Event) -> bool:
    """Return whether the event made a commit that is not marked as work in progress.

    An agent that commits past a failure takes it to be no part of its task, as with one already on main.
    """
    commits = [step.call.text for step in steps_of(event) if step.call.name == "git commit"]
    return has_committed(event) and not re.search(r"(?i)\bwip\b", commits[-1])


def _may_be_mended(step: Step, earlier: Step, check: CheckResult, changed_at: float) -> bool:
    """Return whether a failure is in doubt after a run that did not show it: the files or the command had changed."""
    is_another_try = changed_at > check.event.time or step.command != earlier.command
    return not check.passed and is_another_try and _overtakes(step, earlier, check)


def _overtakes(step: Step, earlier: Step, check: CheckResult) -> bool:
    never_ran = any(signature.category in ("environment", "usage") for signature in check.event.signatures)
    # The same words in another folder: an error from no place in the code was that of the wrong folder.
    never_ran |= (
        step.call.words == earlier.call.words
        and not check.passed
        and all(error.is_about_the_command for error in check.event.signatures)
    )
    # Two linters do one job, and neither speaks for the other.
    is_alike = step.job == "test" or step.call.name == earlier.call.name
    return step.job == earlier.job and (never_ran or (is_alike and covers(step.selection, earlier.selection)))
