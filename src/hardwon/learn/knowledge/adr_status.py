"""Reads the status of a decision record or a spec, in the many ways that people write it."""

import re
from itertools import pairwise
from typing import Literal

from hardwon.learn.knowledge.markdown import LONGEST_TEXT, DocumentOutline, plain

AdrStatus = Literal["accepted", "superseded", "undecided", "unreadable"]

_LABEL = r"(?:status|estado|statut|stato|статус|状态|ステータス|상태)"
_HEADING = rf"(?:\d+[.)]? )?(?:(?:current|decision|document) )?{_LABEL}:?"
_RETIRED = r"super[sc]eded|deprecated|obsolete|replaced|retired"
_MEANINGS: dict[AdrStatus, str] = {
    "superseded": _RETIRED,
    "accepted": r"accept|approved|adopted|active|decided|implemented|final|done|agreed|complete|amended|stable|current"
    r"|in (?:force|effect)|shipped|ratified|published"
    r"|validé|已采纳|aceptad|aceit|akzeptiert|angenommen|принят|已接受|承認",
    "undecided": r"propos|draft|reject|withdrawn|declined|abandoned|deferred|postponed|pending|on hold|open|wip"
    r"|(?:in|under) (?:review|discussion|progress)|not |rechazad|rejet|abgelehnt",
}
_TAGGED_TITLE = rf"(?i)(?:^|[\[(]|[—–-] )((?:rejected|withdrawn|draft|proposed|{_RETIRED})(?:[\]):]|$))"
_SHELVES = r"(?i)(?:^|/)(rejected|withdrawn|drafts?|proposed|superseded|deprecated)/"


def stated_status(path: str, outline: DocumentOutline) -> str | None:
    """Return the status as it is written, or None if there is no sign of one. It is empty if only its label is found.

    It may be in the front matter, under a heading, after a label, in a table, in the title or in the folder's name.
    """
    if "status" in outline.fields:
        return outline.fields["status"]
    headed = [section for section in outline.sections if re.fullmatch(_HEADING, section.heading, re.I)][:1]
    under = "\n".join(_lines(block.text) for section in headed for block in section.blocks)
    labelled = _labelled(_lines(outline.opening))
    if headed and (labelled is None or not _meaning_of(labelled) or any(map(_meaning_of, under.split("\n")))):
        return under
    if labelled is not None:
        return labelled
    tagged = re.search(_TAGGED_TITLE, outline.title) or re.search(_SHELVES, path)
    return tagged[1].strip("]):") if tagged else None


def adr_status(path: str, outline: DocumentOutline) -> AdrStatus:
    """Classify a record's status. One that states none is taken as accepted, for it was merged."""
    if (stated := stated_status(path, outline)) is None:
        return "accepted"
    # What is struck out or not ticked is no longer so.
    text = re.sub(r"(?m)~~.*?~~|^\W*\[ \].*|\[[xX]\]", "", stated[:LONGEST_TEXT])
    if re.search(rf"(?i)\b(?:{_RETIRED}) by\b", text):
        return "superseded"
    steps = [(step, meaning) for step in re.split(r"\n|→|->|,? then ", text) if (meaning := _meaning_of(step))]
    # After the first, a step must be a bare status or have a date: "Not yet implemented" is a remark.
    steps[1:] = [(step, meaning) for step, meaning in steps[1:] if _is_a_step(step)]
    if any(meaning == "superseded" for _, meaning in steps):
        return "superseded"
    if all(re.search(r"\d{4}-\d\d-\d\d", step) for step, _ in steps):  # a history may have the newest first
        steps.sort(key=lambda each: re.findall(r"\d{4}-\d\d-\d\d", each[0])[0])
    return steps[-1][1] if steps else "unreadable"


def _meaning_of(step: str) -> AdrStatus | None:
    """Return what a step in a status's history opens with, after any date."""
    lead_in = rf"(?:{_LABEL}\W+|this \w+ (?:was|is|has been) |[a-z]+ \d+, \d{{4}}\W+|partially )?"
    opening = re.sub(rf"(?i)^[\W\d_]*{lead_in}", "", step)
    return next((meaning for meaning, words in _MEANINGS.items() if re.match(f"(?i){words}", opening)), None)


def _is_a_step(step: str) -> bool:
    return bool(re.search(r"\d{4}", step) or re.fullmatch(r"\W*\w+\W*(?:[:(—–-].*)?", step))


def _labelled(opening: str) -> str | None:
    """Return what follows the label: on its line, in its badge or on the next line, or in the cell below it."""
    lines = [line for line in opening.split("\n") if re.search(r"\w", line)]
    for line, following in pairwise([*lines, ""]):
        cells, below = ([cell.strip() for cell in each.strip(" |").split("|")] for each in (line, following))
        if found := re.search(rf"(?i)(?:^[-#>| ]*|[|·•,;] *){_LABEL} *[:：—–] *([^|]*)|badge/{_LABEL}-([^-]+)", line):
            return (found[1] or found[2] or "").strip() or following
        if columns := [at for at, cell in enumerate(cells) if re.fullmatch(f"(?i){_LABEL}", cell)]:
            beside = "".join(cells[columns[0] + 1 : columns[0] + 2])
            return beside if _meaning_of(beside) else "".join(below[columns[0] : columns[0] + 1])
    return None


def _lines(text: str) -> str:
    """Return some Markdown without emphasis, links or tags, and with an HTML table's cells between bars."""
    text = re.sub(
        r"(?i)</t[dh]>\s*(?=<t[dh])", " | ", re.sub(r"(?i)<(?:s|del|strike)>|</(?:s|del|strike)>", "~~", text)
    )
    text = re.sub(r"<[^<>]{0,300}>|:[a-z_]+:(?= )|[*_`]", "", re.sub(r"(?i)</tr>|<br ?/?>", "\n", text))
    return "\n".join(line if "badge/" in line else plain(line) for line in text.split("\n"))
