"""Gradle, with Kotlin's compiler. javac's errors are read with gcc's."""

import re
from collections.abc import Sequence
from itertools import takewhile

from hardwon.model.readings import Tally
from hardwon.runs.readers import Findings
from hardwon.runs.readers.maven import sign_jvm_test
from hardwon.runs.readers.scanning import blocks, count, first, last, matches
from hardwon.runs.signing import sign


def read(lines: Sequence[str]) -> Findings:
    signatures = [
        sign_jvm_test("gradle", f"{heading[1]}.{heading[2].removesuffix('()')}", body)
        for heading, body in blocks(r"([\w.$]+) > (.+) FAILED$", lines)
    ]
    rows = matches(r"e: (?:file://)?(\S+\.kts?):(\d{1,9}):\d+ (.+)", lines)
    signatures += [sign("gradle", "compile", row[3], file=row[1], line=row[2]) for _, row in rows]
    for _, body in blocks(r"\* What went wrong:", lines):
        said = [line.lstrip("> ") for line in takewhile(str.strip, body)]
        reason = next((line for line in said if not line.startswith("Execution failed")), "")
        if reason and not re.match(r"There were failing tests|Compilation (?:failed|error)", reason):
            signatures.append(sign("gradle", "other", reason))
    tests = Tally()
    if summary := last(r"\d+ tests? completed.*", lines):
        failed, skipped = count(summary[0], "failed"), count(summary[0], "skipped")
        tests = Tally(max(count(summary[0], "tests?") - failed - skipped, 0), failed, skipped)
    passed = bool(first("BUILD SUCCESSFUL", lines))
    return Findings("gradle", signatures, tests, passed, failed=bool(first("BUILD FAILED", lines)))
