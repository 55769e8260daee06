"""The first page: whether memory helps, and what costs most."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from hardwon.evaluate.figures import Every
from hardwon.evaluate.formats import FINDINGS, stats_as_csv
from hardwon.evaluate.stats import MOST_DAYS, measure
from hardwon.web import charts
from hardwon.web.rendering import download, render
from hardwon.web.visits import Reader
from hardwon.workflows import review, tasks

router = APIRouter()
Days = Annotated[int | None, Query(ge=0, le=MOST_DAYS)]  # 0 is all history
_USUAL_DAYS = 90


@router.get("/")
def overview_page(visit: Reader, days: Days = None, every: Every | None = None) -> Response:
    with visit.here() as here:
        stats = measure(here, days=(_USUAL_DAYS if days is None else days) or None, every=every)
        # Someone who has only imported old transcripts should not begin at an empty page.
        if days is None and not stats.totals.sessions:
            stats, days = measure(here, days=None, every=every), 0
        queue = review.waiting(here, everything=False) if visit.guest.may_see("reviewer") else None
        under_way = tasks.listed(here, ended_too=False) if visit.guest.may_see("reviewer") else []
    return render(
        visit,
        "overview",
        stats=stats,
        days=_USUAL_DAYS if days is None else days,
        span=charts.busy_span(stats.activity),
        charts=charts,
        findings=FINDINGS,
        to_review=len(queue.proposals) + len(queue.conflicts) if queue else 0,
        to_approve=sum(task.state.status == "waiting" for task in under_way),
    )


@router.get("/stats.csv")
def stats_table(visit: Reader, days: Days = None) -> Response:
    with visit.here() as here:
        return download("hardwon-stats.csv", stats_as_csv(measure(here, days=days or None)))
