"""Serves the first page, which shows whether memory helps and what costs most."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from hardwon.evaluate.figures import Every
from hardwon.evaluate.formats import FINDINGS, stats_as_csv
from hardwon.evaluate.stats.measure import MOST_DAYS, measure
from hardwon.evaluate.stats.overview import overview
from hardwon.web import charts
from hardwon.web.rendering import download, render
from hardwon.web.requests import Reader
from hardwon.workflows.memories import review
from hardwon.workflows.tasks import operations

router = APIRouter()
Days = Annotated[int | None, Query(ge=0, le=MOST_DAYS)]  # 0 is all history


@router.get("/")
def overview_page(page_request: Reader, days: Days = None, every: Every | None = None) -> Response:
    with page_request.context() as ctx:
        stats, days, last_active = overview(ctx, days, every)
        to_review = to_approve = 0
        if page_request.user.may_see("reviewer"):
            to_review = review.waiting(ctx, everything=False).size
            to_approve = sum(task.state.status == "waiting" for task in operations.listed(ctx, ended_too=False))
    return render(
        page_request,
        "overview",
        stats=stats,
        days=days,
        last_active=last_active,
        span=charts.busy_span(stats.activity),
        charts=charts,
        findings=FINDINGS,
        to_review=to_review,
        to_approve=to_approve,
    )


@router.get("/stats.csv")
def stats_table(page_request: Reader, days: Days = None, every: Every | None = None) -> Response:
    """Return the stats as a CSV download."""
    with page_request.context() as ctx:
        return download("hardwon-stats.csv", stats_as_csv(measure(ctx, days=days or None, every=every)))
