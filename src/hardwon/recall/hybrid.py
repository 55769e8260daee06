"""Answers a question by exact look-up, keyword search and semantic search, fused and then reranked."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hardwon.model.memories.memory import Memory
from hardwon.recall.lexical import KeywordMatch, KeywordQuery
from hardwon.recall.questions import ParsedQuestion
from hardwon.recall.ranking import AUTHORITY, SearchHit, best_first, factors_of
from hardwon.store.connection import Store
from hardwon.store.memories import claims, memories
from hardwon.store.recall import search
from hardwon.store.recall.indexes import Neighbours
from hardwon.store.recall.search import SearchScope

_FEWEST_CANDIDATES, _FEWEST_SPARES = 60, 8
_EXACT, _CLOSE = 2.0, 0.75
_UNKNOWN = 0.35  # of a question, by rarity
_SAID = ("preference", "correction", "policy", "constraint")
_UNRELATED = 0.15  # how far below the floor the similarity of unrelated texts lies


class VectorSearch(NamedTuple):
    """The semantic side of a search: the query's neighbours, and the least similarity that counts."""

    neighbours: Neighbours
    floor: float


def exact_matches(store: Store, repository: str, query: str) -> dict[str, str]:
    """Return the ids of the memories that the query names, each with how it does so: "id" or "key"."""
    named = [
        memory
        for name in re.findall(r"\bm_[0-9a-f]{4,10}\b", query)[:10]
        for memory in memories.named(store, repository, name)
    ]
    probe = Memory("fact", "", "", "agent", {}, repository=repository, key=query.strip().casefold()[:200])
    keyed = claims.with_the_key_of(store, probe) if probe.key else []
    return {**{memory.id: "key" for memory in keyed}, **{memory.id: "id" for memory in named}}


def find(
    store: Store,
    where: SearchScope,
    words: KeywordQuery,
    semantic: VectorSearch | None,
    exact: dict[str, str],
    judge: Callable[[Memory], Memory | None],
    *,
    question: ParsedQuestion,
    limit: int,
    platform: str,
) -> list[SearchHit]:
    """Return the best hits for a query, the best first.

    `exact` has the best first. `judge` returns a memory as it is to be shown, or None for one that is out of scope.
    """
    depth = max(2 * limit, _FEWEST_CANDIDATES)
    keyword_scores = words.scores(where, depth)
    if question.wants == "instruction" and not where.filters.kinds:  # they are few, and the rest would crowd them out
        keyword_scores |= words.scores(where._replace(filters=where.filters._replace(kinds=_SAID)), limit)
    passing = search.passing(store, where, exact)
    exact = {name: how for name, how in exact.items() if name in passing}
    similarity = _similarities(where, semantic, list(keyword_scores), depth)
    relevance = {**_fused(keyword_scores, similarity, semantic), **dict.fromkeys(exact, _EXACT)}
    found: list[SearchHit] = []
    sorts = memories.sorts_of(store, relevance).items()
    promise = {name: relevance[name] * AUTHORITY[level] * question.fit(kind, level) for name, (kind, level) in sorts}
    unheard_of = words.unheard_of if question.is_asked else 0
    for name in sorted(filter(promise.get, promise), key=lambda name: (-promise[name], name)):
        # Checking applicability may ask git, so only a shortlist is reranked.
        if len(found) >= limit + max(limit // 2, _FEWEST_SPARES):
            break
        match = words.match(name)
        if name not in exact and not _is_on_topic(match, similarity.get(name), semantic, unheard_of):
            continue
        if (stored := memories.get(store, name)) and (memory := judge(stored)):
            reasons = _reasons(exact.get(name), keyword_scores.get(name), match, similarity.get(name))
            found.append(SearchHit(memory, relevance[name], reasons, factors_of(memory, platform, question)))
    return _in_the_order_asked(best_first(found), question, list(exact))[:limit]


def _in_the_order_asked(hits: list[SearchHit], question: ParsedQuestion, exact: list[str]) -> list[SearchHit]:
    """Keep direct answers in their own order. For the latest of something, put the newest of the close hits first."""
    if question.wants in ("latest", "instruction") and exact:
        return sorted(hits, key=lambda hit: exact.index(hit.memory.id) if hit.memory.id in exact else len(exact))
    if question.wants != "latest":
        return hits
    close = [hit for hit in hits if hit.score >= _CLOSE * hits[0].score]
    return [*sorted(close, key=lambda hit: -hit.memory.created_at), *hits[len(close) :]]


def _similarities(
    where: SearchScope, semantic: VectorSearch | None, also: Sequence[str], depth: int
) -> dict[str, float]:
    if semantic is None:
        return {}
    return {**semantic.neighbours.nearest(where, semantic.floor, depth), **semantic.neighbours.among(also)}


def _fused(
    keyword_scores: dict[str, float], similarity: dict[str, float], semantic: VectorSearch | None
) -> dict[str, float]:
    """Return the mean of both scores, each as a share of the best.

    A memory that is not embedded yet has only its keyword score.
    """
    best = max(keyword_scores.values(), default=0) or 1
    fused = {name: score / best for name, score in keyword_scores.items()}
    if semantic and similarity:
        zero = semantic.floor - _UNRELATED
        span = max(*similarity.values(), semantic.floor) - zero
        fused.update(
            {name: (fused.get(name, 0) + max(score - zero, 0) / span) / 2 for name, score in similarity.items()}
        )
    return fused


def _is_on_topic(
    match: KeywordMatch, similarity: float | None, semantic: VectorSearch | None, unheard_of: float
) -> bool:
    """Return whether a memory is on the query's subject. One word in common with another subject is not enough.

    A question that is largely in words which no memory holds is about something unknown, unless the meaning is close.
    """
    if match.coverage >= 0.6:
        return True
    if unheard_of >= _UNKNOWN and similarity is not None and semantic:
        return similarity >= semantic.floor + _UNRELATED
    if similarity is not None and semantic:
        leeway = {0: 0.0, 1: 0.05}.get(len(match.terms), _UNRELATED)  # by the number of words in common
        return similarity >= semantic.floor - leeway
    return match.coverage >= 0.45 or len(match.terms) >= (2 if match.coverage >= 0.25 else 4)


def _reasons(exact: str | None, bm25: float | None, match: KeywordMatch, similarity: float | None) -> dict[str, object]:
    return {
        "exact": exact,
        "bm25": bm25 and round(bm25, 3),
        "terms": [term.rstrip("*") for term in match.terms],
        "similarity": similarity and round(similarity, 3),
    }
