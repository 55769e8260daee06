"""Previews an erasure, and then carries it out. A text to erase is posted, so that no address or history keeps it."""

from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Form, Response

from hardwon.model.errors import BadInput, NotFound
from hardwon.web.rendering import render
from hardwon.web.requests import PageRequest, Reviewer
from hardwon.web.statuses import status_of
from hardwon.workflows.erasure.forget import ErasureTarget
from hardwon.workflows.memories import browse

router = APIRouter(prefix="/erase")
By = Annotated[Literal["id", "matching", "person", "repository"], Form()]
Field = Annotated[str, Form()]
_MOST_SHOWN = 30


@router.get("")
def erasure_page(page_request: Reviewer) -> Response:
    return render(page_request, "erase", by="id", name="", error=None)


@router.post("/preview")
def preview_erasure(page_request: Reviewer, by: By, name: Field = "") -> Response:
    try:
        return _preview(page_request, by, name.strip(), has_changed=False)
    except (NotFound, BadInput) as error:
        return render(page_request, "erase", status_of(error), by=by, name=name, error=error)


@router.post("")
def erase(page_request: Reviewer, by: By, extent: Field, name: Field = "") -> Response:
    """Erase the target, or preview it again if it has changed. `extent` is the stamp of the agreed preview."""
    name = unquote(name)
    try:
        with page_request.context() as ctx:
            receipt = page_request.user.forget(ctx, _target(by, name), dry_run=False, seen=extent)
    except BadInput:  # if the target itself is at fault, the preview says so
        return _preview(page_request, by, name, has_changed=True)
    return render(page_request, "erased", receipt=receipt)


def _preview(page_request: PageRequest, by: str, name: str, *, has_changed: bool) -> Response:
    with page_request.context() as ctx:
        receipt = page_request.user.forget(ctx, _target(by, name), dry_run=True)
        marked = browse.as_stored(ctx, receipt.memories[:_MOST_SHOWN])
    shown = {"receipt": receipt, "marked": marked, "most_shown": _MOST_SHOWN, "has_changed": has_changed}
    return render(page_request, "erase_preview", 409 if has_changed else 200, by=by, name=name, **shown)


def _target(by: str, name: str) -> ErasureTarget:
    if by != "repository" and not name:
        raise BadInput("Nothing was named.", "Give an id, a text or a name.")
    targets = {
        "id": ErasureTarget(id=name),
        "matching": ErasureTarget(matching=name),
        "person": ErasureTarget(person=name),
    }
    return targets.get(by, ErasureTarget(repository=True))
