"""Follows an agent from the folder where its MCP server was started to the checkout where it now works."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from hardwon.hosts import actors
from hardwon.store.journal import sessions, timeline
from hardwon.store.journal.sessions import SessionRecord
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.startup.open_context import build_context, open_context

_LATEST_SESSIONS = 20
_CLEARED_WITHIN_SECONDS = 10


@contextmanager
def open_agents_context(started_in: str) -> Iterator[AppContext]:
    """Yield the context of the worktree in which hooks last saw the agent, or else of the folder where it started."""
    with open_context(started_in, actors.agent()) as ctx:
        worktree = _latest_worktree(ctx)
        has_moved = worktree and worktree != ctx.checkout.root and os.path.isdir(worktree)
        yield build_context(ctx.home, ctx.store, worktree, ctx.actor) if has_moved else ctx


def _latest_worktree(ctx: AppContext) -> str:
    named = sessions.named(ctx.store, ctx.repository, ctx.actor.session) if ctx.actor.session else []
    session, worktree = next(iter(named), None), ""
    while session and (last := timeline.last_of(ctx.store, session.id)):
        worktree, was_cleared = last.worktree, (last.type, last.text) == ("session_end", "clear")
        session = _successor(ctx, session, worktree) if was_cleared else None
    return worktree


def _successor(ctx: AppContext, cleared: SessionRecord, worktree: str) -> SessionRecord | None:
    """Return the session that `/clear` began. The server lives on, and was told only the first one's id."""
    later = (
        session
        for session in sessions.recent(ctx.store, ctx.repository, _LATEST_SESSIONS)
        if (session.host, session.worktree) == (cleared.host, worktree)
        and 0 < session.started_at - cleared.active_at < _CLEARED_WITHIN_SECONDS
    )
    return min(later, key=lambda session: session.started_at, default=None)
