"""Defines what is kept of each request, and the cues by which a prompt is known to ask for a chore."""

from collections.abc import Iterable, Sequence

from hardwon.model.negation import before_negation, clauses_of
from hardwon.model.recall.terms import query_stems
from hardwon.model.record import Record

_LONGEST_REQUEST, _MOST_TERMS = 400, 40
_TERMS_FOR_A_WORD = 6  # how long a prompt may be, for each word of its cue
_RULED_OUT = "-"  # before a term, as in a search


class ChoreRequest(Record):
    """A short prompt, and what was done for it beyond ordinary work."""

    prompt: str  # its event
    session: str
    time: float
    terms: tuple[str, ...]
    actions: dict[str, str]  # such as "git tag", each with the event in which it passed


def request_terms(prompt: str) -> tuple[str, ...]:
    """Return the terms of a prompt, with a minus before each negated one: it still adds length, but fits no cue."""
    terms, clauses = _terms(prompt), clauses_of(prompt[:_LONGEST_REQUEST])
    if (standing := list(map(before_negation, clauses))) == clauses:
        return terms
    wanted = {term for clause in standing for term in _terms(clause)}
    return tuple(term if term in wanted else _RULED_OUT + term for term in terms)


def is_ruled_out(term: str) -> bool:
    return term.startswith(_RULED_OUT)


def _terms(prompt: str) -> tuple[str, ...]:
    """Return a prompt's slash commands and word stems. Only the commands count if it begins with one, or is long."""
    words = prompt.split() if len(prompt) <= _LONGEST_REQUEST else prompt[:200].split()[:1]
    commands = [word for word in words if is_a_command(word) and word[1:2].isalpha() and "/" not in word[1:]]
    named = dict.fromkeys(word[0] + word[1:].rpartition(":")[2] for word in commands)  # less a plugin's prefix
    if len(prompt) > _LONGEST_REQUEST or commands[:1] == words[:1]:
        return tuple(named)
    text = " ".join(word for word in words if "://" not in word and word not in commands)
    stems = dict.fromkeys(stem for stem in query_stems(text) if not any(map(str.isdigit, stem)))
    return (*named, *stems) if len(stems) <= _MOST_TERMS else tuple(named)


def is_a_command(term: str) -> bool:
    return term.startswith(("/", "$"))


def asks(cue: Sequence[str], terms: Sequence[str]) -> bool:
    """Return whether a prompt holds the whole cue, and not just in passing."""
    return set(cue).issubset(terms) and (is_a_command(cue[0]) or len(terms) <= _TERMS_FOR_A_WORD * len(cue))


def longest_cue(cues: Iterable[str], terms: Sequence[str]) -> int:
    """Return how many terms the longest cue has that this prompt asks with, or 0 if there is none."""
    return max((len(cue) for cue in map(str.split, cues) if asks(cue, terms)), default=0)
