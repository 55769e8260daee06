"""Finds the rules' cues in a text, which is many times cheaper than running their patterns over it."""

from collections.abc import Iterable
from typing import Any

from hardwon.privacy.rules import RULES

_ALL = tuple({cue for rule in RULES for cue in rule.cues})
_WORTH_AN_AUTOMATON = 2_000_000  # characters, which is more than a hook sees
_FOLDING = bytes.maketrans(b"123456789", b"0" * 9)


class _Finder:
    """Looks for each cue in turn, until so much text has come that it pays to load RE2 and look for all at once."""

    def __init__(self) -> None:
        self._scanned = 0
        self._automaton: Any = None

    def cues_in(self, folded: str) -> set[str]:
        self._scanned += len(folded)
        if self._scanned > _WORTH_AN_AUTOMATON:
            self._automaton = self._automaton or _automaton()
            # A failure cannot be told from no match, so the last pattern matches any text.
            if found := self._automaton.Match(folded.encode("latin-1")):
                return {_ALL[number] for number in found if number < len(_ALL)}
        return {cue for cue in _ALL if cue in folded}


def _automaton() -> Any:
    import re2

    options = re2.Options()
    options.encoding, options.log_errors = re2.Options.Encoding.LATIN1, False
    patterns = re2.Set.SearchSet(options)
    for cue in (*_ALL, ""):
        patterns.Add(re2.escape(cue.encode()))
    patterns.Compile()
    return patterns


_finder = _Finder()


class Cues:
    """The redaction rules' cues that one text holds."""

    def __init__(self, text: str) -> None:
        # As bytes, since translating a string that is not ASCII is slow. Only its lines need keep their places.
        self._folded = folded = text.encode().lower().translate(_FOLDING).decode("latin-1")
        self.present = _finder.cues_in(folded)

    def lines_holding(self, cues: Iterable[str]) -> set[int]:
        """Return the numbers, from 0, of the lines that hold any of these cues."""
        numbers, folded = set(), self._folded
        for cue in self.present.intersection(cues):
            number, line_end = 0, 0
            while line_end >= 0 and (at := folded.find(cue, line_end)) >= 0:
                number += folded.count("\n", line_end, at)
                numbers.add(number)
                line_end = folded.find("\n", at)
        return numbers
