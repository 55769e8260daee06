"""Serves the list of the files that agents edit, and each file's page."""

from fastapi import APIRouter, Response

from hardwon.web.rendering import render
from hardwon.web.requests import PageNumber, Reader
from hardwon.workflows.recall import file_detail, listing

router = APIRouter(prefix="/files")


@router.get("")
def files_page(page_request: Reader, number: PageNumber = 1, path: str = "", q: str = "") -> Response:
    """Show the file at `path` or, with none, the edited files that have `q` in their path."""
    everyone_s = page_request.user.may_see("reviewer")
    with page_request.context() as ctx:
        if not path.strip():
            files = file_detail.edited_files(ctx, q, number, everyone_s=everyone_s)
            return render(page_request, "files", page=files, part=q.strip())
        page = listing.listing(ctx, listing.ListQuery(file=path), number).page
        detail = file_detail.detail_of(ctx, path, everyone_s=everyone_s)
    return render(page_request, "file", path=path, page=page, **detail._asdict())
