"""rustc, clippy, rustfmt and `cargo test`."""

import re
from collections.abc import Iterator, Sequence

from hardwon.model.readings import Signature
from hardwon.runs.readers import Findings
from hardwon.runs.readers.scanning import blocks, first, first_text, matches, tally, total
from hardwon.runs.signing import sign, sign_format, sign_rule

_PANIC = r"thread '[^']*'(?: \(\d+\))? panicked at (?:'(.*)', )?(\S+?):(\d{1,9}):\d+"


def read(lines: Sequence[str]) -> Findings:
    signatures = [*_diagnostics(lines), *_failed_tests(lines)]
    signatures += [sign_format("rustfmt", row[1]) for _, row in matches(r"Diff in (\S+\.rs)", lines)]
    tests = total([tally(row[1]) for _, row in matches(r"test result: \w+\. (.*)", lines)])
    failed = tests.failed > 0 or bool(first(r"error: (?:could not compile|test failed)", lines))
    finished = first(r" +Finished .*target", lines) and not first(r" +Running ", lines)
    return Findings("cargo", signatures, tests, passed=bool(tests.passed or finished) and not failed, failed=failed)


def _diagnostics(lines: Sequence[str]) -> Iterator[Signature]:
    for heading, body in blocks(r"(error|warning)(?:\[(E\d+)\])?: (.+)", lines):
        if heading[1] == "error" and (place := first(r" *--> (\S+\.rs):(\d{1,9})", body[:2])):
            shown = first(rf" *{place[2]} \|(.*)", body)
            source = shown[1] if shown else ""
            if lint := re.search(r"rust-clippy/\S*#(\w+)|`-D ([\w:-]+)` implied", "\n".join(body)):
                rule = (lint[1] or lint[2]).removeprefix("clippy::").replace("-", "_")
                yield sign_rule("cargo", rule, heading[3], file=place[1], line=place[2], source=source)
            else:
                yield sign(
                    "cargo", "compile", heading[3], code=heading[2] or "", file=place[1], line=place[2], source=source
                )


def _failed_tests(lines: Sequence[str]) -> Iterator[Signature]:
    for heading, body in blocks(r"---- (\S+) stdout ----|failures:$", lines):
        for at, panic in list(matches(_PANIC, body))[:1] if heading[1] else []:
            compared = [row[1] for _, row in matches(r" +((?:left|right): .*)", body[at : at + 5])]
            message = " ".join([panic[1] or first_text(body[at + 1 :]), *compared])
            category = "assertion" if message.startswith("assertion") else "exception"
            yield sign("cargo", category, message, test=heading[1], file=panic[2], line=panic[3])  # type: ignore[arg-type]
