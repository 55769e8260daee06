"""Finds the chores among requests: words in a prompt that foretell an action beyond ordinary work.

No phrase or language is known beforehand. A cue is a term, or a pair, that has earned its place in this repository.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from hardwon.learn.sessions.turns import ASSENT
from hardwon.model.learning.chores import ChoreRequest, asks, is_a_command, is_ruled_out, longest_cue
from hardwon.model.recall.terms import stems_of

FEWEST_SESSIONS = 3
_LEAST_SHARE, _LEAST_SHARE_OF_A_WORD = 0.6, 0.8  # of the prompts with a cue, those that led to its action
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
    with_term: dict[str, list[ChoreRequest]] = defaultdict(list)
    with_action: dict[str, list[ChoreRequest]] = defaultdict(list)
    for request in sorted(requests, key=lambda request: request.time):
        for index, names in ((with_term, request.terms), (with_action, request.actions)):
            for name in names:
                index[name].append(request)
    chores = (_chore_of(action, done, len(requests), with_term) for action, done in with_action.items())
    return sorted(filter(None, chores), key=lambda chore: (-_sessions(chore.done), chore.action))


def _chore_of(
    action: str, done: list[ChoreRequest], total: int, with_term: dict[str, list[ChoreRequest]]
) -> Chore | None:
    """Return the chore with the few cues that best tell the action's requests from others, or None."""
    rate = (len(done) + _USUAL_RATE * _ASSUMED_REQUESTS) / (total + _ASSUMED_REQUESTS)
    named = set(stems_of(action)[1:] or stems_of(action))
    last_done = {request.session: request.time for request in done}
    sound: dict[tuple[str, ...], set[str]] = {}  # each with the prompts that have it
    for cue in _shared(done):
        asked = [request for request in with_term[cue[0]] if asks(cue, request.terms)]
        hits = [request for request in asked if action in request.actions]
        if is_a_command(cue[0]):  # it may first ask back, and then be carried out for another prompt
            asked = [each for each in asked if each in hits or last_done.get(each.session, 0) < each.time]
        # A cue is plain if it is a slash command, a word of the action, or most of what was said. Any other may be
        # only the subject of a few prompts, unless the action is seldom asked for without it.
        is_plain = is_a_command(cue[0]) or not named.isdisjoint(cue)
        is_plain = is_plain or median(len(request.terms) for request in hits) < 2 * len(cue) + 1
        least = _LEAST_SHARE if is_plain or len(cue) > 1 else _LEAST_SHARE_OF_A_WORD
        if (is_plain or 2 * _sessions(hits) >= _sessions(done)) and _foretells(asked, action, rate, least):
            sound[cue] = {request.prompt for request in asked}
    if not sound:
        return None
    cues = _fewest(sound, done)
    covered = frozenset(prompt for cue in cues for prompt in sound[cue])
    runs = [request for request in done if request.prompt in covered]
    return Chore(action, sorted(map(" ".join, cues)), frozenset(map(" ".join, sound)), runs, covered)


def _fewest(sound: dict[tuple[str, ...], set[str]], done: list[ChoreRequest]) -> list[tuple[str, ...]]:
    """Return the best cue, and those that add several requests for the same actions."""
    led = {request.prompt for request in done}
    covered: set[str] = set()

    def gain(cue: tuple[str, ...]) -> int:
        return len(sound[cue] & led - covered) - len(sound[cue] - led - covered)

    def merit(cue: tuple[str, ...]) -> tuple[object, ...]:
        # Of two that gain as much, a slash command alone says most, and then the pair of the longest words.
        return gain(cue), len(cue) == 1 and is_a_command(cue[0]), len(" ".join(cue)), cue

    def usual(cue: tuple[str, ...]) -> set[str]:
        found = [request for request in done if request.prompt in sound[cue]]
        counts = Counter(name for request in found for name in request.actions)
        return {name for name, count in counts.items() if 2 * count > len(found)}

    cues = [max(sound, key=merit)]
    way = usual(cues[0])
    alike = [cue for cue in sound if usual(cue) == way]
    while len(cues) < _MOST_CUES:
        covered |= sound[cues[-1]]
        if gain(best := max(alike, key=merit)) < FEWEST_SESSIONS:
            break
        cues.append(best)
    return cues


def _shared(requests: list[ChoreRequest]) -> Iterator[tuple[str, ...]]:
    """Yield each term, and each pair of terms, that these requests have in enough sessions."""
    idle = set(stems_of(" ".join(ASSENT)))
    said = (term for request in requests for term in request.terms)
    counts = Counter(term for term in said if term not in idle and not is_ruled_out(term))
    sessions: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for request in requests:
        terms = sorted(term for term in request.terms if counts[term] >= FEWEST_SESSIONS)
        for cue in (*combinations(terms, 1), *combinations(terms, 2)):
            sessions[cue].update([request.session] * asks(cue, request.terms))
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
    return share >= max(least_share, rate) and _log_chance(hits, len(counted), rate) <= math.log(_MOST_CHANCE)


def _log_chance(hits: int, tries: int, rate: float) -> float:
    return math.log(math.comb(tries, hits)) + hits * math.log(rate) + (tries - hits) * math.log(1 - rate)


def _sessions(requests: list[ChoreRequest]) -> int:
    return len({request.session for request in requests})
