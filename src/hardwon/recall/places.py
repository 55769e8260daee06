"""Ranks the files that a task is likely to touch, by a vote of the past work that is most like it.

The weights were fitted so that a file's score is about the log of the odds that it is then edited.
"""

import math
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from hardwon.model.memories.memory import Authority
from hardwon.model.recall.filters import Filters
from hardwon.model.recall.terms import stems_of
from hardwon.model.record import Record
from hardwon.recall.lexical import KeywordQuery
from hardwon.runs.steps import in_any_checkout
from hardwon.store.connection import Store
from hardwon.store.recall import past_work, search
from hardwon.store.recall.search import SearchScope

_MOST_TERMS, _MOST_VOTERS = 40, 30
_VOTE, _NAME, _NO_HISTORY = 2.7, 2.2, -1.0
_RECENT: dict[Authority, tuple[float, int]] = {"review": (0.7, 10), "agent": (0.4, 8)}  # a weight, and a half-life
_HALF_LIVES, _MOST_NAMING = 5, 3
_ELSEWHERE = 50  # the odds of all the files that nothing points to
_AGREED, _MOST_POINTED = 0.14, 5
_FEWEST_SHARED = 1.3  # words in common with the closest work, where the rarest counts as one


class Place(Record):
    """A file that a task may touch, and what points to it."""

    path: str
    score: float
    voters: tuple[str, ...]  # the ids of like turns, commits and findings that are anchored in it, the closest first
    is_named: bool  # its name has words of the task's


class PlaceRanking(Record):
    """The files for a task and the ids of the past work that is like it, each with the best first."""

    places: list[Place]
    precedents: list[str]
    is_agreed: bool  # the evidence is strong enough to be offered unasked


def rank_places(
    store: Store, repository: str, task: str, exists: Callable[[str], bool], tracked: Iterable[str] = ()
) -> PlaceRanking:
    """Rank the files that past work points to, and any of `tracked` whose name does. Only those that exist count."""
    query, rarest = KeywordQuery(store, task[:2000], _MOST_TERMS), math.log(2 + search.size(store))
    where = SearchScope(repository, visibility=store.visibility)
    alike = query.scores(where._replace(filters=Filters(kinds=("summary", "finding"))), _MOST_VOTERS)
    weights = {name: (score / (max(alike.values()) or 1)) ** 3 for name, score in alike.items()}
    voters, scores = _votes(store, weights)
    for path, score in _recent_activity(store, where).items() if alike else ():
        scores[path] = scores.get(path, 0) + score
    named = _by_name(query, rarest, {*scores, *tracked})
    scores |= {path: scores.get(path, _NO_HISTORY) + _NAME * fit for path, fit in named.items()}
    # Recent activity breaks ties, and is no reason by itself.
    ranked = sorted({*voters, *named}, key=lambda path: (-scores[path], path))
    places = [Place(path, scores[path], tuple(voters.get(path, ())), path in named) for path in ranked if exists(path)]
    first = places[:_MOST_POINTED]
    if not (precedents := [name for name in alike if any(name in place.voters for place in first)]):
        return PlaceRanking(places, [], is_agreed=False)
    closest = query.matches(where, precedents[:1]).values()
    shared = sum(query.rarity[term] for match in closest for term in match.terms) / rarest
    return PlaceRanking(places, precedents, shared >= _FEWEST_SHARED and _agreement(first, scores, weights) >= _AGREED)


def _votes(store: Store, weights: dict[str, float]) -> tuple[dict[str, list[str]], dict[str, float]]:
    """Return each file's voters and its score from them. Work that changed many files says less about each."""
    voters: dict[str, list[str]] = defaultdict(list)
    votes: dict[str, float] = defaultdict(float)
    files = past_work.files_of(store, weights)
    for name, weight in weights.items():
        for path in map(_in_this_checkout, files.get(name, ())):
            voters[path].append(name)
            votes[path] += weight / math.sqrt(len(files[name]))
    return voters, {path: _VOTE * math.sqrt(vote) for path, vote in votes.items()}


def _recent_activity(store: Store, where: SearchScope) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for authority, (weight, half_life) in _RECENT.items():
        names = past_work.latest(store, where, authority, _HALF_LIVES * half_life)
        files, activity = past_work.files_of(store, names), defaultdict[str, float](float)
        for age, name in enumerate(names):
            for path in files.get(name, ()):
                activity[_in_this_checkout(path)] += 0.5 ** (age / half_life) / math.sqrt(len(files[name]))
        for path, amount in activity.items():
            scores[path] += weight * math.sqrt(amount)
    return scores


def _by_name(query: KeywordQuery, rarest: float, paths: Iterable[str]) -> dict[str, float]:
    """Return how well each file's name fits the task: by how rare the shared words are, and how much of it they are."""
    fits = {}
    cues = {term[:3] for term in query.rarity}  # stemming every name would be slow
    for path in paths:
        name = posixpath.basename(path).rsplit(".", 1)[0]
        lower = name.lower()
        stems = set(stems_of(name)) if any(cue in lower for cue in cues) else set()
        if shared := stems & query.rarity.keys():
            rarity = min(sum(query.rarity[term] for term in shared) / rarest, _MOST_NAMING)
            fits[path] = rarity * len(shared) / len(stems)
    return fits


def _agreement(first: Sequence[Place], scores: dict[str, float], weights: dict[str, float]) -> float:
    """Return the first files' share of the odds, times the share of the voters that one of them has.

    A chore such as "answer the review" is like much past work, which then went to different files.
    """
    odds = sum(math.exp(place.score) for place in first) / (sum(map(math.exp, scores.values())) + _ELSEWHERE)
    return odds * max(sum(weights[name] for name in place.voters) for place in first) / sum(weights.values())


def _in_this_checkout(path: str) -> str:
    return in_any_checkout(path) if "worktrees/" in path else path
