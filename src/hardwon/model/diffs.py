"""Unified diffs: making, parsing and writing them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

CONTEXT_LINES = 2


class Hunk(NamedTuple):
    start: int  # the first line in the old file, or 0 if not known
    lines: tuple[str, ...]  # each begins with a space, a plus or a minus

    def marked(self, marks: str) -> list[str]:
        return [line[1:] for line in self.lines if line[0] in marks]

    @property
    def before(self) -> list[str]:
        return self.marked(" -")

    @property
    def after(self) -> list[str]:
        return self.marked(" +")

    @property
    def added(self) -> list[str]:
        return self.marked("+")

    @property
    def removed(self) -> list[str]:
        return self.marked("-")


Patch = dict[str, list[Hunk]]


def compare(before: Sequence[str], after: Sequence[str], start: int = 1) -> list[Hunk]:
    import difflib

    lines = list(difflib.unified_diff(before, after, lineterm="", n=CONTEXT_LINES))[2:]
    return [Hunk(hunk.start + start - 1 if start else 0, hunk.lines) for hunk in parse_hunks("\n".join(lines))]


def diff_texts(before: str, after: str, start: int = 1) -> str:
    return write_hunks(compare(before.splitlines(), after.splitlines(), start))


def parse_hunks(diff: str) -> list[Hunk]:
    """Reads one file's hunks. It ignores the counts in their headers, which redaction can make wrong."""
    found: list[tuple[int, list[str]]] = []
    for line in diff.split("\n"):
        if line.startswith("@@"):
            start = re.match(r"@@ -(\d{1,9})", line)
            found.append((int(start[1]) if start else 0, []))
        elif found and line.startswith((" ", "+", "-")):
            found[-1][1].append(line)
    return [Hunk(start, tuple(lines)) for start, lines in found if lines]


def write_hunks(hunks: Iterable[Hunk]) -> str:
    lines, shift = [], 0
    for hunk in hunks:
        old, new = len(hunk.before), len(hunk.after)
        lines += [f"@@ -{hunk.start},{old} +{max(hunk.start + shift, 1)},{new} @@" if hunk.start else "@@", *hunk.lines]
        shift += new - old
    return "\n".join(lines)


def write_patch(patch: Patch) -> str:
    return "".join(f"--- a/{path}\n+++ b/{path}\n{write_hunks(hunks)}\n" for path, hunks in patch.items() if hunks)


def parse_patch(text: str) -> Patch:
    parts = re.split(r"(?m)^--- a/(.*)\n\+\+\+ b/\1\n", text)
    return {path: parse_hunks(body) for path, body in zip(parts[1::2], parts[2::2], strict=True)}


def find_block(lines: Sequence[str], block: Sequence[str]) -> int:
    """Where `block` begins in `lines`, or -1."""
    size, wanted = len(block), list(block)
    starts = (at for at in range(len(lines) - size + 1) if block and lines[at] == block[0])
    return next((at for at in starts if list(lines[at : at + size]) == wanted), -1)
