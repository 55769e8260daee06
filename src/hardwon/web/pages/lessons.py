"""Serves the pages of rules, procedures and findings, which show more of each than the list of memories does."""

from fastapi import APIRouter, Response

from hardwon.web.rendering import render
from hardwon.web.requests import PageNumber, Reader
from hardwon.workflows.recall import listing, rule_detail

router = APIRouter()


@router.get("/rules")
def rules_page(page_request: Reader, number: PageNumber = 1) -> Response:
    with page_request.context() as ctx:
        page = rule_detail.rules(ctx, number, everyone_s=page_request.user.may_see("reviewer"))
    return render(page_request, "rules", page=page)


@router.get("/procedures")
def procedures_page(page_request: Reader, number: PageNumber = 1) -> Response:
    with page_request.context() as ctx:
        page = listing.procedures(ctx, number)
    return render(page_request, "procedures", page=page)


@router.get("/findings")
def findings_page(page_request: Reader, number: PageNumber = 1, q: str = "") -> Response:
    with page_request.context() as ctx:
        page = listing.listing(ctx, listing.ListQuery(q, kind="finding"), number).page
    return render(page_request, "findings", page=page, words=q.strip())
