"""A workaround: another command did the same job."""

import re

from hardwon.learn.cases import Case
from hardwon.learn.explanations import Explanation
from hardwon.learn.steps import Step, files_touched
from hardwon.model.episodes import LONGEST_COMMAND, Remedy
from hardwon.runs.normalise import file_name
from hardwon.runs.programs import CHECKS, HOUSEKEEPING
from hardwon.runs.targets import aim_of, covers

_MOST_STEPS_LATER = 8
_COMMON_WORDS = frozenset(("py", "js", "ts", "go", "src", "lib", "test", "tests"))


def find_workaround(case: Case) -> Explanation | None:
    failed, rerun = case.failed, case.rerun
    added = tuple(word for word in rerun.manner if word not in failed.manner)
    dropped = tuple(word for word in failed.manner if word not in rerun.manner)
    if case.is_same_run:
        added, dropped = _other_operands(case)
    is_usable = len(rerun.command) <= LONGEST_COMMAND and "\n" not in rerun.command and "inline" not in rerun.call.name
    if not ((added or dropped) and is_usable and case.got_further and _does_the_same_job(case)):
        return None
    if _something_else_explains_it(case) or _keeps_the_bad_argument(case, dropped) or _lacks_something_else(case):
        return None
    if _gives_up_other_options(case, added, dropped):
        return None
    doubts = () if failed.call.name == rerun.call.name else ("another command ran, not the one that failed",)
    return Explanation(Remedy("workaround", (rerun.command,), added=added, dropped=dropped), doubts=doubts)


def _other_operands(case: Case) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What was added and dropped, where only the operands changed and yet the job is the same."""
    failed, rerun = case.failed, case.rerun
    if _names_its_targets_anew(case):
        return rerun.call.arguments, failed.call.arguments
    # A compiler that is given one more source file finds what it lacked.
    if failed.job == "build" and case.passed and failed.aim.targets < rerun.aim.targets:
        return tuple(word for word in rerun.call.arguments if word not in failed.call.arguments), ()
    return (), ()


def _does_the_same_job(case: Case) -> bool:
    failed, rerun = case.failed, case.rerun
    shared = _target_words(failed) & _target_words(rerun)
    if failed.call.name == rerun.call.name:
        as_wide = case.is_as_wide or covers(aim_of(rerun.call, "."), aim_of(failed.call, "."))
        if failed.job in CHECKS:
            return as_wide or case.reaches_failure or bool(shared and _names_its_targets_anew(case))
        return as_wide or bool(shared and case.could_not_start)
    if not (case.could_not_start or _ran_nothing(case)) or len(case.steps_between) > 3 * _MOST_STEPS_LATER:
        return False
    if len([step for step in case.steps_between if step.job not in HOUSEKEEPING]) > _MOST_STEPS_LATER:
        return False
    if not (case.is_launch_error or case.passed or rerun.call.view == "whole"):
        return False
    if failed.job == "test" and not case.after.tests.ran and (rerun.job != "test" or rerun.call.name == "unittest"):
        return False  # given another framework's tests, it found none to run
    if failed.job in (*CHECKS, "format") and rerun.job == failed.job:
        # Another tool is a way round a missing tool, and not round something that the code itself lacks.
        tool_is_missing = case.is_launch_error or case.signature.subject in failed.call.words
        return bool(shared) or (tool_is_missing and not (_target_words(failed) and _target_words(rerun)))
    if failed.job == "test":
        return rerun.job == "script" and any(file_name(target) == rerun.call.name for target in failed.aim.targets)
    if failed.job in HOUSEKEEPING and case.signature.code != "missing-command":
        return False  # another look at the same file need not show what the refused option would have
    same_verb = " " in failed.call.name and failed.call.name.split()[-1] == rerun.call.name.split()[-1]
    same_operands = failed.aim.targets == rerun.aim.targets
    return case.could_not_start and failed.job == rerun.job and same_operands and (same_verb or bool(shared))


def _ran_nothing(case: Case) -> bool:
    return case.failed.job == "test" and case.signature.category in ("exception", "other") and not case.before.tests.ran


def _names_its_targets_anew(case: Case) -> bool:
    """The same tests by another name, as when a runner wants dotted labels and was given a path."""
    refused = _ran_nothing(case) or case.could_not_start
    old, new = _target_words(case.failed), _target_words(case.rerun)
    renamed = case.failed.call.arguments != case.rerun.call.arguments and bool(new) and new <= old
    return case.failed.job == "test" and refused and renamed and not _edited(case) and len(new) >= len(old) - 1


def _something_else_explains_it(case: Case) -> bool:
    signature = case.signature
    if signature.category == "usage" or signature.code == "missing-command":
        return False
    if any(step.job == "checkout" for step in case.steps_between):
        return True
    edited = _edited(case)
    if signature.category != "environment" or "" in edited:
        return bool(edited) or any(step.job in ("setup", "format") for step in case.steps_between)
    involved = {file_name(path) for path in (signature.file, *signature.files)}
    return any(file_name(path) in involved or signature.subject.partition(".")[0] in path for path in edited)


def _keeps_the_bad_argument(case: Case, dropped: tuple[str, ...]) -> bool:
    """Nothing was taken away, and nothing about the launch changed, so the refusal was not answered."""
    return (
        case.signature.code == "bad-argument" and not dropped and case.failed.call.launcher == case.rerun.call.launcher
    )


def _gives_up_other_options(case: Case, added: tuple[str, ...], dropped: tuple[str, ...]) -> bool:
    """More was taken away than was refused, with nothing in its place: the new command answers another question."""
    signature = case.signature
    flags = {word.partition("=")[0] for word in dropped if word.startswith("--")}
    unrefused = {flag for flag in flags if flag not in signature.message and not flag.startswith(signature.subject)}
    return signature.code == "bad-argument" and signature.subject in flags and bool(unrefused) and not added


def _lacks_something_else(case: Case) -> bool:
    """Another module is missing now, where one was before: the new command is no better."""
    is_in_the_code = case.signature.category == "environment" and not case.is_launch_error
    return is_in_the_code and any(each.code == case.signature.code for each in case.after.signatures)


def _edited(case: Case) -> set[str]:
    """An empty name stands for an edit to files that are not known."""
    unnamed = {"" for step in case.steps_between if step.job == "edit" and not step.writes}
    seen = {change.path for change in case.rerun.event.changes}
    by_steps = {path for step in case.steps_between for path in step.writes}
    return files_touched(case.since_last_failure) | by_steps | seen | unnamed


def _target_words(step: Step) -> set[str]:
    operands = " ".join(sorted(aim_of(step.call, ".").targets))
    return set(re.findall(r"\w+", operands)) - _COMMON_WORDS
