"""Defines what is kept of each request, and the cues by which a prompt is known to ask for a chore."""

from collections.abc import Iterable, Sequence

from hardwon.model.recall.terms import query_stems
from hardwon.model.record import Record

_LONGEST_REQUEST, _MOST_TERMS = 400, 40


class ChoreRequest(Record):
    """A short prompt, and what was done for it beyond ordinary work."""

    prompt: str  # its event
    session: str
    time: float
    terms: tuple[str, ...]
    actions: dict[str, str]  # such as "git tag", each with the event in which it passed


def request_terms(prompt: str) -> tuple[str, ...]:
    """Return the terms of a prompt. A long one holds any word by chance, so only its slash command counts."""
    first = "".join(prompt[:200].split()[:1])
    command = [first] if first[:1] in ("/", "$") and first[1:2].isalpha() and "/" not in first[1:] else []
    if len(prompt) > _LONGEST_REQUEST:
        return tuple(command)
    words = " ".join(word for word in prompt.split()[len(command) :] if "://" not in word)
    stems = dict.fromkeys(stem for stem in query_stems(words) if not any(map(str.isdigit, stem)))
    return (*command, *stems) if len(stems) <= _MOST_TERMS else tuple(command)


def longest_cue(cues: Iterable[str], terms: Sequence[str]) -> int:
    """Return how many terms the longest cue has that stands whole among these terms, or 0 if none does."""
    return max((len(cue) for cue in map(str.split, cues) if set(cue).issubset(terms)), default=0)
