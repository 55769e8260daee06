"""Cuts a Markdown document into sections and blocks. Text stays as it was written, so nothing hidden is decoded."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

LONGEST_TEXT, _OPENING = 1200, 4000
_FRONT_MATTER = r"\A\s*+---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)"


class Block(NamedTuple):
    """A top-level block of Markdown, or one item of a top-level list, as it was written."""

    type: str  # paragraph, list_item, table, fence, blockquote…
    text: str


class Section(NamedTuple):
    """The blocks between one heading and the next."""

    headings: tuple[str, ...]  # from the outermost to its own; none before the first heading
    blocks: list[Block]

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""


class DocumentOutline(NamedTuple):
    """A document's front matter and its sections, in order."""

    fields: dict[str, str]  # of the front matter
    sections: list[Section]
    opening: str  # as it was written, HTML included, up to the third heading

    @property
    def title(self) -> str:
        return self.fields.get("title") or next((section.heading for section in self.sections if section.heading), "")

    def under(self, pattern: str) -> list[Section]:
        """Return the sections whose heading matches the pattern, and those inside them."""
        return [
            section for section in self.sections if any(re.fullmatch(pattern, name, re.I) for name in section.headings)
        ]


def outline_of(text: str) -> DocumentOutline:
    """Parse a Markdown document into its outline, leaving out HTML blocks and horizontal rules."""
    text = text.replace("\xa0", " ")  # pasted from a page, it would keep `#` from making a heading
    front = re.match(_FRONT_MATTER, text, re.S)
    body = text[front.end() if front else 0 :]
    lines = body.split("\n")
    sections = [Section((), [])]
    headings: dict[str, str] = {}
    for node in SyntaxTreeNode(MarkdownIt().enable("table").disable("inline").parse(body)).children:
        if node.type == "heading":
            headings = {tag: name for tag, name in headings.items() if tag < node.tag}
            headings[node.tag] = plain(node.children[0].content)
            sections.append(Section(tuple(headings.values()), []))
        elif node.type not in ("html_block", "hr"):
            for part in node.children if node.type.endswith("_list") else [node]:
                first, end = part.map or (0, 0)
                sections[-1].blocks.append(Block(part.type, "\n".join(lines[first:end]).rstrip()))
    opening = "\n".join(re.split(r"(?m)^(?=#{1,6} )", re.sub(r"(?ms)^```.*?^```", "", body[:_OPENING]))[:3])
    return DocumentOutline(_fields(front[1]) if front else {}, sections, opening)


def plain(text: str) -> str:
    """Return the text on one line, without a list's marker, emphasis, pictures or the addresses of links."""
    text = re.sub(r"!\[[^\[\]]*\]\([^()]*\)|^\s*(?:[-*+>]|\d+[.)](?= .*\n))\s+", "", text)
    return " ".join(re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text).replace("**", "").split())


def rows_of(table: Block) -> list[list[str]]:
    """Return the cells of each row of a table, leaving out its header."""
    return [[cell.strip() for cell in line.strip().strip("|").split("|")] for line in table.text.split("\n")[2:]]


def passages(blocks: Sequence[Block], limit: int = LONGEST_TEXT) -> Iterator[str]:
    """Yield the blocks, joined into texts of at most `limit` characters.

    One that is too long is split between lines.
    """
    text, previous = "", ""
    for block in blocks:
        gap, previous = "\n" if block.type == previous == "list_item" else "\n\n", block.type
        for piece in [block.text] if len(block.text) <= limit else block.text.split("\n"):
            if text and len(text) + len(gap) + len(piece) > limit:
                yield text
                text = ""
            text, gap = (text + gap if text else "") + cut(piece, limit), "\n"
    if text:
        yield text


def cut(text: str, limit: int = LONGEST_TEXT) -> str:
    """Shorten a text to `limit` characters, keeping its lines and ending between words."""
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    return head[: max(head.rfind(" "), head.rfind("\n"), limit // 2)].rstrip() + "…"


def _fields(front_matter: str) -> dict[str, str]:
    """Return the top-level values as text. Rule files often hold globs that no YAML parser accepts."""
    entries = re.findall(r"(?m)^([\w-]+):(.*(?:\n[ \t-].*)*)", front_matter)
    return {
        name.lower(): ", ".join(filter(None, (line.strip(" \t-\"'[]") for line in value.split("\n"))))
        for name, value in entries
    }
