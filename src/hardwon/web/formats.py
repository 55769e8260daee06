"""How values are cut up for the templates. None of these makes markup."""

import re
from urllib.parse import quote

_TONES = {
    "good": "better verified passed active done approved applies",
    "warn": "observed flaky known pending waiting unknown stale unmerged",
    "bad": "worse suspect failed quarantined rejected denied in_doubt reverted destructive production",
    "info": "pinned running",
}
_LINE_KINDS = (("+++ ", "file"), ("--- ", "file"), ("@@", "hunk"), ("+", "added"), ("-", "removed"))


def tone_of(word: str) -> str:
    return next((tone for tone, words in _TONES.items() if word in words.split()), "plain")


def code_spans(text: str) -> list[tuple[str, bool]]:
    """Each part, and whether it stood between backticks."""
    return [(part, bool(at % 2)) for at, part in enumerate(re.split(r"`([^`\n]{1,2000})`", text))]


def diff_lines(diff: str) -> list[tuple[str, str]]:
    return [
        (line, next((kind for start, kind in _LINE_KINDS if line.startswith(start)), "same"))
        for line in diff.rstrip("\n").split("\n")
    ]


def verbatim(text: str) -> str:
    """For a hidden field that must come back exactly: a browser changes line ends, and we spell out what is unseen."""
    return quote(text, safe="", errors="surrogatepass")
