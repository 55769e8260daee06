"""mypy."""

from collections.abc import Sequence

from hardwon.runs.readers import Findings
from hardwon.runs.readers.scanning import first, matches
from hardwon.runs.signing import sign


def read(lines: Sequence[str]) -> Findings:
    rows = matches(r"(\S+\.pyi?):(\d{1,9})(?::\d+)?: error: (.+?)(?: +\[([a-z-]+)\])?$", lines)
    signatures = [sign("mypy", "compile", row[3], code=row[4] or "", file=row[1], line=row[2]) for _, row in rows]
    failed = bool(first(r"Found \d+ errors? in \d+ files? \(", lines))
    return Findings("mypy", signatures, passed=bool(first("Success: no issues found", lines)), failed=failed)
