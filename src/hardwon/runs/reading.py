"""Decides whether a run passed, from its exit code and its output together, and signs what failed.

Neither is enough alone: a failing check exits 0 behind a pipe, and `grep` exits 1 when all is well.
"""

import re
from collections.abc import Iterable, Sequence

from hardwon.model.readings import Reading, Signature, Verdict
from hardwon.model.wording import word_set
from hardwon.runs.commands import Invocation, parse_command
from hardwon.runs.programs import HOUSEKEEPING

MAX_SIGNATURES, MAX_LOG_CHARACTERS = 25, 2_000_000
_ANSWERS_WITH_ONE = word_set("grep egrep fgrep rg ag diff cmp test [ [[ which type pgrep lsof jq") | {
    f"git {verb}" for verb in ("diff", "grep", "check-ignore", "merge-base", "config")
}
_INTERRUPTED = frozenset((-1, 124, 130, 137, 141, 143))
_LAUNCH_CUES = ("not found", "sage:", "llegal option", "nvalid option", "nrecognized", "nknown option")


def read_run(command: str, output: str, exit_code: int | None) -> Reading:
    """`command` may be empty, and `exit_code` None, where they are not known."""
    invocations = parse_command(command)
    answered = exit_code == 1 and bool(invocations) and _only_answered(invocations[-1])
    if answered or exit_code in _INTERRUPTED:
        exit_code = None
    acting = [each for each in invocations if each.job not in HOUSEKEEPING]
    if invocations and not acting:
        return _read_housekeeping(invocations, output, 0 if answered else exit_code)
    return _read_work(acting, output, exit_code)


def _only_answered(last: Invocation) -> bool:
    return (last.last_filter or (last.job == "inspect" and last.name)) in _ANSWERS_WITH_ONE


def _read_housekeeping(invocations: Sequence[Invocation], output: str, exit_code: int | None) -> Reading:
    """What `cat` or `grep` prints is some file's content, however much it looks like an error."""
    if exit_code or (len(output) < 2000 and any(cue in output for cue in _LAUNCH_CUES)):
        own = {word.rpartition("/")[2] for each in invocations for word in (*each.words, each.last_filter)}
        programs = {each.launcher[-1] for each in invocations} | {each.last_filter for each in invocations}
        signatures = _read_work([], output, exit_code or None).signatures
        launch = tuple(
            signature
            for signature in signatures
            if (signature.code == "missing-command" and signature.subject in programs)
            or (signature.category == "usage" and (exit_code or {signature.subject, f"-{signature.subject}"} & own))
        )
        if launch or exit_code:
            return Reading("failed", launch or tuple(signature._replace(vague=True) for signature in signatures[:1]))
    return Reading("passed" if exit_code == 0 else "unknown")


def _read_work(acting: Sequence[Invocation], output: str, exit_code: int | None) -> Reading:
    from hardwon.runs import readers
    from hardwon.runs.prefixes import strip_prefixes
    from hardwon.runs.readers.scanning import total

    text = strip_prefixes(output)
    findings = list(readers.consult(readers.TOOLS, text))
    tests = total([each.tests for each in findings])
    cleared = tuple(each.tool for each in findings if each.passed)
    signatures = [signature for each in findings for signature in each.signatures]
    reported = any(each.failed for each in findings)
    # With no command given, an exit code of 0 may have come through a pipe.
    proven = exit_code == 0 and bool(acting) and all(each.decides for each in acting)
    if proven and not reported:
        crashed = not cleared and ("Traceback (most recent" in text or "command not found" in text)
        return Reading("unknown" if crashed else "passed", (), tests, cleared)

    from hardwon.runs.readers import generic

    lines = text.split("\n")
    failed = bool(exit_code) or reported or bool(signatures) or generic.says_it_failed(lines)
    if not signatures and (failed or len(cleared) < max(len(acting), 1)):
        fallbacks = (each.signatures for each in readers.consult(readers.FALLBACKS, text) if each.signatures)
        signatures = list(next(fallbacks, ()))
        if not signatures and (failed or not cleared) and (complaint := generic.find_complaint(lines, failed=failed)):
            # A tool that counted its failures has no other complaint: this is a line that a test logged.
            signatures = [complaint._replace(vague=True) if reported else complaint]
    if failed or signatures:
        return Reading("failed", _distinct(signatures), tests, cleared)
    return Reading(_quiet_verdict(acting, lines, exit_code, cleared), (), tests, cleared)


def _quiet_verdict(
    acting: Sequence[Invocation], lines: Sequence[str], exit_code: int | None, cleared: Sequence[str]
) -> Verdict:
    """Nothing failed that can be seen, but the exit code proves nothing."""
    if any(each.view == "filtered" for each in acting) and cleared == ("go",):
        return "unknown"  # one package's `ok` says nothing of those that were filtered out
    is_cut_short = len(acting) == 1 and 0 < acting[0].line_limit <= len(lines) - (not lines[-1])
    if is_cut_short and (acting[0].last_filter == "head" or not cleared):
        return "unknown"  # the failures may be in the part that was dropped
    if cleared or (exit_code == 0 and not acting):
        return "passed"
    # Compilers and linters pass in silence, apart from a runner's echo of their command.
    silent = all(not line.strip() or line.startswith(("$ ", "> ")) for line in lines)
    in_view = all(each.view in ("whole", "cut") and each.job in ("lint", "build", "format") for each in acting)
    return "passed" if exit_code == 0 and silent and in_view else "unknown"


def _distinct(signatures: Iterable[Signature]) -> tuple[Signature, ...]:
    found: dict[str, Signature] = {}
    for signature in signatures:
        found.setdefault(signature.exact, signature)
    return tuple(found.values())[:MAX_SIGNATURES]


def signatures_quoted_in(text: str) -> tuple[Signature, ...]:
    """Of errors that a person has pasted among their own words."""
    lines = [line for line in text.replace("`", "\n").split("\n") if line.strip()]
    # A lone last line of a traceback signs as it does with its frames.
    lone = (found for line in lines[:50] if (found := re.search(r"\b[A-Z]\w*(?:Error|Exception): .+", line)))
    framed = [f'Traceback (most recent call last):\n  File "?", line 1\n{found[0]}' for found in lone]
    return _distinct(each for output in (text, *framed[:2]) for each in _read_work([], output, 2).signatures)
