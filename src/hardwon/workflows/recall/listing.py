"""Lists memories a page at a time: those that answer a question, bear on a file or a commit, or are of one kind."""

from contextlib import suppress
from typing import NamedTuple

from hardwon.model import paging
from hardwon.model.choices import one_of
from hardwon.model.errors import BadInput, NotFound
from hardwon.model.kinds import KINDS
from hardwon.model.memories.memory import STATUSES, Memory
from hardwon.model.paging import Page
from hardwon.privacy.text import readable
from hardwon.store.memories import memories, mentions
from hardwon.store.recall import vectors
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.handoffs.commit_summaries import Turns
from hardwon.workflows.memories.browse import active_or_proposed, checked_and_read
from hardwon.workflows.recall import search
from hardwon.workflows.recall.memory_detail import commits_of, files_of
from hardwon.workflows.recall.printed_errors import answers_to
from hardwon.workflows.recall.why import reasons_for
from hardwon.workspace.history import GitHistory

PAGE_SIZE = 20
# A ranking depends on how many are asked for, so every page is cut from the same one.
_MOST_HITS = 3 * PAGE_SIZE
_MOST_REASONS = 10  # of `why`, since each costs a look at a commit
_GIT_SECONDS = 3.0  # someone is waiting for the page
_FEW_WITHOUT_VECTORS = 32  # background upkeep lets so many wait for their vectors


class ListQuery(NamedTuple):
    """What to list. The first of `words`, `file` and `commit` that is set decides; with none, kind and status do."""

    words: str = ""
    file: str = ""
    commit: str = ""
    kind: str = ""
    status: str = "active"  # or empty for any. A search finds only active memories.


class Listing(NamedTuple):
    """A page of memories, and why semantic search was left out if it was."""

    page: Page[Memory]
    missing: str = ""  # why only keyword search was used


class CommitOutline(NamedTuple):
    """What git says of a commit."""

    subject: str
    time: float
    files: list[str]


def listing(ctx: AppContext, wanted: ListQuery, number: int) -> Listing:
    """Return one page of the memories that a query asks for."""
    if wanted.words.strip():
        filters, history = search.filters_from([wanted.kind]), GitHistory(ctx.checkout, _GIT_SECONDS)
        hits, missing = search.search_memories(ctx, wanted.words, _MOST_HITS, filters, history)
        answers = [each for each in answers_to(ctx, readable(wanted.words)) if wanted.kind in ("", each.kind)]
        stored = memories.get_many(ctx.store, (hit.memory.id for hit in hits))  # a hit's signals are weighed in already
        return Listing(_page(ctx, [*answers, *stored], number), missing)
    if wanted.file:
        return Listing(_page(ctx, _about_file(ctx, readable(wanted.file)), number))
    if wanted.commit:
        return Listing(_page(ctx, _about_commit(ctx, readable(wanted.commit)), number))
    kind = wanted.kind and one_of(wanted.kind, KINDS, "kind")
    status = wanted.status and one_of(wanted.status, STATUSES, "status")
    page = paging.fetched(
        lambda offset, limit: memories.of_kind_and_status(ctx.store, ctx.repository, kind, status, offset, limit),
        number,
        PAGE_SIZE,
    )
    return Listing(page._replace(items=checked_and_read(ctx, page.items)))


def procedures(ctx: AppContext, number: int) -> Page[Memory]:
    """Return one page of the active procedures, and then those that wait for review."""
    return _page(ctx, active_or_proposed(ctx, ["procedure"]), number)


def awaits_embedding(ctx: AppContext) -> bool:
    """Return whether memories lack their vectors, as after an import, so that a search finds them by words alone."""
    model = ctx.settings.embedding_model
    if not (model and memories.count(ctx.store, ctx.repository) and (count := vectors.count_missing(ctx.store, model))):
        return False
    return count > _FEW_WITHOUT_VECTORS or not vectors.exist(ctx.store, ctx.repository, model)


def commit_outline(ctx: AppContext, name: str) -> CommitOutline | None:
    """Return a commit's subject, time and files, or None if this checkout lacks it."""
    history = GitHistory(ctx.checkout)
    if not (commit := ctx.has_checkout and history.resolve(readable(name))):
        return None
    made_at, _, subject = history.ask("log", "-1", "--no-show-signature", "--format=%ct %s", commit).partition(" ")
    return CommitOutline(
        redactor_of(ctx.settings).redact(subject.strip()), float(made_at or 0), history.files_of(commit)
    )


def _about_file(ctx: AppContext, path: str) -> list[Memory]:
    """Return what `why` says of a file, and then the other memories that name it."""
    explained = []
    with suppress(NotFound, BadInput):  # it may be on another branch, or outside the repository
        explained = reasons_for(ctx._replace(folder=""), path, _MOST_REASONS, GitHistory(ctx.checkout, _GIT_SECONDS))
    named = [each for each in mentions.may_name(ctx.store, ctx.repository, path) if path in files_of(each)]
    return [*explained, *_active_first(named)]


def _about_commit(ctx: AppContext, commit: str) -> list[Memory]:
    """Return the turns whose changes a commit took, and then the memories that cite it or were learned at it."""
    history = GitHistory(ctx.checkout)
    whole = ctx.has_checkout and history.resolve(commit)  # it may be on another machine, or rewritten since
    turns = Turns(ctx, history).taken_by(whole) if whole else []
    named = [each for each in mentions.may_name(ctx.store, ctx.repository, commit) if commit in commits_of(each)]
    return [*(memory for turn in turns for memory in (turn.summary, *turn.decisions)), *_active_first(named)]


def _active_first(found: list[Memory]) -> list[Memory]:
    return sorted(found, key=lambda memory: memory.status != "active")


def _page(ctx: AppContext, found: list[Memory], number: int) -> Page[Memory]:
    """Return one page of the memories, each in the first place that it has."""
    distinct: dict[str, Memory] = {}
    for memory in found:
        distinct.setdefault(memory.id, memory)
    page = paging.cut_from(list(distinct.values()), number, PAGE_SIZE)
    return page._replace(items=checked_and_read(ctx, page.items))
