"""The real runs in outputs/."""

import re
from pathlib import Path
from typing import NamedTuple

from hardwon.runs.reading import read_run

OUTPUTS = Path(__file__).parent / "outputs"
NAMES = sorted(f"{path.parent.name}/{path.stem}" for path in OUTPUTS.glob("*/*.txt"))


class Run(NamedTuple):
    command: str
    output: str
    exit_code: int

    def read(self):
        return read_run(*self)

    def through(self, program, count):
        """As if piped to `head` or `tail`, which hides the exit code."""
        lines = self.output.splitlines(keepends=True)
        kept = lines[:count] if program == "head" else lines[-count:]
        return Run(f"{self.command} 2>&1 | {program} -{count}", "".join(kept), 0)


def recorded(name):
    text = (OUTPUTS / f"{name}.txt").read_text(encoding="utf-8")
    command, output, code = re.fullmatch(r"\$ ([^\n]*)\n(.*)\[exit (\d+)\]\n", text, re.S).groups()
    return Run(command, output, int(code))


def keys(reading):
    """The signatures that a fix could be pushed on."""
    return [signature.exact for signature in reading.signatures if not signature.vague]
