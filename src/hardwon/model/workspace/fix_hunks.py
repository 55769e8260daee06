"""Tells whether an edit undoes a hunk of a fix. Both are compared as runs of tokens, so layout makes no difference."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from hardwon.model.record import Record
from hardwon.model.workspace.diffs import Hunk
from hardwon.model.workspace.tokens import shingles_of, tokens_of

Digest = Callable[[str], str]

_GONE, _WORDS_GONE = 0.75, 0.8
_REWRITE_FACTOR, _REWRITE_SLACK = 3, 20  # an edit that is larger than this is rewriting what lies around a fix
_OWN_CALL = r"\b\w*(?:[a-z][A-Z]|\w_)\w+(?=\()|(?<=<)[A-Z]\w+"  # a name of several words, unlike most that are built in
_TELLING = 8  # runs; fewer turn up in unrelated files


class TokenChange(Record):
    """What a change put in and took out, as digests of runs of tokens and of single words."""

    put_in: frozenset[str]
    taken_out: frozenset[str]
    words_in: frozenset[str]  # without numbers, which are changed for many reasons
    words_out: frozenset[str]

    @property
    def size(self) -> int:
        return len(self.put_in) + len(self.taken_out)

    @property
    def is_telling(self) -> bool:
        """Whether it is long enough to be known again in another file."""
        return len(self.put_in) >= _TELLING


def token_change(hunks: Iterable[Hunk], digest: Digest) -> TokenChange:
    """Return the net change of some hunks. Runs that only moved from one to another are no part of it."""
    runs: Counter[str] = Counter()
    words_in, words_out = set[str](), set[str]()
    for hunk in hunks:
        before, after = tokens_of(hunk.before), tokens_of(hunk.after)
        runs.update(shingles_of(after))
        runs.subtract(shingles_of(before))
        old, new = (
            Counter(word for word in side if word != "." and not word[-1].isdigit()) for side in (before, after)
        )
        words_in.update(new - old)
        words_out.update(old - new)
    return TokenChange(*(frozenset(map(digest, side)) for side in (+runs, -runs, words_in, words_out)))


def reverses(edit: TokenChange, fix: TokenChange) -> bool:
    """Return whether an edit puts back the code that a fix replaced."""
    # A few runs can match by chance, where like lines follow one another, so the words must match too.
    pairs = ((fix.put_in, edit.taken_out), (fix.words_in, edit.words_out), (fix.words_out, edit.words_in))
    return _share(fix.taken_out, edit.put_in) >= _GONE and all(_share(*pair) >= _GONE for pair in pairs if pair[0])


def takes_out(edit: TokenChange, fix: TokenChange) -> bool:
    """Return whether an edit drops a fix's lines: in a small change, or one that brings back the words it replaced."""
    is_gone = _share(fix.put_in, edit.taken_out) >= _GONE and _share(fix.words_in, edit.words_out) >= _WORDS_GONE
    is_small = max(len(edit.put_in), len(edit.taken_out)) <= _REWRITE_FACTOR * len(fix.put_in) + _REWRITE_SLACK
    return is_gone and (is_small or _share(fix.words_out, edit.words_in) >= _WORDS_GONE)


def delegates(hunks: Iterable[Hunk]) -> bool:
    """Return whether some hunks call a function or a component that they did not, which may now do the fix's work."""
    return any(
        not {name for line in hunk.added for name in re.findall(_OWN_CALL, line)}.issubset(tokens_of(hunk.before))
        for hunk in hunks
    )


def brings(change: TokenChange, fix: TokenChange) -> bool:
    """Return whether a change, such as a commit, puts a fix's lines in."""
    return _share(fix.put_in, change.put_in) >= _GONE


def is_held_by(text: str, fix: TokenChange, digest: Digest) -> bool:
    """Return whether a file's text has the lines that a fix put in."""
    return _share(fix.put_in, map(digest, set(shingles_of(tokens_of([text]))))) >= _GONE


def _share(part: frozenset[str], found: Iterable[str]) -> float:
    return len(part.intersection(found)) / len(part) if part else 0.0
