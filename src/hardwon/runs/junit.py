"""JUnit XML reports, read into the same shape as a run's output."""

import re
from collections.abc import Callable
from xml.etree import ElementTree

from junitparser import Error, Failure, Skipped, TestCase

from hardwon.model.errors import BadInput
from hardwon.model.readings import Reading, Tally
from hardwon.runs.reading import MAX_SIGNATURES
from hardwon.runs.signing import category_of, sign


def is_junit(text: str) -> bool:
    start = text.lstrip()[:4000]
    return start.startswith("<") and bool(re.search(r"<testsuites?[\s>/]", start))


def read_junit(text: str, redact: Callable[[str], str]) -> tuple[Reading, str]:
    """The reading, and the failures' own text."""
    try:
        root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", text))
    except ElementTree.ParseError as error:
        raise BadInput(
            f"The JUnit report is not well-formed: {error}.", "Check that it was written in full."
        ) from error
    passed = skipped = 0
    signatures, reports = [], []
    for case in map(TestCase.fromelem, root.iter("testcase")):
        if problem := next((each for each in case.result if isinstance(each, Failure | Error)), None):
            report = redact("\n".join(filter(None, [problem.message, problem.text])).strip())
            message, name = report.partition("\n")[0], redact(".".join(filter(None, [case.classname, case.name])))
            signatures.append(sign("junit", category_of(message), message, test=name))
            reports.append(f"FAILED {name}\n{report}")
        elif any(isinstance(each, Skipped) for each in case.result):
            skipped += 1
        else:
            passed += 1
    tests = Tally(passed, len(signatures), skipped)
    reading = Reading(
        "failed" if signatures else "passed" if passed else "unknown", tuple(signatures[:MAX_SIGNATURES]), tests
    )
    return reading, "\n".join(reports)
