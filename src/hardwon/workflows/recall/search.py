"""Finds memories for a question, and briefs an agent that asks."""

import sys
import time
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import chain
from typing import NamedTuple

from hardwon.embedding.files import model_in_use
from hardwon.model.choices import one_of
from hardwon.model.clock import seconds_in
from hardwon.model.errors import BadInput, ModelMissing
from hardwon.model.kinds import KINDS
from hardwon.model.memories.memory import AUTHORITIES, PLACES
from hardwon.model.recall.filters import Filters
from hardwon.model.settings import START_BUDGET
from hardwon.privacy.text import readable
from hardwon.recall import hybrid
from hardwon.recall.applicability import covers, read_with_applicability
from hardwon.recall.fixes import best_fixes
from hardwon.recall.lexical import KeywordQuery
from hardwon.recall.push import Push, joined, room_after
from hardwon.recall.questions import question_in
from hardwon.recall.ranking import SearchHit
from hardwon.recall.ready_commands import FailedRun
from hardwon.runs.reading import signatures_quoted_in
from hardwon.store.memories import memories
from hardwon.store.recall import vectors
from hardwon.store.recall.search import SearchScope
from hardwon.workflows.core.audit import note_brief, note_reads
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.handoffs.resume import handoff_for_a_brief
from hardwon.workflows.recall.answers import direct_answers
from hardwon.workflows.recall.brief import brief_of, opening_memories
from hardwon.workspace.history import GitHistory

_SOURCE_TYPES = ("event", "session", "commit", "file", "memory", "url", "prompt", "note")
_HITS_FOR_A_BRIEF = 6
_TASKS_BUDGET = 800


class SearchResults(NamedTuple):
    """The hits of a search, and why semantic search was left out if it was."""

    hits: list[SearchHit]
    missing: str = ""  # why only keyword search was used


def filters_from(
    kinds: Sequence[str] = (), scope: str = "", language: str = "", source: str = "", since: str = "", until: str = ""
) -> Filters:
    """Return the search filters for the options that a user gave. Raise BadInput for one that is not valid."""
    place, _, name = scope.partition(":")
    place = place and one_of(place, (*PLACES, "personal", "team"), "scope")
    source = source and one_of(source, (*AUTHORITIES, *_SOURCE_TYPES), "source")
    audience = {"personal": "user", "team": "team"}.get(place, "")
    return Filters(
        kinds=tuple(one_of(kind, KINDS, "kind") for kind in ([kinds] if isinstance(kinds, str) else kinds) if kind),
        place="" if audience else place,
        place_name=readable(name).rstrip("/"),
        audience=audience,
        language=readable(language).lower(),
        authority=source if source in AUTHORITIES else "",
        source_type=source if source in _SOURCE_TYPES else "",
        since=_moment(since),
        until=_moment(until),
    )


def recall(ctx: AppContext, query: str, limit: int = 10, filters: Filters = Filters()) -> SearchResults:  # noqa: B008
    """Search this repository's memories, and log the hits as read."""
    answer = search_memories(ctx, query, limit, filters, GitHistory(ctx.checkout))
    note_reads(ctx, (hit.memory for hit in answer.hits))
    return answer


def unfinished_tasks(ctx: AppContext, query: str, filters: Filters) -> Push | None:
    """Return the unfinished tasks that bear on a query. Filters are about memories, so with any there are none."""
    if filters != Filters() or not ctx.has_checkout:  # on a server, reading tasks takes a higher role
        return None
    from hardwon.workflows.tasks import unfinished

    if push := unfinished.matching(ctx, readable(query), _TASKS_BUDGET):
        note_brief(ctx, push.costs)
    return push


def brief(ctx: AppContext, task: str = "", budget: int = START_BUDGET) -> Push:
    """Return a brief of what bears on the task, and then what any session starts with.

    Its text is empty if there is nothing.
    """
    if type(budget) is not int or budget < 1:
        raise BadInput("A budget is a number of tokens above 0.", f"The default is {START_BUDGET}.")
    history = GitHistory(ctx.checkout)
    hits = search_memories(ctx, task, _HITS_FOR_A_BRIEF, Filters(), history).hits
    relevant = (memories.get(ctx.store, hit.memory.id) for hit in hits if hit.score >= hits[0].score / 2)
    candidates = chain(filter(None, relevant), opening_memories(ctx))
    handoff = handoff_for_a_brief(ctx, history, budget * 2 // 3)
    push = joined([handoff, brief_of(ctx, candidates, room_after(handoff, budget), history)])
    note_brief(ctx, push.costs)
    return push


def search_memories(ctx: AppContext, query: str, limit: int, filters: Filters, history: GitHistory) -> SearchResults:
    """Return the best hits, checked for applicability within the time that `history` allows. Nothing is logged."""
    if not isinstance(query, str) or type(limit) is not int or limit < 1:
        raise BadInput("A search takes some text, and a limit above 0.", "Correct the call.")
    store, query = ctx.store, readable(query)
    if not ctx.repository or not query.strip():
        return SearchResults([])
    # Stored text and signatures are redacted, so only a redacted query can match them.
    query = redactor_of(ctx.settings).redact(query, limit=20_000)
    repository, model = ctx.repository, ctx.settings.embedding_model
    question, run = question_in(query), FailedRun("", signatures_quoted_in(query))
    answers = direct_answers(ctx, question, history)  # first, since it may index a commit
    fixes, named, words, has_vectors = store.together(
        lambda: best_fixes(store, repository, history, run),
        lambda: hybrid.exact_matches(store, repository, query),
        lambda: KeywordQuery(store, question.subject),
        lambda: bool(model) and vectors.exist(store, repository, model),
    )
    exact, semantic, missing = {hit.memory.id: "signature" for hit in fixes} | named | answers, None, ""
    try:
        semantic = _vector_search(ctx, question.subject if question.wants == "latest" else query, words, has_vectors)
    except ModelMissing as error:
        missing = str(error)
    judge = hybrid.Judge(
        lambda scope: (bool(scope.name) and scope.name == filters.place_name) or covers(scope, ctx.checkout),
        lambda names: read_with_applicability(store, repository, names, history),
    )
    where = SearchScope(repository, filters, store.visibility)
    found = hybrid.find(
        store, where, words, semantic, exact, judge, question=question, limit=limit, platform=sys.platform
    )
    return SearchResults(found, missing)


def _vector_search(ctx: AppContext, query: str, words: KeywordQuery, has_vectors: bool) -> hybrid.VectorSearch | None:
    # A letter or two, or punctuation, is near to anything.
    if not (model := ctx.settings.embedding_model) or all(len(term) < 2 for term in words.rarity):
        return None
    files = model_in_use(model)
    if not has_vectors:
        return None
    from hardwon.recall.semantic import query_vector, similarities

    vector = query_vector(files, query)
    # A laptop's new memories may wait an hour for their vectors, and a server's only some seconds.
    measure = partial(similarities, ctx.store, files, vector) if ctx.has_checkout else None
    neighbours = ctx.store.vector_search(ctx.repository, model, vector)
    return hybrid.VectorSearch(neighbours, ctx.settings.search_floor, measure)


def _moment(text: str) -> float:
    """Return the timestamp of a date, or of a span before now; 0 for no text."""
    if not text:
        return 0.0
    if (span := seconds_in(text)) is not None:
        return max(time.time() - span, 1.0)
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError) as error:
        raise BadInput(
            f"`{text[:40]}` is not a time.", "Write it as 2026-03-01, or as 30d for that long ago."
        ) from error
