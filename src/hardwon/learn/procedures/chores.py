"""Finds the chores among requests: words in a prompt that foretell an action beyond ordinary work.

No phrase or language is known beforehand. A cue is a term, or a pair, that has earned its place in this repository.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from hardwon.learn.sessions.turns import ASSENT
from hardwon.model.learning.chores import ChoreRequest, longest_cue
from hardwon.model.recall.terms import stems_of

FEWEST_SESSIONS = 3
# Of the prompts with a cue, those that led to its action. A slash command, or a word of the action, needs less.
_LEAST_SHARE, _LEAST_SHARE_IF_NAMED = 0.6, 0.4
_MOST_CHANCE = 2e-4  # that so many would have, were the cue no sign of it
_USUAL_RATE = 0.01  # what is assumed of an action while the history is too short to tell
_ASSUMED_REQUESTS = 100
_MOST_CUES = 4


class Chore(NamedTuple):
    """An action that people ask for in words that can be known again."""

    action: str
    cues: list[str]
    sound: frozenset[str]  # all that would do as cues
    done: list[ChoreRequest]  # the requests that had a cue and led to the action, oldest first
    asked: frozenset[str]  # every prompt that had a cue

    def is_told_by(self, cues: list[str]) -> bool:
        """Return whether cues that were chosen earlier are still sound, and miss few of its requests."""
        missed = sum(not longest_cue(cues, request.terms) for request in self.done)
        return self.sound.issuperset(cues) and missed < max(FEWEST_SESSIONS, len(self.done) / 3)


def chores_in(requests: Sequence[ChoreRequest]) -> list[Chore]:
    """Return the chores, the best attested first. One may be another's twin, found by another of its actions."""
    ordered = sorted(requests, key=lambda request: request.time)
    with_term: dict[str, set[int]] = defaultdict(set)
    with_action: dict[str, set[int]] = defaultdict(set)
    for at, request in enumerate(ordered):
        for index, names in ((with_term, request.terms), (with_action, request.actions)):
            for name in names:
                index[name].add(at)
    chores = (_chore_of(action, done, ordered, with_term) for action, done in with_action.items())
    return sorted(filter(None, chores), key=lambda chore: (-_sessions(chore.done), chore.action))


def _chore_of(
    action: str, done: set[int], requests: list[ChoreRequest], with_term: dict[str, set[int]]
) -> Chore | None:
    """Return the chore with the few cues that best tell the action's requests from others, or None."""
    rate = (len(done) + _USUAL_RATE * _ASSUMED_REQUESTS) / (len(requests) + _ASSUMED_REQUESTS)
    asked = {cue: set.intersection(*map(with_term.__getitem__, cue)) for cue in _shared([requests[at] for at in done])}
    named = {*(stems_of(action)[1:] or stems_of(action)), *filter(_is_a_command, with_term)}
    least = {cue: _LEAST_SHARE if named.isdisjoint(cue) else _LEAST_SHARE_IF_NAMED for cue in asked}
    sound = [cue for cue in asked if _foretells([requests[at] for at in sorted(asked[cue])], action, rate, least[cue])]
    cues: list[str] = []
    covered: set[int] = set()

    def gain(cue: tuple[str, ...]) -> float:
        return len(asked[cue] & done - covered) - len(asked[cue] - done - covered) / 2

    def merit(cue: tuple[str, ...]) -> tuple[object, ...]:
        # Of two that gain as much, a slash command alone says most, and then the pair of the longest words.
        is_a_command = len(cue) == 1 and _is_a_command(cue[0])
        return gain(cue), len(asked[cue] & done), is_a_command, len(" ".join(cue)), cue

    while sound and len(cues) < _MOST_CUES:
        best = max(sound, key=merit)
        if cues and gain(best) < (1.5 if named.intersection(best) else FEWEST_SESSIONS):
            break
        cues.append(" ".join(best))
        covered |= asked[best]
    runs = [requests[at] for at in sorted(covered & done)]
    prompts = frozenset(requests[at].prompt for at in covered)
    return Chore(action, sorted(cues), frozenset(map(" ".join, sound)), runs, prompts) if cues else None


def _shared(requests: list[ChoreRequest]) -> Iterator[tuple[str, ...]]:
    """Yield each term, and each pair of terms, that these requests have in enough sessions."""
    idle = set(stems_of(" ".join(ASSENT)))
    counts = Counter(term for request in requests for term in request.terms if term not in idle)
    sessions: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for request in requests:
        terms = sorted(term for term in request.terms if counts[term] >= FEWEST_SESSIONS)
        for cue in (*combinations(terms, 1), *combinations(terms, 2)):
            sessions[cue].add(request.session)
    return (cue for cue, found in sessions.items() if len(found) >= FEWEST_SESSIONS)


def _foretells(asked: list[ChoreRequest], action: str, rate: float, least_share: float) -> bool:
    """Return whether the prompts with one cue lead to the action: mostly, of late, and beyond chance."""
    latest = list(dict.fromkeys(request.session for request in reversed(asked)))[:FEWEST_SESSIONS]
    if not any(action in request.actions for request in asked if request.session in latest):
        return False
    # What was done another way, before this one came in, does not count against it.
    first = next(at for at, request in enumerate(asked) if action in request.actions)
    earlier = Counter(name for request in asked[:first] for name in request.actions)
    former = {name for name, count in earlier.items() if count >= max(FEWEST_SESSIONS, _LEAST_SHARE * first)}
    counted = [request for request in asked[:first] if former.isdisjoint(request.actions)] + asked[first:]
    hits = sum(action in request.actions for request in counted)
    share = hits / (len(counted) + 1)  # a few prompts prove less than many
    return share >= least_share and share > rate and _log_chance(hits, len(counted), rate) <= math.log(_MOST_CHANCE)


def _is_a_command(term: str) -> bool:
    return term.startswith(("/", "$"))


def _log_chance(hits: int, tries: int, rate: float) -> float:
    return math.log(math.comb(tries, hits)) + hits * math.log(rate) + (tries - hits) * math.log(1 - rate)


def _sessions(requests: list[ChoreRequest]) -> int:
    return len({request.session for request in requests})
