"""Shows and verifies the audit log, which covers the whole store and not one repository."""

from fastapi import APIRouter, Response

from hardwon.evaluate.formats import as_csv
from hardwon.model import paging
from hardwon.web.rendering import download, render
from hardwon.web.requests import Admin, PageNumber
from hardwon.workflows.core import audit

router = APIRouter(prefix="/audit")
_ON_A_PAGE, _IN_A_FILE = 50, 100_000
_COLUMNS = ("sequence", "time", "actor", "action", "subject", "digest", "hash", "detail")


@router.get("")
def audit_page(page_request: Admin, number: PageNumber = 1, about: str = "") -> Response:
    with page_request.context() as ctx:
        page = paging.fetched(
            lambda offset, limit: audit.entries(ctx, limit, about.strip(), offset)[::-1], number, _ON_A_PAGE
        )
    return render(page_request, "audit", page=page, about=about)


@router.get("/latest.csv")
def audit_table(page_request: Admin, about: str = "") -> Response:
    """Return the latest entries as a CSV download."""
    with page_request.context() as ctx:
        entries = audit.entries(ctx, _IN_A_FILE, about.strip())
    return download("hardwon-audit.csv", as_csv([_COLUMNS, *([entry[name] for name in _COLUMNS] for entry in entries)]))


@router.post("/verification")
def verify_the_log(page_request: Admin) -> Response:
    with page_request.context() as ctx:
        verified = audit.verify(ctx)
    return render(page_request, "audit_verified", **{"unproven": 0, **verified})
