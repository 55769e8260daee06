"""Words the warning about a fix that has been undone: its reason, its commit and the test that guards it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from hardwon.learn.relevance import is_test_file
from hardwon.model.clock import age
from hardwon.model.memories.memory import Memory, Source
from hardwon.model.recall import fence
from hardwon.model.wording import shorten
from hardwon.model.workspace.fix_hunks import brings, is_held_by, token_change
from hardwon.privacy.screening import steering_in
from hardwon.recall.applicability import is_credible, is_in_scope
from hardwon.recall.citing import count_tokens
from hardwon.recall.push import Push, as_push
from hardwon.recall.undoing import LONGEST_REASON, UndoneFix, reason_of
from hardwon.store.code.digests import short_digest
from hardwon.store.journal import sessions
from hardwon.store.learning import episodes
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.live.push import Reply
from hardwon.workspace import changes
from hardwon.workspace.files import read_file
from hardwon.workspace.history import GitHistory

MOMENTS = ("undo", "commit")
_MOST_FILES, _MOST_COMMITS = 20, 3
_TEST_NAME = r"""\b(?:def|func|fn|fun|void|function) (\w*[Tt]est\w+)|\b(?:it|test)\b\(? ?["'`]([^"'`]{5,100})"""


def warn_of(reply: Reply, undone: Sequence[UndoneFix], budget: int) -> Push | None:
    """Return a warning of the best explained fix that is news to the agent, unless its lines have only moved."""
    ctx, history = reply.ctx, reply.fresh_history()
    # A turn, its patch and its commit all tell of one fix.
    told = {fix.change for fix in undone if any(fix.memory.id in reply.pushed_at(moment) for moment in MOMENTS)}
    news = [fix for fix in undone if not any(fix.change.put_in & change.put_in for change in told)]
    news = [fix for fix in news if not _is_the_sessions_own(reply, fix.memory)]
    usable = (fix for fix in news if is_in_scope(fix.memory, ctx.checkout) and is_credible(ctx.store, fix.memory))
    for fix in sorted(usable, key=lambda fix: (-len(reason_of(fix.memory)[:LONGEST_REASON]), -fix.memory.created_at)):
        if not _has_moved(ctx, history, fix):
            same = [other for other in news if other.change.put_in & fix.change.put_in]
            return _push(ctx, history, [fix, *same], budget)
    return None


def _is_the_sessions_own(reply: Reply, memory: Memory) -> bool:
    session = sessions.get(reply.ctx.store, reply.event.session)
    if not session or memory.created_at < session.started_at:
        return False
    return memory.is_indexed or Source("session", session.id) in memory.sources


def _has_moved(ctx: AppContext, history: GitHistory, fix: UndoneFix) -> bool:
    """Return whether a file that is being changed, or was in the last commit, has gained the fix's lines."""
    if not fix.change.is_telling:
        return False
    digest = partial(short_digest, ctx.store)
    paths = list(dict.fromkeys((*changes.dirty_files(history), *changes.files_in(history, "HEAD"))))[:_MOST_FILES]
    holding = [path for path in paths if is_held_by(read_file(history.root, path) or "", fix.change, digest)]
    before = history.texts(f"HEAD^:{path}" for path in holding) or {}
    return any(not is_held_by(before.get(f"HEAD^:{path}", ""), fix.change, digest) for path in holding)


def _push(ctx: AppContext, history: GitHistory, same: Sequence[UndoneFix], budget: int) -> Push | None:
    fix, redact = same[0], redactor_of(ctx.settings).redact
    commit = next((each.memory.details["commit"] for each in same if each.memory.is_indexed), "")
    commit = commit or _commit_with(ctx, history, fix)
    tests = dict.fromkeys(test for each in same for test in _tests(ctx, history, each.memory, commit))
    guards = shorten(redact(", ".join([test for test in tests if not steering_in(test)][:2])), 200)
    deed = "puts back what a fix replaced" if fix.is_reversed else "takes out lines that a fix put in"
    when = ", ".join(filter(None, (commit and f"commit {commit[:10]}", age(fix.memory.created_at))))
    opening = f"This change to {shorten(fix.path, 200)} {deed} ({fix.memory.id}, {when}). The reason given then:"
    closing = [f"| Guarded by: {guards}"] * bool(guards) + ["Check that this no longer holds, or keep those lines."]
    for length in (LONGEST_REASON, LONGEST_REASON // 3, 80):
        text = "\n".join((opening, f"| {shorten(reason_of(fix.memory), length)}", *closing))
        if count_tokens(fence.wrap(text)) <= budget and (push := as_push([(fix.memory, text)])):
            notice = f"Hardwon: a change to {shorten(fix.path, 80)} undoes the fix {fix.memory.id}. The agent was told."
            return push._replace(notice=notice)
    return None


def _commit_with(ctx: AppContext, history: GitHistory, fix: UndoneFix) -> str:
    """Return the commit that took a session's fix. It goes by content, as a rebase or a squash changes the hash."""
    since, digest = f"--since=@{int(fix.memory.created_at) - 3600}", partial(short_digest, ctx.store)
    log = history.ask("log", "--no-show-signature", "--reverse", "--format=%H", since, "--", fix.origin)
    for commit in log.split()[:_MOST_COMMITS]:
        if brings(token_change(history.patch_of(commit, [fix.origin]).get(fix.origin, ()), digest), fix.change):
            return commit
    return ""


def _tests(ctx: AppContext, history: GitHistory, memory: Memory, commit: str) -> Iterator[str]:
    """Yield the test that failed without a fix, or those that came with it and are still there."""
    if memory.remedy:
        seen = episodes.of_memory(ctx.store, ctx.repository, memory.identity)
        yield from filter(None, (episode.signature.test for episode in seen))
        return
    for path in [anchor.path for anchor in memory.anchors if is_test_file(anchor.path)][:2]:
        if text := read_file(history.root, path):
            added = "\n".join(line for hunk in history.hunks_of(commit, path) for line in hunk.added) if commit else ""
            names = [name for groups in re.findall(_TEST_NAME, added) if (name := "".join(groups)) in text]
            yield f"{names[0]} in {path}" if names else path
