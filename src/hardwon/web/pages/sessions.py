"""Serves the list of sessions, and each one's timeline."""

from fastapi import APIRouter, Response

from hardwon.web.rendering import render
from hardwon.web.requests import PageNumber, Reader
from hardwon.workflows.recall import session_search, timelines

router = APIRouter(prefix="/sessions")


@router.get("")
def sessions_page(page_request: Reader, number: PageNumber = 1, q: str = "", error: str = "") -> Response:
    """Show the sessions: those that met the signature `error`, those that hold the words `q`, or else all."""
    everyone_s, met = page_request.user.may_see("reviewer"), None
    with page_request.context() as ctx:
        if error:
            met = session_search.sessions_that_met(ctx, error, number, everyone_s=everyone_s)
            page = met.page
        elif q.strip():
            page = session_search.sessions_holding(ctx, q, number, everyone_s=everyone_s)
        else:
            page = timelines.outlines(ctx, number, everyone_s=everyone_s).map(session_search.SessionMatch)
    return render(page_request, "sessions", page=page, words=q.strip(), met=met)


@router.get("/{session}")
def session_page(
    page_request: Reader, session: str, number: PageNumber = 1, failed: bool = False, at: str = ""
) -> Response:
    """Show a page of a session's timeline. `at` names an event, which decides the page and is marked on it."""
    failed = failed and not at
    with page_request.context() as ctx:
        outline = timelines.outline_of(ctx, session, everyone_s=page_request.user.may_see("reviewer"))
        number = timelines.page_holding(ctx, outline.session, at) if at else number
        page = timelines.steps(ctx, outline.session, number, failed=failed)
        is_own = timelines.is_own(ctx, outline.session)
    return render(page_request, "session", outline=outline, page=page, failed=failed, is_own=is_own, at=at)
