"""Ties new memories to the code: a fix to the lines that it put in, and a finding to the symbols that it names."""

import time
from collections.abc import Sequence
from functools import partial

from hardwon.govern import gate
from hardwon.learn.knowledge.fix_lines import MOST_FILES_OF_A_FIX, explained_by, guarded_hunks, patch_of, says_it_fixes
from hardwon.learn.relevance import is_code
from hardwon.model.memories.memory import Memory
from hardwon.model.paging import batches
from hardwon.model.workspace.diffs import Patch, parse_patch
from hardwon.model.workspace.mentions import symbols_named_in
from hardwon.runs.steps import files_touched, in_any_checkout
from hardwon.store import knowledge
from hardwon.store.code import fix_hunks
from hardwon.store.code.digests import short_digest
from hardwon.store.journal import timeline
from hardwon.store.learning import episodes
from hardwon.store.memories import memories
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workspace.anchoring import anchor_symbols
from hardwon.workspace.history import GitHistory
from hardwon.workspace.past_files import PastFiles

_BATCH, _MOST_SYMBOLS = 25, 3


def tie_to_code(ctx: AppContext) -> None:
    """Index the hunks of the fixes, and anchor the findings, that were written since the last time."""
    store, repository, now = ctx.store, ctx.repository, time.time()
    since = float(knowledge.mark(store, repository, "code") or 0)
    if new := knowledge.written_since(store, repository, ("summary", "fix", "finding"), since if since <= now else 0):
        _index_fixes(ctx, [memory for memory in new if memory.kind != "finding"])
        _anchor_findings(ctx, [memory for memory in new if memory.kind == "finding" and memory.derived])
        with store.transaction():
            knowledge.set_mark(store, repository, "code", state=str(now))


def _index_fixes(ctx: AppContext, found: Sequence[Memory]) -> None:
    digest = partial(short_digest, ctx.store)
    for batch in batches(found, _BATCH):
        hunks = {each.id: list(guarded_hunks(patch, digest)) for each in batch if (patch := _fixing_patch(ctx, each))}
        with ctx.store.transaction():
            for memory in memories.get_many(ctx.store, hunks):  # one may have been erased meanwhile
                fix_hunks.replace(ctx.store, ctx.repository, memory.id, hunks[memory.id])


def _fixing_patch(ctx: AppContext, memory: Memory) -> Patch:
    """Return the patch of a commit that says it fixes, a turn that gave its reason, or an edit that mended a test."""
    if memory.details.get("indexed") == "commit":
        paths = [anchor.path for anchor in memory.anchors if is_code(anchor.path)]
        if len(paths) > MOST_FILES_OF_A_FIX or not says_it_fixes(memory.text):
            return {}
        return GitHistory(ctx.checkout).patch_of(memory.details["commit"], paths)
    if reason := memory.details.get("reason"):
        patch = explained_by(reason, patch_of(timeline.cited_by(ctx.store, memory)))
        return {in_any_checkout(path): hunks for path, hunks in patch.items()}
    if (remedy := memory.remedy) and remedy.diff:
        seen = episodes.of_memory(ctx.store, ctx.repository, memory.identity)
        return parse_patch(remedy.diff) if any(episode.signature.test for episode in seen) else {}
    return {}


def _anchor_findings(ctx: AppContext, findings: Sequence[Memory]) -> None:
    """Anchor each finding to its symbols as they were when it was made, which may be long before this."""
    waiting = [memory for memory in findings if memory.anchors and not any(anchor.name for anchor in memory.anchors)]
    files = PastFiles(GitHistory(ctx.checkout, 600), min((memory.created_at for memory in waiting), default=0))
    is_secret = redactor_of(ctx.settings).withholds
    for memory in waiting:
        if not (names := symbols_named_in(memory.text)):
            continue
        edited = files_touched(timeline.cited_by(ctx.store, memory))
        paths = (anchor.path for anchor in memory.anchors if not is_secret(anchor.path))
        then = (files.at(path, memory.created_at, was_edited=path in edited) for path in paths)
        symbols = [anchor for file in then if file for anchor in anchor_symbols(*file, names)]
        if symbols := sorted(symbols, key=lambda anchor: names.index(anchor.name))[:_MOST_SYMBOLS]:
            with ctx.store.transaction():
                gate.add_anchors(ctx.store, memory.id, symbols)
