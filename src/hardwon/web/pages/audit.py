"""Shows and verifies the audit log, which covers the whole store and not one repository."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Response

from hardwon.evaluate.formats import as_csv
from hardwon.model import paging
from hardwon.web.rendering import download, render
from hardwon.web.requests import Admin, PageNumber
from hardwon.workflows.core import audit

router = APIRouter(prefix="/audit")
_ON_A_PAGE, _IN_A_FILE = 50, 100_000
_COLUMNS = ("sequence", "time", "actor", "action", "subject", "digest", "hash", "detail")


def _filters(about: str = "", person: str = "", action: str = "") -> dict[str, Any]:
    return {"about": about.strip(), "person": person, "action": action}


Filters = Annotated[dict[str, Any], Depends(_filters)]


@router.get("")
def audit_page(page_request: Admin, filters: Filters, number: PageNumber = 1) -> Response:
    with page_request.user.everywhere() as ctx:
        page = paging.fetched(
            lambda offset, limit: audit.entries(ctx, limit, offset=offset, **filters)[::-1], number, _ON_A_PAGE
        )
        people, actions = audit.people_and_actions(ctx)
    return render(
        page_request, "audit", page=page, filters=filters, people=people, actions=actions, in_a_file=_IN_A_FILE
    )


@router.get("/latest.csv")
def audit_table(page_request: Admin, filters: Filters) -> Response:
    """Return the latest entries as a CSV download."""
    with page_request.user.everywhere() as ctx:
        entries = audit.entries(ctx, _IN_A_FILE, **filters)
    return download("hardwon-audit.csv", as_csv([_COLUMNS, *([entry[name] for name in _COLUMNS] for entry in entries)]))


@router.post("/verification")
def verify_the_log(page_request: Admin) -> Response:
    with page_request.user.everywhere() as ctx:
        verified = audit.verify(ctx)
    return render(page_request, "audit_verified", **{"unproven": 0, **verified})
