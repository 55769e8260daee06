"""Node's own test runner, and Mocha."""

import re
from collections.abc import Sequence

from hardwon.model.readings import Signature, Tally
from hardwon.runs.readers import Findings
from hardwon.runs.readers.node import sign_report
from hardwon.runs.readers.scanning import blocks, first, matches, tally

_ERROR = r"\s+(\w*Error\b.*)"


def read(lines: Sequence[str]) -> Findings:
    if counts := {row[1]: int(row[2]) for _, row in matches(r"[#ℹ] (pass|fail|skipped) (\d{1,9})$", lines)}:
        tool, signatures = "node", _node_failures(lines)
        tests = Tally(counts.get("pass", 0), counts.get("fail", 0), counts.get("skipped", 0))
    else:
        summary = list(matches(r" +\d+ (?:passing \(|failing$|pending$)", lines))
        tool, signatures = "mocha", _mocha_failures(lines[summary[-1][0] :] if summary else [])
        tests = tally(" ".join(row[0] for _, row in summary))
    return Findings(tool, signatures, tests, passed=tests.passed > 0 and not tests.failed, failed=tests.failed > 0)


def _node_failures(lines: Sequence[str]) -> list[Signature]:
    found = []
    for heading, body in blocks(r" *(?:(not )?ok \d+ - (.+)|✖ (.+) \([\d.]+ms\))$", lines):
        text = "\n".join(body)
        if heading[3] and (error := first(_ERROR, body)):
            found.append(sign_report("node", error[1], body, heading[3]))
        elif (
            heading[1]
            and "subtestsFailed" not in text
            and (said := re.search(r"error: (?:\|-\n)?(.*?)\n *code:", text, re.S))
        ):
            found.append(sign_report("node", said[1].strip(" '"), body, heading[2]))
    return found


def _mocha_failures(lines: Sequence[str]) -> list[Signature]:
    found = []
    for heading, body in blocks(r"  \d+\) (.+)", lines):
        for at, error in list(matches(_ERROR, body))[:1]:
            test = " ".join(" ".join([heading[1], *body[:at]]).split()).rstrip(":")
            found.append(sign_report("mocha", error[1], body, test))
    return found
