"""Reads the default branch's new commit messages, and withdraws those that were reverted or rewritten."""

import time
from collections.abc import Iterable, Sequence

from hardwon.learn.knowledge.commit_messages import commit_fingerprint, commit_memory, reverted_by
from hardwon.learn.knowledge.fix_lines import FIX_CUES, MOST_FILES_OF_A_FIX, says_it_fixes
from hardwon.learn.knowledge.indexed import MOST_FILES
from hardwon.learn.relevance import is_code
from hardwon.model.memories.memory import Memory, Scope
from hardwon.model.workspace.checkouts import Commit
from hardwon.store import knowledge
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.knowledge import admit
from hardwon.workspace import trunk
from hardwon.workspace.trunk import Tip

_MOST_COMMITS, _MOST_OLDER_FIXES = 500, 1000


def index_commits(ctx: AppContext, tip: Tip, known: str) -> int:
    """Index the commits since `known`, and return how many memories were added, changed or withdrawn."""
    commits = trunk.commits_since(tip, known, _MOST_COMMITS)
    if not known:  # a fix's lines may stand for years
        older = trunk.mentioning(tip, FIX_CUES, _MOST_OLDER_FIXES, skip=_MOST_COMMITS)
        commits = [*filter(_is_a_small_fix, reversed(older)), *commits]
    changed = admit.admit(ctx, _memories(ctx, commits))
    for commit in commits:
        undone = [commit_fingerprint(name) for name in reverted_by(commit)]
        changed += admit.withdraw(ctx, undone, f"commit {commit.hash[:10]} reverted it")
    cited = [source for source in knowledge.first_sources(ctx.store, ctx.repository, "commit") if source.isalnum()]
    strays = (admit.stored(ctx, commit_fingerprint(name)) for name in sorted(trunk.not_in(tip, cited)))
    lost = [stray.fingerprint for stray in strays if stray and stray.scope.place != "branch"]
    return changed + admit.withdraw(ctx, lost, "the commit is no longer in the default branch")


def index_named(ctx: AppContext, names: Sequence[str]) -> None:
    """Index the named commits that have not been read, because they are too old or are not merged yet."""
    unread = [name for name in names if not admit.stored(ctx, commit_fingerprint(name))]
    found = _memories(ctx, trunk.commits_named(ctx.checkout.root, unread))
    if not found or not (tip := trunk.tip_of(ctx.checkout.root)):
        return
    unmerged, branch = trunk.not_in(tip, unread), Scope(place="branch", name=ctx.checkout.branch)
    merged = [memory for memory in found if memory.details["commit"] not in unmerged]
    ours = [memory._replace(scope=branch) for memory in found if memory.details["commit"] in unmerged and branch.name]
    admit.admit(ctx, [*merged, *ours])


def _is_a_small_fix(commit: Commit) -> bool:
    return says_it_fixes(commit.message) and 0 < sum(map(is_code, commit.files)) <= MOST_FILES_OF_A_FIX


def _memories(ctx: AppContext, commits: Iterable[Commit]) -> list[Memory]:
    redact = redactor_of(ctx.settings).redact
    safe = (
        Commit(name, min(moment, time.time()), redact(message), tuple(p for p in files[:MOST_FILES] if redact(p) == p))
        for name, moment, message, files in commits
    )
    return list(filter(None, map(commit_memory, safe)))
