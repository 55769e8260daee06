"""Previews an erasure, and then carries it out. A text to erase is posted, so that no address or history keeps it."""

from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, StringConstraints

from hardwon.model.errors import BadInput, HardwonError, NotFound
from hardwon.web.rendering import render
from hardwon.web.requests import Eraser, PageRequest, Reviewer, no_such_repository
from hardwon.web.statuses import status_of
from hardwon.workflows.erasure import forget
from hardwon.workflows.erasure.forget import ErasureTarget, Receipt
from hardwon.workflows.memories import browse

router = APIRouter(prefix="/erase")
TargetKind = Literal["id", "matching", "person", "repository"]
By = Annotated[TargetKind, Form()]
Field = Annotated[str, Form()]
_MOST_SHOWN = 10


@router.get("")
def erasure_page(page_request: Reviewer) -> Response:
    return render(page_request, "erase", by="id", name="", error=None)


@router.post("/preview")
def preview_erasure(page_request: Reviewer, by: By, name: Field = "") -> Response:
    try:
        return _preview(page_request, by, name.strip(), has_changed=False)
    except (NotFound, BadInput) as error:
        return render(page_request, "erase", status_of(error), by=by, name=name, error=error)


class _AgreedPreview(BaseModel):
    """The form under a preview. It carries the preview's words, since nothing else keeps them for a second showing."""

    by: TargetKind
    name: str = ""
    extent: str  # the preview's stamp
    receipt: Annotated[str, StringConstraints(pattern=r"^(x_[0-9a-f]{10})?$")] = ""
    amounts: list[str] = []
    warnings: list[str] = []
    outstanding: list[str] = []


@router.post("")
def erase(page_request: Eraser, form: Annotated[_AgreedPreview, Form()]) -> Response:
    """Erase the target, or preview it again if it has changed. A form that is sent again gets its receipt again."""
    name, user = unquote(form.name), page_request.user
    try:
        if page_request.repository not in page_request.repositories:
            raise no_such_repository()
        with page_request.context() as ctx:
            done = user.forget(ctx, _target(form.by, name), dry_run=False, seen=form.extent, receipt_id=form.receipt)
    except HardwonError as refusal:
        with user.everywhere() as ctx:
            earlier = forget.done_before(ctx, form.receipt)
        if earlier:
            time, unreached = earlier
            return _receipt(page_request, form, form.receipt, time, [*unreached, *form.outstanding])
        if isinstance(refusal, BadInput):  # if the target itself is at fault, the preview says so
            return _preview(page_request, form.by, name, has_changed=True)
        raise
    return _receipt(page_request, done, done.id, done.time, done.outstanding)


def _receipt(
    page_request: PageRequest, erased: Receipt | _AgreedPreview, name: str, time: float, outstanding: list[str]
) -> Response:
    page_request.repositories = page_request.user.repositories()  # this one may have gone
    return render(page_request, "erased", erased=erased, receipt_id=name, time=time, outstanding=outstanding)


def _preview(page_request: PageRequest, by: str, name: str, *, has_changed: bool) -> Response:
    with page_request.context() as ctx:
        receipt = page_request.user.forget(ctx, _target(by, name), dry_run=True)
        marked = browse.as_stored(ctx, receipt.memories[:_MOST_SHOWN])
    shown = {"receipt": receipt, "marked": marked, "most_shown": _MOST_SHOWN, "has_changed": has_changed}
    shown["receipt_id"] = forget.reserve_receipt_id()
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
