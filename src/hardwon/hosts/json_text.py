"""Changes one top-level member of a JSON file, and leaves every other byte, comments included, as it was."""

import json
import re
from typing import Any, NamedTuple

_STRING_OR_COMMENT = r'(?s)"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/'


class _Member(NamedTuple):
    name: str
    start: int
    value_start: int
    end: int


def load(text: str) -> dict[str, Any]:
    """Raises ValueError, with the line, unless the text is a JSON object."""
    document = json.loads(_blank_comments(text)) if text.strip() else {}
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    return document


def replace_member(text: str, name: str, value: Any) -> str:
    """A value of None removes the member."""
    text = text if text.strip() else "{}\n"
    bare = _blank_comments(text)
    members = _members(bare)
    at = max((at for at, member in enumerate(members) if member.name == name), default=None)
    if at is not None and bare[members[at].start : members[at].end] != text[members[at].start : members[at].end]:
        raise ValueError(f"there are comments inside `{name}`, and they would be lost")
    if value is None:
        return text if at is None else _without(text, bare, members, at)
    newline = "\r\n" if "\r\n" in text else "\n"
    margin = re.search(r"\n([ \t]+)\Z", bare[: members[0].start]) if members else None
    indent = margin[1] if margin else "  "
    written = json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", newline + indent)
    if at is not None:
        return text[: members[at].value_start] + written + text[members[at].end :]
    end = members[-1].end if members else bare.index("{") + 1
    member = f"{newline}{indent}{json.dumps(name)}: {written}"
    return text[:end] + ("," + member if members else member + newline) + text[end:]


def _without(text: str, bare: str, members: list[_Member], at: int) -> str:
    member = members[at]
    start = len(text[: member.start].rstrip())
    if text[start - 1] not in ",{":
        start = member.start  # a comment comes before it, and needs its line ending
    if len(members) == 1:
        return text[:start] + text[member.end :].lstrip()
    comma = bare.index(",", members[at - 1].end if at else member.end)
    if at:
        return text[:comma] + text[comma + 1 : start] + text[member.end :]
    return text[:start] + text[member.end : comma] + text[comma + 1 :]


def _blank_comments(text: str) -> str:
    return re.sub(_STRING_OR_COMMENT, lambda m: m[0] if m[0][0] == '"' else re.sub(r"[^\n]", " ", m[0]), text)


def _members(bare: str) -> list[_Member]:
    def skip(position: int) -> int:
        while bare[position] in " \t\r\n,:":
            position += 1
        return position

    decoder, found, position = json.JSONDecoder(), [], skip(bare.index("{") + 1)
    while bare[position] != "}":
        name, after_name = decoder.raw_decode(bare, position)
        _, end = decoder.raw_decode(bare, skip(after_name))
        found.append(_Member(name, position, skip(after_name), end))
        position = skip(end)
    return found
