"""Serves the search page and each memory's page, and takes feedback and pins."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from hardwon.model.kinds import KINDS
from hardwon.model.memories.confidence import Feedback
from hardwon.model.memories.memory import STATUSES
from hardwon.upkeep.launch import start_upkeep
from hardwon.web.pages.review import Shown
from hardwon.web.rendering import redirect, render
from hardwon.web.requests import Agent, PageNumber, Reader, Reviewer
from hardwon.workflows.memories import review
from hardwon.workflows.recall import listing
from hardwon.workflows.recall.memory_detail import detail_of

router = APIRouter(prefix="/memories")


@router.get("")
def memories_page(
    page_request: Reader,
    number: PageNumber = 1,
    q: str = "",
    kind: str = "",
    status: str = "active",
    file: str = "",
    commit: str = "",
) -> Response:
    if file and not q.strip():
        return redirect(page_request, "files", path=file)
    wanted = listing.ListQuery(q.strip(), "", commit, kind, "" if status == "any" else status)
    with page_request.context() as ctx:
        page, missing = listing.listing(ctx, wanted, number)
        outline = listing.commit_outline(ctx, commit) if commit else None
        is_embedding = bool(wanted.words) and listing.awaits_embedding(ctx)
        if is_embedding and not page_request.user.role:  # a team's server embeds by itself
            start_upkeep(ctx.home)
    search = {"wanted": wanted, "is_unfiltered": wanted == listing.ListQuery(), "kinds": KINDS, "statuses": STATUSES}
    return render(
        page_request, "memories", 200, page=page, missing=missing, is_embedding=is_embedding, commit=outline, **search
    )


@router.get("/{memory}")
def memory_page(page_request: Reader, memory: str) -> Response:
    with page_request.context() as ctx:
        detail = detail_of(ctx, memory, everyone_s_sessions=page_request.user.may_see("reviewer"))
        card = review.card_for(ctx, detail.memory)
    return render(page_request, "memory", card=card, **detail._asdict())


@router.post("/{memory}/feedback")
def rate_memory(page_request: Agent, memory: str, verdict: Annotated[Feedback, Form()], seen: Shown) -> Response:
    with page_request.context() as ctx:
        rated = review.rate_as_person(ctx, memory, verdict, seen)
    return redirect(page_request, "memories", rated.id, done="rated", of=rated.id)


@router.post("/{memory}/pin")
def pin_memory(
    page_request: Reviewer,
    memory: str,
    deed: Annotated[Literal["pinned", "unpinned"], Form()],
    seen: Shown,
) -> Response:
    with page_request.context() as ctx:
        pinned = review.pin(ctx, memory, seen, pinned=deed == "pinned")
    return redirect(page_request, "memories", pinned.id, done=deed, of=pinned.id)
