"""How far a fix can be trusted."""

import re

from hardwon.learn import relevance
from hardwon.learn.cases import Case
from hardwon.learn.explanations import Explanation
from hardwon.model.diffs import Patch
from hardwon.model.episodes import Grade

_SKIPPING = (
    r"\bmark\.(?:skip|xfail)|pytest\.(?:skip|xfail|importorskip)|@(?:unittest\.)?(?:skip|expectedFailure)|[sS]kipTest"
    r"|\b(?:it|test|describe)\.(?:skip|todo|only|failing)|\bx(?:it|describe|test)\b|\bt\.Skip|#\[ignore|@Disabled|@Ignore"
    r"|^\s*(?:skip|pending)\b(?! *[=:])|--deselect|--ignore\b|collect_ignore|IgnorePatterns|go:build ignore|skipTests"
)
_SUPPRESSING = (
    r"\bnolint\b|\bnoqa\b|\bnosec\b|NOLINT|lint:ignore|(?:type|pyright|mypy): ?ignore|(?:pylint|rubocop): ?disable"
    r"|eslint-disable|(?:biome|prettier)-ignore|@ts-(?:ignore|expect-error|nocheck)|\bas any\b|#!?\[allow\(|@Suppress"
    r"|fmt: ?(?:off|skip)|diagnostic ignored|filterwarnings|ignore_errors|ignore_missing_imports|\|\| *true\b"
    r"|except[^:\n]*:\s*pass\b|catch *(?:\([^)\n]*\))? *\{\s*\}|contextlib\.suppress"
)
_ASSERTING = r"\bassert|\bexpect\b|\bshould\b|\brequire\.|\bt\.(?:Error|Fatal)|\braises\b|\b(?:want|expected)\w*\b"
_DEFINING_A_TEST = r"\b(?:def test|func Test|fn test|(?:it|test)[ (]+['\"`])|#\[test\]|@Test"
_CHECK_SETTINGS = (
    r"(?:^|/)(?:\.golangci\.\w+|\.?eslint[\w.]*|biome\.jsonc?|\.?ruff\.toml|\.flake8|\.?pylintrc|mypy\.ini"
    r"|\.rubocop\.yml)$"
)
_LENIENT_FLAGS = (
    r"(?:^| )(?:-W ?ignore|PYTHONWARNINGS=ignore|-p no:warnings|--disable-warnings|--max-warnings|--exit-zero"
    r"|--issues-exit-code|--passWithNoTests|-DskipTests|-Dmaven\.test\.skip|--skip-?(?:checks?|tests?|lint|valid)"
    r"|--skipLibCheck|--no-check\b|--ignore-missing-imports|--no-config|--update-?[sS]napshots?|--snapshot-update"
    r"|-update\b|--deselect|--ignore[ =])|\b(?:jest|vitest|test)\b.* -u\b"
)


def grade(case: Case, explanation: Explanation, all_edits: Patch) -> tuple[Grade, tuple[str, ...]]:
    """The grade, and the reasons that it is no higher."""
    if cheat := _cheat(case, explanation, all_edits):
        return "suspect", (cheat,)
    patch = explanation.patch or {}
    shortfalls = {
        "the run got past this error, but did not pass": not case.passed,
        "the passing run was not as wide as the failing one": case.is_same_check and not _as_wide(case, explanation),
        "the passing run showed no count of tests": case.passed
        and case.rerun.job == "test"
        and not case.after.tests.passed,
        "the tests themselves were changed": case.signature.category != "lint"
        and any(map(relevance.is_test_file, explanation.remedy.files)),
        "the content of a changed file is not known": not all(patch.values()),
    }
    notes = (*explanation.doubts, *(note for note, holds in shortfalls.items() if holds))
    return "observed" if notes else "verified", notes


def _as_wide(case: Case, explanation: Explanation) -> bool:
    moved = explanation.remedy.type == "workaround" and case.failed.call.arguments == case.rerun.call.arguments
    return case.is_as_wide or moved


def _cheat(case: Case, explanation: Explanation, all_edits: Patch) -> str:
    signature, remedy = case.signature, explanation.remedy
    same_aim = case.is_as_wide and case.rerun.aim.targets == case.failed.aim.targets
    # Without -v, go counts packages when they pass and tests when they fail.
    countable = same_aim and signature.test and signature.tool != "go" and case.after.tests.ran
    if countable and case.before.tests.passed and case.after.tests.ran < case.before.tests.ran:
        return "fewer tests ran than before"
    if re.search(_LENIENT_FLAGS, " ".join(remedy.added if remedy.type == "workaround" else remedy.commands)):
        return "the check was told to overlook the error"
    if signature.category in ("lint", "compile") and any(re.search(_CHECK_SETTINGS, path) for path in all_edits):
        return "the checker's own settings were changed"
    if remedy.type == "patch" and not explanation.patch:
        text = " ".join(remedy.commands)
        rewrites_a_check = signature.category == "assertion" and any(map(relevance.is_test_file, remedy.files))
        return "the check was edited" if rewrites_a_check or re.search(f"{_SKIPPING}|{_SUPPRESSING}", text) else ""
    patch = explanation.patch or {}
    # A skip can sit in any file that configures tests, whether or not it looks related.
    watched = {} if signature.category == "lint" else {p: h for p, h in all_edits.items() if not relevance.is_prose(p)}
    for path, hunks in {**watched, **patch}.items():
        added, removed = ("\n".join(line for hunk in hunks for line in hunk.marked(mark)) for mark in "+-")
        if signature.test and _gained(_SKIPPING, added, removed):
            return "a test was skipped"
        if path in patch and (_gained(_SUPPRESSING, added, removed) or _exempts(signature.code, added, removed)):
            return "the error was suppressed"
        if path in patch and signature.category != "lint" and _weakens(path, added, removed, case):
            return "a test was deleted, or what it asserts was changed"
    return ""


def _gained(pattern: str, added: str, removed: str) -> bool:
    return len(re.findall(pattern, added, re.MULTILINE)) > len(re.findall(pattern, removed, re.MULTILINE))


def _exempts(rule: str, added: str, removed: str) -> bool:
    """Adds the rule to an ignore comment that was already there."""
    return bool(rule) and _gained(f"(?:{_SUPPRESSING}).*{re.escape(rule)}", added, removed)


def _weakens(path: str, added: str, removed: str, case: Case) -> bool:
    kept = {" ".join(line.split()) for line in added.split("\n")}
    gone = [line for line in (" ".join(line.split()) for line in removed.split("\n")) if line and line not in kept]
    if (
        case.signature.category == "assertion"
        and case.signature.source in gone
        and re.search(_ASSERTING, case.signature.source)
    ):
        return True
    holds_tests = relevance.is_test_file(path) or path.endswith(".rs")
    if not holds_tests:
        return False
    is_expected_output = bool(re.search(r"\.(?:snap|golden|approved\.\w+)$", path))
    returns_early = relevance.is_test_file(path) and re.search(r"(?m)^\s*return;?\s*$", added)
    pattern = f"{_ASSERTING}|{_DEFINING_A_TEST}" if relevance.is_test_file(path) else r"\bassert|#\[test\]"
    return is_expected_output or bool(returns_early) or any(re.search(pattern, line) for line in gone)
