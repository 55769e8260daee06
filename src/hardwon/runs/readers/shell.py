"""The shell, and launchers that could not start their program."""

import re
from collections.abc import Sequence

from hardwon.runs.readers import Findings
from hardwon.runs.readers.scanning import matches
from hardwon.runs.signing import sign

_COMPLAINT = (
    r"(?:\S*\b(?:(?:ba|z|da)?sh|env|make(?:\[\d+\])?|xargs|python[\d.]*)|\(eval\))(?::cd)?(?::\d+)?: "
    r"(?:(?:line )?\d+: |eval: )*"
    r"(.*(?:not found|[Nn]o such file|[Pp]ermission denied|No module named|no matches found).*)"
    r"|'\S+' is not recognized as .+|[^\s:]+: command not found"
)


def read(lines: Sequence[str]) -> Findings:
    signatures = []
    for _, row in matches(_COMPLAINT, lines):
        signature = sign(
            "shell", "other", row[0] if row[0].startswith(("make", "env", "/usr/bin/env")) else row[1] or row[0]
        )
        # A mistyped path or glob says nothing about the repository.
        mistyped = not signature.subject or "can't open file" in row[0] or bool(re.search(r"\bcd:", row[0]))
        signatures.append(signature._replace(vague=mistyped))
    return Findings("shell", signatures)
