"""Parses just enough Markdown to quote a plan or a closing message."""

import re
from typing import NamedTuple

_ITEM = r"(?:[-*+]|\d{1,3}[.)]) +"
_PLEASANTRY = (
    r"(?i)^(?:(?:all )?done|looks good|perfect|great|excellent|good (?:catch|point|call)"
    r"|you're (?:\w+ )?right|i(?: have|'ve) (?:completed|finished) the task)\W*$"
)
_ASIDE = (
    r"(?i)^(?:here(?:'s| is| are)|let me|would you|want me|i'll|i will|i(?:'m| am) (?:now )?ready|now (?:let|i))\b"
    r"|\?$"
)


class Passage(NamedTuple):
    """A paragraph or a list item, on one line and without emphasis."""

    headings: tuple[str, ...]  # outermost first
    text: str
    is_item: bool
    is_nested: bool


def passages_in(markdown: str) -> list[Passage]:
    """Return the paragraphs and list items of a text. Code blocks, tables and quotations are left out."""
    found: list[Passage] = []
    headings: dict[int, str] = {}
    in_code = goes_on = False
    for line in markdown.split("\n"):
        text = re.sub(r"\*\*(?=\S)(.{1,300}?)\*\*", r"\1", line[:2000].strip())
        if text.startswith(("```", "~~~")):
            in_code, goes_on = not in_code, False
        elif in_code or not re.search(r"\w", text) or text.startswith(("|", ">", "<")):
            goes_on = False
        elif heading := re.match(r"(#{1,6}) +(.*)", text):
            headings = {level: name for level, name in headings.items() if level < len(heading[1])}
            headings[len(heading[1])], goes_on = heading[2], False
        elif goes_on and not re.match(rf"{_ITEM}|\*\*", line.strip()):
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {text}")
        else:
            item = re.match(_ITEM, text)
            text = text[item.end() :] if item else text
            found.append(Passage(tuple(headings.values()), text, bool(item), line[:1].isspace()))
            goes_on = True
    return found


def sentences_in(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +(?=[A-Z`])", text)


def is_chatter(sentence: str) -> bool:
    """Return whether a sentence of an agent's is a pleasantry, a lead-in or a question, and so tells nothing."""
    return bool(re.search(_PLEASANTRY, sentence) or re.search(_ASIDE, sentence))


def title_of(plan: str) -> str:
    """Return a plan's first top-level or second-level heading, without a label such as "Plan:"."""
    heading = re.search(r"(?m)^#{1,2} +(.+)", plan)
    return (
        re.sub(r"(?i)^(?:\w+ )?plan\b *[-:—] *|(?: implementation)? plan$", "", heading[1].strip()) if heading else ""
    )
