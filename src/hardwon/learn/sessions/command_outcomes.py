"""Works out what one session showed about the commands that set up, build, test, lint and format a repository."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hardwon.model.journal.events import Event
from hardwon.model.learning.command_outcomes import JOBS, STARTED, CommandOutcome, Outcome
from hardwon.model.wording import is_masked, word_set
from hardwon.runs.commands.parser import parse_command
from hardwon.runs.commands.programs import HOUSEKEEPING
from hardwon.runs.risk.rating import risk_of
from hardwon.runs.steps import Step, blame, files_touched, in_any_checkout, steps_in

_LONGEST_COMMAND = 120
_MOST_STEPS_LATER = 6
# A check that targets one of these still covers the whole project.
_WHOLE = word_set(". src lib test tests spec")
_FOLDER_FLAGS = word_set("-C --prefix --cwd --dir --directory")
_ONE_PACKAGE = word_set("--filter -F --workspace workspace -pl")
_INSTALLS = word_set("install i sync setup bootstrap deps download restore develop")
_OF_THE_MOMENT = r"[\n$`|<]|(?:^|[ ='\"])(?:/(?!dev/null|(?:usr/)?bin/)|~)| --?(?:o|g|global|dry-run|watch)\b"


def outcomes_in(
    events: Sequence[Event], so_far: Sequence[CommandOutcome] = (), earlier: Sequence[Event] = ()
) -> list[CommandOutcome]:
    """Return one outcome for each reusable command: the run since which it has worked, or has not.

    For a session's later part, `so_far` are the outcomes before it, and `earlier` the events that made files.
    """
    steps = [_in_its_worktree(step) for step in steps_in(events) if step.job not in HOUSEKEEPING]
    scratch = made_by([*earlier, *events])
    found = {result.command: result for result in so_far}
    for at, step in enumerate(steps):
        if not _is_reusable(step, scratch) or not (outcome := _outcome(step)):
            continue
        result = _result(step, outcome)
        if outcome not in STARTED:
            result = next(_answered(result, step, steps[at + 1 : at + 1 + _MOST_STEPS_LATER], scratch), result)
        if outcome == "lacking" and not result.instead:
            continue  # no fault of the command, unless another did without it
        last = found.get(result.command)
        if last and (last.outcome, outcome) == ("works", "ran"):
            continue  # it has passed, so it is the code that fails now
        if last is None or last.outcome != outcome or (result.instead and not last.instead):
            found[result.command] = result
    return list(found.values())


def rests_on(result: CommandOutcome, names: set[str]) -> bool:
    """Return whether an outcome is of a script or a folder with one of these names, or recommends one."""
    commands = (command for command in (result.command, result.instead) if any(name in command for name in names))
    return any(call.name in names or call.directory in names for command in commands for call in parse_command(command))


def _in_its_worktree(step: Step) -> Step:
    """Return the step with its directory given from the top of its own worktree.

    A worktree kept inside the checkout is no part of the repository, but another copy of it.
    """
    return step._replace(directory=in_any_checkout(step.directory)) if "worktrees/" in step.directory else step


def _result(step: Step, outcome: Outcome) -> CommandOutcome:
    event, part, is_targeted = step.event, _part(step), _is_targeted(step)
    form = " ".join(step.manner) if is_targeted else ""
    return CommandOutcome(
        event.id, event.session, event.time, step.job, part, step.command, step.call.name, form, outcome
    )


def _answered(
    result: CommandOutcome, failed: Step, later: Sequence[Step], scratch: set[str]
) -> Iterator[CommandOutcome]:
    """Yield the result with the other command that then did its job, if nothing was installed in between."""
    for step in later:
        is_working = _outcome(step) in STARTED
        if step.job == failed.job and is_working and _is_reusable(step, scratch):
            if step.manner != failed.manner and _part(step) == result.directory:
                yield result._replace(instead=step.command, instead_event=step.event.id)
            return
        if step.job in ("setup", "checkout") or (is_working and step.manner == failed.manner):
            return


def _outcome(step: Step) -> Outcome | None:
    """Return what the run shows about the command, or None for nothing: a linter's complaint is about the code."""
    if (run_result := step.event.reading) is None:
        return None
    line_steps = [other for other in steps_in([step.event]) if other.job not in HOUSEKEEPING]
    if step.job == "test" and run_result.tests.passed and [other.job for other in line_steps].count("test") == 1:
        return "ran" if run_result.tests.failed else "works"
    if run_result.verdict == "passed" and (step.call.decides or len(line_steps) == 1):
        # With no test counted, a script or a project's own subcommand may only be named like a test runner.
        is_runner = re.fullmatch(r"task .*|[\w-]+(?: test)?", step.call.name)
        return "works" if step.job != "test" or is_runner else None
    for signature in run_result.signatures if not run_result.tests.passed else ():
        if blame(step.event, signature)[0].call != step.call:
            continue
        is_named = signature.subject in map(posixpath.basename, step.call.words)
        if is_named and signature.code in ("missing-command", "missing-task", "missing-module", "bad-argument"):
            return "refused"
        if signature.category in ("environment", "usage"):
            return "lacking"
    return None


def _is_reusable(step: Step, scratch: set[str]) -> bool:
    command, selection = step.command, step.selection
    if step.job not in JOBS or len(command) > _LONGEST_COMMAND or re.search(_OF_THE_MOMENT, command):
        return False
    if is_masked(command):
        return False
    if (step.job != "test" and (selection.selectors or selection.exclusions)) or step.directory.startswith(".."):
        return False
    if any(selector.startswith("-") for selector in selection.selectors):
        return False  # a kind of test, or those that failed last, and not one that it names
    if _ONE_PACKAGE.intersection(step.call.words[: len(step.call.words) - len(step.call.arguments)]):
        return False
    if step.call.name in scratch or step.directory in scratch or risk_of(command):
        return False
    if step.job == "setup":
        return step.call.name.rpartition(" ")[2] in _INSTALLS and all(map(_is_manifest, _operands(step)))
    return step.job == "test" or not _is_targeted(step)


def _is_targeted(step: Step) -> bool:
    arguments = step.call.arguments
    if len(arguments) > 1 and arguments[0].isalpha() and parse_command(" ".join(arguments))[0].job == "test":
        return False  # it wraps a whole test command, and names no test
    targets = (target.removeprefix(f"{step.directory}/") for target in step.selection.targets - {step.directory})
    return step.job != "setup" and (bool(step.selection.selectors) or not _WHOLE.issuperset(targets))


def _operands(step: Step) -> list[str]:
    return [word for word in step.call.arguments if not word.startswith("-")]


def _is_manifest(operand: str) -> bool:
    """Return whether the operand names the project's dependencies, and not a package, which is installed once."""
    return bool(re.fullmatch(r"\.(?:\[.*\])?|.*requirements.*\.txt|dev|tests?|all", operand))


def _part(step: Step) -> str:
    named = step.call.words[: len(step.call.words) - len(step.call.arguments)]
    folder = next((value for flag, value in pairwise(named) if flag in _FOLDER_FLAGS), ".")
    part = posixpath.normpath(posixpath.join(step.directory, folder))
    return "." if part in _WHOLE else part


def made_by(events: Sequence[Event]) -> set[str]:
    """Return the names of the scripts and the folders that the session wrote, which the next one may not find."""
    made = [step for step in steps_in(events) if step.call.name in ("mkdir", "django-admin startproject")]
    folders = {posixpath.normpath(posixpath.join(step.directory, name)) for step in made for name in _operands(step)}
    return (folders - {"."}) | set(map(posixpath.basename, files_touched(events)))
