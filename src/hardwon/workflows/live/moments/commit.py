"""Speaks after a commit: of a fix that it undid, or a file that it lacks and that nearly always goes with the rest."""

import os
from collections.abc import Iterator, Sequence

from hardwon.model.recall import fence
from hardwon.model.wording import shorten
from hardwon.model.workspace.checkouts import Commit
from hardwon.privacy.screening import steering_in
from hardwon.recall.citing import count_tokens
from hardwon.recall.companions import MOST_FILES, Companion, missing_from
from hardwon.recall.push import Push, room_after
from hardwon.store.code import fix_hunks
from hardwon.store.code.digests import short_digest
from hardwon.store.journal import sessions
from hardwon.workflows.live.moments.undo import warning
from hardwon.workflows.live.push import Reply
from hardwon.workspace import trunk

_MOST_COMMITS, _MOST_NAMED, _SLACK = 10, 3, 60


def select(reply: Reply, budget: int) -> Iterator[Push | None]:
    """Yield the warning, for edits that no hook saw as such, and then the companions."""
    ctx, event = reply.ctx, reply.event
    commits = trunk.commits_since(trunk.Tip(0, ctx.checkout.commit, ctx.checkout.root), "", _MOST_COMMITS)
    began = event.time - (event.duration_ms or 0) / 1000 - _SLACK
    if not commits or (made := commits[-1]).hash != ctx.checkout.commit or made.time < began:
        return
    if len(made.files) > MOST_FILES or (event.exit_code and made.hash[:7] not in event.output):
        return
    patch = reply.fresh_history().patch_of(made.hash, made.files) if fix_hunks.exist(ctx.store, ctx.repository) else {}
    yield (undone := warning(reply, patch, budget))
    yield _companions(reply, commits, room_after(undone, budget))


def _companions(reply: Reply, commits: Sequence[Commit], budget: int) -> Push | None:
    """Return the missing companions, but for those that were named before or that the session committed earlier."""
    ctx, session = reply.ctx, sessions.get(reply.ctx.store, reply.event.session)
    done = {path for commit in commits if session and commit.time > session.started_at for path in commit.files}
    missing = {
        name: each
        for each in missing_from(ctx.store, ctx.repository, reply.fresh_history(), commits[-1].files)
        if (name := f"f_{short_digest(ctx.store, each.path)}") not in reply.known  # it is logged as a memory would be
        and each.path not in done
        and os.path.isfile(os.path.join(ctx.checkout.root, each.path))
        and not steering_in(f"{each.path} {each.of}")
    }
    for count in range(min(len(missing), _MOST_NAMED), 0, -1):
        names = list(missing)[:count]
        text = fence.wrap("\n".join(("That commit may lack a file:", *(_line(missing[name]) for name in names))))
        if (tokens := count_tokens(text)) <= budget:
            notice = f"Hardwon: that commit lacks {shorten(missing[names[0]].path, 100)}, which usually changes too."
            return Push(text, notice, dict.fromkeys(names, tokens // count))
    return None


def _line(companion: Companion) -> str:
    times = f"{companion.together} of the last {companion.commits} commits"
    return f"| {shorten(companion.path, 200)} changed in {times} that changed {shorten(companion.of, 200)}"
