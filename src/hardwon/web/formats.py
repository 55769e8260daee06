"""Splits, classifies and formats values for the templates. Only `markdown` makes markup."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from hardwon.privacy.screening import revealed
from hardwon.privacy.text import readable

_TONES = {
    "good": "better verified passed active done approved applies",
    "warn": "observed flaky known pending waiting unknown stale unmerged",
    "bad": "worse suspect failed quarantined rejected denied in_doubt reverted destructive production",
    "info": "pinned running",
}
_LINE_KINDS = (("+++ ", "file"), ("--- ", "file"), ("@@", "hunk"), ("+", "added"), ("-", "removed"))

# An entity could spell a hidden character, and a link's definition would not be shown at all.
_MARKDOWN = MarkdownIt("js-default", {"html": False, "breaks": True}).disable(["image", "entity", "reference"])


def as_text(value: object) -> str:
    """Return a value as it is printed, with its hidden characters spelt out. Markup is left as it is."""
    return value if isinstance(value, Markup) else "" if value is None else revealed(readable(str(value)))


def markdown(text: str) -> Markup:
    """Render an agent's Markdown. HTML stays text, no image is loaded, and only a web address becomes a link."""
    blocks = _MARKDOWN.parse(as_text(text))
    for block in blocks:
        if block.type in ("heading_open", "heading_close"):  # they are no part of the page's own outline
            block.tag, block.attrs = "p", {"class": "title"} if block.nesting > 0 else {}
        elif block.type == "table_open":
            block.attrs = {"tabindex": 0}  # a wide one scrolls
        elif alignment := block.attrs.pop("style", None):  # which the content policy forbids
            block.attrs["class"] = "number" if alignment == "text-align:right" else ""
        _restrain_links(block.children or ())
    return Markup(_MARKDOWN.renderer.render(blocks, _MARKDOWN.options, {}))


def _restrain_links(tokens: Sequence[Token]) -> None:
    """Show where each link leads, and make plain text of one that leads to a file, which no page here would have."""
    tag = "a"
    for token in tokens:
        if token.type == "link_open":
            target = str(token.attrs["href"])
            token.tag = tag = "a" if target.lower().startswith(("https://", "http://")) else "span"
            token.attrs = {"title": target, **({"href": target, "rel": "noreferrer"} if tag == "a" else {})}
        elif token.type == "link_close":
            token.tag = tag
        token.content = as_text(token.content)  # the text of <https://…> has been percent-decoded


def tone_of(word: str) -> str:
    """Return the tone in which to show a status or a label: good, warn, bad, info or plain."""
    return next((tone for tone, words in _TONES.items() if word in words.split()), "plain")


def code_spans(text: str) -> list[tuple[str, bool]]:
    """Split text at its code spans. Return each part, and whether it stood between backticks."""
    return [(part, bool(at % 2)) for at, part in enumerate(re.split(r"`([^`\n]{1,2000})`", text))]


def diff_lines(diff: str) -> list[tuple[str, str]]:
    """Return each line of a diff with its kind: file, hunk, added, removed or same."""
    return [
        (line, next((kind for start, kind in _LINE_KINDS if line.startswith(start)), "same"))
        for line in diff.rstrip("\n").split("\n")
    ]


def verbatim(text: str) -> str:
    """Percent-encode text for a hidden field that must come back exactly.

    Otherwise a browser would change its line ends, and rendering would spell out its hidden characters.
    """
    return quote(text, safe="", errors="surrogatepass")
