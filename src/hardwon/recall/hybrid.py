"""Answers a question by exact look-up, keyword search and semantic search, fused and then reranked."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from hardwon.model.memories.memory import Memory, Scope
from hardwon.recall.lexical import KeywordMatch, KeywordQuery
from hardwon.recall.questions import ParsedQuestion
from hardwon.recall.ranking import AUTHORITY, SearchHit, best_first, factors_of
from hardwon.store.connection import Store
from hardwon.store.memories import claims, memories
from hardwon.store.recall import search
from hardwon.store.recall.indexes import Neighbours
from hardwon.store.recall.search import SearchScope

_FEWEST_CANDIDATES, _FEWEST_SPARES = 60, 8
_MOST_MEASURED = 16
_EXACT, _CLOSE = 2.0, 0.75
_UNKNOWN = 0.35  # of a question, by rarity
_SAID = ("preference", "correction", "policy", "constraint")
_UNRELATED = 0.15  # how far below the floor the similarity of unrelated texts lies


class VectorSearch(NamedTuple):
    """The semantic side of a search: the query's neighbours, and the least similarity that counts."""

    neighbours: Neighbours
    floor: float
    measure: Callable[[Sequence[str]], dict[str, float]] | None = None  # the similarity of memories with no vector


class Judge(NamedTuple):
    """How a search tells which memories may be shown here, and reads them as they are to be shown."""

    covers: Callable[[Scope], bool]
    read: Callable[[Sequence[str]], list[Memory]]


def exact_matches(store: Store, repository: str, query: str) -> dict[str, str]:
    """Return the ids of the memories that the query names, each with how it does so: "id" or "key"."""
    probe = Memory("fact", "", "", "agent", {}, repository=repository, key=query.strip().casefold()[:200])
    keyed, *named = store.together(
        lambda: claims.with_the_key_of(store, probe) if probe.key else [],
        *(partial(memories.named, store, repository, name) for name in re.findall(r"\bm_[0-9a-f]{4,10}\b", query)[:10]),
    )
    return {**{memory.id: "key" for memory in keyed}, **{memory.id: "id" for found in named for memory in found}}


def find(
    store: Store,
    where: SearchScope,
    words: KeywordQuery,
    semantic: VectorSearch | None,
    exact: dict[str, str],
    judge: Judge,
    *,
    question: ParsedQuestion,
    limit: int,
    platform: str,
) -> list[SearchHit]:
    """Return the best hits for a query, the best first. `exact` has the best first too."""
    depth = max(2 * limit, _FEWEST_CANDIDATES)
    keyword_scores, nearest = store.together(
        lambda: _keyword_scores(where, words, question, depth, limit),
        lambda: semantic.neighbours.nearest(where, semantic.floor, depth) if semantic else {},
    )
    candidates, others = store.together(
        lambda: search.candidates(store, where, {**keyword_scores, **nearest, **exact}),
        lambda: semantic.neighbours.among(list(keyword_scores)) if semantic else {},
    )
    exact, similarity = {name: how for name, how in exact.items() if name in candidates}, nearest | others
    if semantic and semantic.measure:
        similarity |= semantic.measure([name for name in keyword_scores if name not in similarity][:_MOST_MEASURED])
    relevance = {**_fused(keyword_scores, similarity, semantic), **dict.fromkeys(exact, _EXACT)}
    promise = {
        name: relevance[name] * AUTHORITY[each.authority] * question.fit(each.kind, each.authority)
        for name, each in candidates.items()
        if judge.covers(each.scope)
    }
    reasons: dict[str, dict[str, object]] = {}
    unheard_of = words.unheard_of if question.is_asked else 0
    for name in sorted(filter(promise.get, promise), key=lambda name: (-promise[name], name)):
        # Checking applicability may ask git, so only a shortlist is reranked.
        if len(reasons) >= limit + max(limit // 2, _FEWEST_SPARES):
            break
        match = words.match(candidates[name])
        if name in exact or _is_on_topic(match, similarity.get(name), semantic, unheard_of):
            reasons[name] = _reasons(exact.get(name), keyword_scores.get(name), match, similarity.get(name))
    found = (
        SearchHit(memory, relevance[memory.id], reasons[memory.id], factors_of(memory, platform, question))
        for memory in judge.read(list(reasons))
    )
    return _in_the_order_asked(best_first(found), question, list(exact))[:limit]


def _keyword_scores(
    where: SearchScope, words: KeywordQuery, question: ParsedQuestion, depth: int, limit: int
) -> dict[str, float]:
    if question.wants != "instruction" or where.filters.kinds:
        return words.scores(where, depth)
    # Instructions are few, and the rest would crowd them out.
    said = where._replace(filters=where.filters._replace(kinds=_SAID))
    anything, instructions = words.store.together(lambda: words.scores(where, depth), lambda: words.scores(said, limit))
    return {**anything, **instructions}


def _in_the_order_asked(hits: list[SearchHit], question: ParsedQuestion, exact: list[str]) -> list[SearchHit]:
    """Keep direct answers in their own order. For the latest of something, put the newest of the close hits first."""
    if question.wants in ("latest", "instruction") and exact:
        return sorted(hits, key=lambda hit: exact.index(hit.memory.id) if hit.memory.id in exact else len(exact))
    if question.wants != "latest":
        return hits
    close = [hit for hit in hits if hit.score >= _CLOSE * hits[0].score]
    return [*sorted(close, key=lambda hit: -hit.memory.created_at), *hits[len(close) :]]


def _fused(
    keyword_scores: dict[str, float], similarity: dict[str, float], semantic: VectorSearch | None
) -> dict[str, float]:
    """Return the mean of both scores, each as a share of the best.

    A memory with no similarity has only its keyword score.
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
