"""Shows the queue of proposals and conflicts, and takes the decisions on them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Query, Response

from hardwon.model import paging
from hardwon.model.memories.memory import Memory
from hardwon.web.rendering import redirect, render
from hardwon.web.requests import PageNumber, PageRequest, Reviewer
from hardwon.workflows.memories import review

router = APIRouter()
_ON_A_PAGE = 15


def _shown(
    seen: Annotated[list[str] | None, Form()] = None, version: Annotated[int | None, Form()] = None
) -> review.Seen:
    """Return what a form says that it showed. A page from before an upgrade gives only the version."""
    return review.Seen(seen or (), version)


Shown = Annotated[review.Seen, Depends(_shown)]


@router.get("/review")
def review_page(
    page_request: Reviewer, number: PageNumber = 1, everything: Annotated[bool, Query(alias="all")] = False
) -> Response:
    with page_request.context() as ctx:
        queue = review.waiting(ctx, everything=everything)
        cases: list[tuple[Memory, ...]] = [*queue.conflicts, *((proposal,) for proposal in queue.proposals)]
        # The last decision on a page may have emptied it.
        page = paging.cut_from(cases, min(number, max(len(cases) - 1, 0) // _ON_A_PAGE + 1), _ON_A_PAGE)
        review.note_shown(ctx, [case[0] for case in page.items if len(case) == 1])
        cards = {case[0].id: review.card_for(ctx, case[0]) for case in page.items if len(case) == 1}
        left_out = review.left_out(ctx, queue)
    return render(page_request, "review", queue=queue, page=page, cards=cards, everything=everything, left_out=left_out)


@router.post("/memories/{memory}/decision")
def decide_on_memory(
    page_request: Reviewer,
    memory: str,
    deed: Annotated[Literal["approved", "rejected", "kept", "kept all"], Form()],
    seen: Shown,
) -> Response:
    """Approve or reject a memory, or resolve its conflict."""
    with page_request.context() as ctx:
        if deed == "approved":
            decided = review.approve(ctx, memory, seen)
        elif deed == "rejected":
            decided = review.reject(ctx, memory, seen)
        else:
            decided = review.resolve(ctx, memory, seen, keep_all=deed == "kept all")
    return _onward(page_request, decided, deed)


def _onward(page_request: PageRequest, decided: Memory, deed: str) -> Response:
    """Redirect to the same place in the queue if the decision was made there, or else to the memory's page."""
    place = {name: page_request.request.query_params.get(name) for name in ("at", "page", "all")}
    path = ("review",) if place["at"] else ("memories", decided.id)
    return redirect(page_request, *path, **place, done=deed, of=decided.id)
