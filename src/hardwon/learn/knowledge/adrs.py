"""Reads what an architecture decision record decided, and which others it replaces.

Nygard's form, MADR's and their kin are understood.
"""

import posixpath
import re

from hardwon.learn.knowledge.adr_status import adr_status
from hardwon.learn.knowledge.indexed import IndexedEntry
from hardwon.learn.knowledge.markdown import LONGEST_TEXT, Block, DocumentOutline, Section, cut, passages, plain
from hardwon.learn.knowledge.repo_files import RepoTree
from hardwon.model.wording import shorten

_DECISION = r"(?:\d+\.? )?(?:the )?(?:decisions?(?: outcome| made)?|outcome|resolution|chosen (?:option|solution)):?"
_CONTEXT = r"(?:\d+\.? )?(?:context|problem|background|motivation).*"
_OPTIONS = r"(?:\d+\.? )?(?:(?:considered|rejected) )?(?:alternatives|options)(?: considered)?"
_NUMBER = r"^(?:adr)?[- ]?\d+\s*[.:—–-]\s*(?=\D)"
_MOST_OPTIONS, _ROOM_FOR_A_REASON = 6, 200


def number_of(path: str) -> str:
    """Return the record's number with its folder, as each folder counts for itself. Without a number, its path."""
    folder, name = posixpath.split(path)
    found = re.match(r"(?i)(?:adr)?[-_]?0*(\d+)", name)
    return f"{folder}/{found[1]}" if found else path


def replaced_by(path: str, outline: DocumentOutline) -> list[str]:
    """Return the numbers of the records that an accepted one says it supersedes as a whole."""
    opening = [plain(block.text) for section in outline.sections[:4] for block in section.blocks]
    text = "\n".join([f"supersedes {outline.fields.get('supersedes', '')}", *opening])
    claims = re.findall(r"(?im)(?:^|[.,;] )super[sc]edes:? (?:adr)?[- ]?0*(\d+)\b(?!'s|-\d)(.{0,40})", text)
    whole = [number for number, rest in claims if not re.search(r"(?i)\bpart|\bsection|\bonly\b|§", rest)]
    return [f"{posixpath.dirname(path)}/{number}" for number in whole if adr_status(path, outline) == "accepted"]


def decision_in(path: str, outline: DocumentOutline, layout: RepoTree) -> IndexedEntry | None:
    """Return the record's decision, if it has one. Its text is the decision, then as much of the reason as fits."""
    decided = [
        block
        for section in outline.under(_DECISION)
        if not re.search(r"(?i)consequences|confirmation", section.heading)
        for block in _with_heading(section)
    ]
    if not decided:
        return None
    text = cut("\n\n".join(block.text for block in decided))
    reason = " ".join(plain(paragraph) for paragraph in _paragraphs(outline.under(_CONTEXT))[:2])
    if reason and (room := LONGEST_TEXT - len(text) - len("\n\nContext: ")) >= _ROOM_FOR_A_REASON:
        text += f"\n\nContext: {shorten(reason, min(room, 2 * _ROOM_FOR_A_REASON))}"
    title = re.sub(_NUMBER, "", outline.title, flags=re.I) or posixpath.basename(path)
    # The files that the decision itself names come first.
    files = layout.named_in("\n".join([*(block.text for block in decided), *map(_text, outline.sections)]), path)
    files = [file for file in files if posixpath.dirname(file) != posixpath.dirname(path)]
    rejected = _rejected(outline, text)
    return IndexedEntry(
        "adr", "", "decision", "adr", title, text, files, details={"alternatives": rejected} if rejected else {}
    )


def _rejected(outline: DocumentOutline, decision: str) -> list[str]:
    """Return the options that are surely not the one chosen."""
    sections = outline.under(_OPTIONS)
    options = [section.heading for section in sections[1:] if len(section.headings) == len(sections[0].headings) + 1]
    options = options or [plain(b.text) for section in sections[:1] for b in section.blocks if b.type == "list_item"]
    if chosen := re.match(r'(?i)chosen option: ["“]([^"”]+)', plain(decision)):
        others = [option for option in options if not option.lower().startswith(chosen[1].lower())]
        options = others if len(others) < len(options) else []
    else:
        options = [option for option in options if re.search(r"(?i)\brejected\b", f"{sections[0].heading} {option}")]
    return [shorten(option, 160) for option in options[:_MOST_OPTIONS]]


def _with_heading(section: Section) -> list[Block]:
    is_part = not re.fullmatch(_DECISION, section.heading, re.I)
    whole = "\n\n".join(passages([block for block in section.blocks if block.type != "fence"], 10**6))
    return [Block("paragraph", f"{section.heading}: {whole}" if is_part else whole)] if whole else []


def _paragraphs(sections: list[Section]) -> list[str]:
    return [block.text for section in sections for block in section.blocks if block.type == "paragraph"]


def _text(section: Section) -> str:
    return "\n".join(block.text for block in section.blocks)
