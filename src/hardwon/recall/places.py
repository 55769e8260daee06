"""Ranks the files that a task is likely to touch, by a vote of the past work that is most like it.

The weights were fitted so that a file's score is about the log of the odds that it is then edited.
"""

import math
import posixpath
from collections import Counter, defaultdict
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
_HALF_LIVES = 5
_ELSEWHERE = 50  # the odds of all the files that nothing points to
_SURE, _MOST_POINTED = 0.45, 5
_VERY_ALIKE, _FEWEST_SHARED = 0.6, 2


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
    query = KeywordQuery(store, task[:2000], _MOST_TERMS)
    where = SearchScope(repository, visibility=store.visibility)
    alike = query.scores(where._replace(filters=Filters(kinds=("summary", "finding"))), _MOST_VOTERS)
    voters, votes = _votes(store, alike)
    scores = Counter({path: _VOTE * math.sqrt(vote) for path, vote in votes.items()})
    scores.update(_recent_activity(store, where) if alike else {})
    named = _by_name(query, search.size(store), {*scores, *tracked})
    scores.update({path: _NAME * fit + _NO_HISTORY * (path not in scores) for path, fit in named.items()})
    # Recent activity breaks ties, and is no reason by itself.
    ranked = (path for path in sorted(scores, key=lambda path: (-scores[path], path)) if path in votes or path in named)
    places = [Place(path, scores[path], tuple(voters.get(path, ())), path in named) for path in ranked if exists(path)]
    precedents = [name for name in alike if any(name in place.voters for place in places[:_MOST_POINTED])]
    return PlaceRanking(places, precedents, bool(precedents) and _is_agreed(query, precedents[0], places, scores))


def _votes(store: Store, alike: dict[str, float]) -> tuple[dict[str, list[str]], Counter[str]]:
    """Return each file's voters and their weight. Work that changed many files says less about each."""
    voters: dict[str, list[str]] = defaultdict(list)
    votes: Counter[str] = Counter()
    files, best = past_work.files_of(store, alike), max(alike.values(), default=1) or 1
    for name, score in alike.items():
        for path in map(_in_this_checkout, files.get(name, ())):
            voters[path].append(name)
            votes[path] += (score / best) ** 3 / math.sqrt(len(files[name]))  # type: ignore[assignment]
    return voters, votes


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


def _by_name(query: KeywordQuery, indexed: int, paths: Iterable[str]) -> dict[str, float]:
    """Return how well each file's name fits the task: by how rare the shared words are, and how much of it they are."""
    fits, rarest = {}, math.log(2 + indexed)
    cues = {term[:3] for term in query.rarity}  # stemming every name would be slow
    for path in paths:
        name = posixpath.basename(path).rsplit(".", 1)[0]
        lower = name.lower()
        stems = set(stems_of(name)) if any(cue in lower for cue in cues) else set()
        if shared := stems & query.rarity.keys():
            fits[path] = sum(query.rarity[term] for term in shared) / rarest * len(shared) / len(stems)
    return fits


def _is_agreed(query: KeywordQuery, closest: str, places: Sequence[Place], scores: Counter[str]) -> bool:
    """Return whether the first few files hold most of the odds, or one past task is very like this one."""
    match = query.match(closest)
    if len(match.terms) < _FEWEST_SHARED:
        return False
    odds = sum(math.exp(min(place.score, 50)) for place in places[:_MOST_POINTED])
    is_very_alike = match.coverage >= _VERY_ALIKE and len(match.terms) > _FEWEST_SHARED
    return is_very_alike or odds / (sum(math.exp(min(score, 50)) for score in scores.values()) + _ELSEWHERE) >= _SURE


def _in_this_checkout(path: str) -> str:
    return in_any_checkout(path) if "worktrees/" in path else path
