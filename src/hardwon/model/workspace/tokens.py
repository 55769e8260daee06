"""Reduces source code in any language to the tokens that a formatter leaves alone, and to runs of them."""

import re
from collections.abc import Iterable, Sequence

# Two slashes between operands are Python's division, unless prose follows them.
_COMMENT = r"(?:^|\s)(?:#(?:\s|$)|/\*|--\s|<!--|// ?\w+ (?!if|for)\w).*|(?:^|[;{},])[ \t]*//.*|^\s*\*(?:[\s/].*|$)"
# Formatters add and drop quotes, separators, brackets around an expression and line continuations.
_TOKEN = r"""\w+|[^\w\s'"`,;(){}\\]"""
_RUN = 3


def tokens_of(lines: Iterable[str]) -> list[str]:
    """Return the words and operators of some lines of code, without comments."""
    return re.findall(_TOKEN, re.sub(f"(?m){_COMMENT}", "", "\n".join(lines)))


def shingles_of(tokens: Sequence[str]) -> list[str]:
    """Return every run of three tokens. They tell where a word stands, however the lines are broken."""
    return [" ".join(tokens[at : at + _RUN]) for at in range(max(len(tokens) - _RUN + 1, bool(tokens)))]
