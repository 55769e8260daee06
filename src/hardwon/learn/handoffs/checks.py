"""Works out the status of the tests, linters and builds after some events."""

import re
from collections.abc import Sequence

from hardwon.model.handoffs.handoff import CheckResult
from hardwon.model.journal.events import Event
from hardwon.runs.commands.programs import CHECKS
from hardwon.runs.commands.targets import covers
from hardwon.runs.steps import Step, blame, steps_of


def latest_checks(events: Sequence[Event], *, past_commits: bool = False) -> list[CheckResult]:
    """Return each run of a check that no later one has overtaken, oldest first.

    A failure that the agent went on to commit is left out, unless `past_commits`.
    """
    latest: list[tuple[Step, CheckResult]] = []
    for event in events:
        if not past_commits and _commits_as_done(event):
            latest = [(step, check) for step, check in latest if check.passed]
        if not event.reading or event.running:
            continue
        passed, signatures = event.reading.verdict == "passed", event.reading.signatures
        steps = [step for step in steps_of(event) if step.job in CHECKS]
        if event.reading.verdict == "unknown":  # as behind a pipe; a failure that it no longer shows may be mended
            latest = [old for old in latest if old[1].passed or not any(_overtakes(step, *old) for step in steps)]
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
    return bool(commits) and not event.exit_code and not re.search(r"(?i)\bwip\b", commits[-1])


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
