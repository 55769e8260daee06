"""Measures redaction: the shapes that it catches, its cost on hostile text, and what it masks in real output.

Usage: python benchmarks/redaction.py [../shared/data/field/*.json]
"""

import re
import sys
import time
from collections import Counter
from pathlib import Path

from hardwon.privacy.redactor import Redactor

TOP = Path(__file__).parents[1]
sys.path += [str(TOP / "tests"), str(TOP.parent / "shared/accept")]

from privacy.shapes import SHAPES, stored  # noqa: E402

PERSONAL = {"email", "phone", "card", "aadhaar", "pan"}
MOST_MASKS = 60  # in the field sample. Read the new ones before raising this.
MOST_GROWTH = 8.0  # in time, for four times the text
SESSIONS, COMMANDS = 12, 600  # of each repository


def caught() -> bool:
    """Print the share of each part of the corpus that is caught."""
    for label, is_aside in (("worked on", False), ("kept aside", True)):
        shapes = [shape for shape in SHAPES if shape.is_kept_aside == is_aside]
        missed = [shape.name for shape in shapes if not shape.is_caught()]
        print(f"{label}: {len(shapes) - len(missed)} of {len(shapes)} shapes caught", *missed, sep="\n  ")
    return len(missed) <= 0.03 * len(shapes)


def seconds(text: str) -> float:
    started = time.process_time()
    Redactor().redact(text)
    return time.process_time() - started


def is_linear() -> bool:
    """Repeat each shape, whole and cut off before its secret, and print the worst growth and the slowest text."""
    texts = [f"{shape.command}\n{shape.output}\n" for shape in SHAPES]
    units = {part for text in texts for part in (text.replace("§", "Quokka42"), text.partition("§")[0][-30:])}
    rows = []
    for unit in units:
        short, long = (seconds(unit * (size // len(unit))) for size in (25_000, 100_000))
        rows.append((long / max(short, 0.02), long, unit))
    (growth, _, unit), slowest = max(rows), max(rows, key=lambda row: row[1])
    print(f"worst growth {growth:.1f}x, for {unit!r}; slowest 100 kB {slowest[1]:.2f} s, for {slowest[2]!r}")
    return growth <= MOST_GROWTH


def masks_in_the_field(files: list[str]) -> bool:
    """Print how many masks a sample of real commands and their output is given, leaving out personal data."""
    from corpus import History, steps_of

    masks, commands = Counter(), 0
    for history in map(History, files):
        count = len(history.spec["sessions"])
        steps = (step for at in range(0, count, max(count // SESSIONS, 1)) for step in steps_of(history.raw(at)))
        for step in list({step.id: step for step in steps if step.kind == "command"}.values())[:COMMANDS]:
            event, commands = stored(command=step.text, output=step.output, exit_code=step.code), commands + 1
            masks.update(re.findall(r"\[REDACTED:([\w-]+)\]", event.command + event.output))
    secrets = {name: count for name, count in masks.most_common() if name not in PERSONAL}
    print(f"{sum(secrets.values())} masks in {commands:,} real commands (limit {MOST_MASKS}): {secrets}")
    return sum(secrets.values()) <= MOST_MASKS


if __name__ == "__main__":
    sys.exit(not all([masks_in_the_field(sys.argv[1:])] if sys.argv[1:] else [caught(), is_linear()]))
