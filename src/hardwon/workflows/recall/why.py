"""Explains a piece of code, by following the links between memories, files, commits, failures and owners."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress

from hardwon.learn.knowledge.owners import rule_for
from hardwon.learn.knowledge.repo_files import OWNERS_FILES
from hardwon.model.errors import BadInput, StoreLocked, StoreUnwritable
from hardwon.model.handoffs.footprints import essence
from hardwon.model.memories.memory import AUTHORITIES, Memory
from hardwon.privacy.text import readable
from hardwon.recall.applicability import is_in_scope, with_applicability
from hardwon.recall.companions import USUALLY, Companion, companions_of
from hardwon.store import knowledge
from hardwon.store.memories import memories
from hardwon.store.recall import file_links
from hardwon.workflows.core.audit import note_reads
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.handoffs.commit_summaries import Turns
from hardwon.workflows.knowledge.commits import index_named
from hardwon.workspace.anchoring import split_target
from hardwon.workspace.blame import CodeSpan, FileHistory, history_of, span_at
from hardwon.workspace.files import read_file
from hardwon.workspace.history import GitHistory
from hardwon.workspace.symbols import is_called

_SECONDS, _MOST_COMPANIONS = 20.0, 5


def why(ctx: AppContext, target: str, limit: int = 10) -> list[Memory]:
    """Return the memories behind some code, the closest first and the owners last.

    `target` is `PATH`, `PATH:LINE`, `PATH:FIRST-LAST` or `PATH:SYMBOL`.
    """
    if limit < 1 or not target.strip():
        raise BadInput("`why` needs a path, and a limit of 1 or more.", "Try `hardwon why src/app.py:42`.")
    history = GitHistory(ctx.checkout, _SECONDS)
    hits = [with_applicability(ctx.store, memory, history) for memory in reasons_for(ctx, target, limit, history)]
    note_reads(ctx, hits)
    return hits


def reasons_for(ctx: AppContext, target: str, limit: int, history: GitHistory) -> list[Memory]:
    """Return what `why` does, neither checked for applicability nor logged as read."""
    root = ctx.checkout.root
    span = span_at(history, *split_target(readable(target), root, ctx.folder or root))
    file_history = history_of(history, span)
    if ctx.settings.enabled and knowledge.mark(ctx.store, ctx.repository, "tip"):
        with suppress(StoreLocked, StoreUnwritable):
            index_named(ctx, file_history.commits[:limit])
    turns = _turns_behind(ctx, history, span, file_history, limit)
    rules = (rule for path in OWNERS_FILES for rule in knowledge.of_document(ctx.store, ctx.repository, path))
    owners = list(filter(None, [rule_for(span.path, _usable(ctx, rules))]))
    found = {
        memory.id: memory for memory in _closest_first(ctx, span, file_history, turns, limit) if memory not in owners
    }
    found.update({turn.id: turn for turn in reversed(turns)})  # these name their commit
    return [*list(found.values())[: max(limit - len(owners), 1)], *owners][:limit]


def companions(ctx: AppContext, target: str) -> list[Companion]:
    """Return the files that usually change with the target's file, and that still exist."""
    if not (root := ctx.checkout.root):
        return []
    path, _ = split_target(readable(target), root, ctx.folder or root)
    found = companions_of(ctx.store, ctx.repository, GitHistory(ctx.checkout, _SECONDS), path, USUALLY)
    return [each for each in found if os.path.isfile(os.path.join(root, each.path))][:_MOST_COMPANIONS]


def _turns_behind(
    ctx: AppContext, history: GitHistory, span: CodeSpan, file_history: FileHistory, limit: int
) -> list[Memory]:
    """Return the summary and the decisions of each turn that wrote the span, the latest first."""
    turns, text = Turns(ctx, history), (read_file(history.root, span.path) or "").split("\n")
    found = [
        turn for commit in file_history.commits[:limit] for turn in reversed(turns.taken_by(commit, file_history.names))
    ]
    # One commit may take several turns, of which only one wrote these lines.
    lines = essence(line for first, last in span.lines for line in text[first - 1 : last])
    wrote = [turn for turn in found if any(not mark.footprint.added.isdisjoint(lines) for mark in turn.marks)]
    return [memory for turn in (wrote if span.lines else found) for memory in (turn.summary, *turn.decisions)]


def _closest_first(
    ctx: AppContext, span: CodeSpan, file_history: FileHistory, turns: list[Memory], limit: int
) -> list[Memory]:
    store, repository = ctx.store, ctx.repository
    at_the_file = [memory for name in file_history.names for memory in file_links.anchored_at(store, repository, name)]
    at_the_file += file_links.anchored_at(store, repository, span.path, inside=True)
    at_the_file += [
        failure for name in file_history.names for failure in file_links.of_failures_in(store, repository, name)
    ]
    # A commit that touched the file, but not these lines, says nothing of them.
    about = [memory for memory in _usable(ctx, at_the_file) if memory.details.get("indexed") != "commit"]
    about.sort(
        key=lambda memory: (not memory.rules.pushed_at_file, AUTHORITIES.index(memory.authority), -memory.seen_at)
    )
    exact = [memory for memory in about if _is_about_a_symbol_of(memory, span, file_history)]
    general = [memory for memory in about if not span.lines or _is_about_the_whole(memory, file_history)]
    reasons = [memory for memory in general if memory.rules.pushed_at_file]
    cited = _usable(
        ctx, (memory for commit in file_history.commits for memory in knowledge.citing(store, repository, commit))
    )
    cited = [*turns, *cited] if span.lines else [*cited, *turns]
    # Some lines have few commits, and those are the best answer. A whole file has too many for them to lead.
    lead = cited if span.lines else cited[: max(limit // 3, 1)]
    near = [*exact, *lead, *reasons] if span.lines else [*reasons, *lead]
    linked = _usable(ctx, (other for memory in [*near, *general][:limit] for other in _linked(ctx, memory)))
    around = [memory for folder in _folders(span.path) for memory in _of_folder(ctx, folder)]
    return [*near, *general, *linked, *around, *cited]


def _of_folder(ctx: AppContext, folder: str) -> list[Memory]:
    """Return the memories anchored at a folder, with those from its instruction file last.

    That file can be long, and must not crowd out what the folder is for.
    """
    found = _usable(ctx, file_links.anchored_at(ctx.store, ctx.repository, folder))
    return sorted(found, key=lambda memory: memory.details.get("indexed") == "instructions")


def _linked(ctx: AppContext, memory: Memory) -> Iterator[Memory]:
    """Yield what a memory rests on, what rests on it, and the issue or pull request that it names."""
    yield from knowledge.citing(ctx.store, ctx.repository, memory.id)
    for source in memory.sources:
        if source.type == "memory" and (cited := memories.get(ctx.store, source.id)):
            yield cited
        elif source.type == "github":
            threads = knowledge.citing(ctx.store, ctx.repository, source.id)
            yield from (thread for thread in threads if thread.details.get("indexed") in ("issue", "pull_request"))


def _usable(ctx: AppContext, found: Iterable[Memory]) -> list[Memory]:
    active = (memory for memory in found if memory.status == "active" and memory.repository == ctx.repository)
    return [memory for memory in active if is_in_scope(memory, ctx.checkout)]


def _is_about_a_symbol_of(memory: Memory, span: CodeSpan, file_history: FileHistory) -> bool:
    named = [anchor.name for anchor in memory.anchors if anchor.name and anchor.path in file_history.names]
    return any(is_called(names, name) for name in named for names in span.symbols)


def _is_about_the_whole(memory: Memory, file_history: FileHistory) -> bool:
    own = [anchor for anchor in memory.anchors if anchor.path in file_history.names]
    return not own or any(not anchor.name for anchor in own)


def _folders(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path
