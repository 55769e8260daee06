"""Removes what task runners and CI systems put before each line of the tool that they run."""

import re

MAX_LINE = 1000
_STAMP = r"(?m)^(?:[^\t\n]{1,80}\t[^\t\n]{1,80}\t)?\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?(?:##\[error\])?"
_LABEL = re.compile(
    r"\[(?!(?:ERROR|INFO|WARN|WARNING|DEBUG|warn|error)\])[\w:@/.-]{1,60}\](?: |$)"  # mise, concurrently
    r"|[\w@/.-]{1,60}:[a-z][\w:-]{0,30}:(?: |$)"  # turbo
    r"|[\w@/.-]{1,60} (?:test|lint|build|typecheck|check)[\w:-]{0,30}:(?: |$)"  # pnpm, bun
    r"|#\d+ \d+\.\d+ "  # docker build
    r"|[\w-]{1,60}[-_]\d +\| "  # docker compose
)


def strip_prefixes(output: str) -> str:
    if "Z " in output:
        output = re.sub(_STAMP, "", output)
    lines = [line[:MAX_LINE].rstrip() for line in output.split("\n")]
    labels = [label[0] if (label := _LABEL.match(line)) else "" for line in lines]
    # One that never has text after it is the tool's own line, such as mypy's wrapped `[return-value]`.
    in_use = {label.rstrip() for label in labels if label.endswith(" ")}
    return "\n".join(
        line[len(label) :] if label.rstrip() in in_use else line for line, label in zip(lines, labels, strict=True)
    )
