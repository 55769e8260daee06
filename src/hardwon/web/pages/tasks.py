"""Shows programs' tasks, and takes the decisions that they wait for."""

from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Form, Query, Response

from hardwon.model import paging
from hardwon.model.errors import BadInput, EffectInDoubt, HardwonError
from hardwon.web.rendering import redirect, render
from hardwon.web.requests import Agent, PageNumber, PageRequest, Reviewer
from hardwon.web.statuses import status_of
from hardwon.workflows.tasks import decisions, operations, views

router = APIRouter(prefix="/tasks")
_ON_A_PAGE, _CHANGES_SHOWN = 25, 50
Field = Annotated[str, Form()]


@router.get("")
def tasks_page(
    page_request: Agent, number: PageNumber = 1, ended_too: Annotated[bool, Query(alias="all")] = False
) -> Response:
    with page_request.context() as ctx:
        doubted = {task.id: task for task in operations.in_doubt(ctx)}
        others = [task for task in operations.listed(ctx, ended_too) if task.id not in doubted]
        found = [*doubted.values(), *sorted(others, key=lambda task: task.state.status != "waiting")]
        page = paging.cut_from(found, number, _ON_A_PAGE).map(lambda task: (task, views.shown(ctx, task)))
    return render(page_request, "tasks", page=page, ended_too=ended_too)


@router.get("/{task}")
def task_page(page_request: Agent, task: str) -> Response:
    return _show_task(page_request, task)


@router.post("/{task}/decision")
def decide_on_step(
    page_request: Reviewer,
    task: str,
    approval: Field,
    question: Field,
    approved: Annotated[bool, Form()],
    note: Field = "",
) -> Response:
    """Approve or deny the step that a task waits for."""
    with page_request.context() as ctx:
        decided = operations.decide(ctx, task, unquote(approval), unquote(question), approved, note)
    return redirect(page_request, "tasks", decided.id, done="allowed" if approved else "denied")


@router.post("/{task}/settlement")
def settle_an_effect(
    page_request: Reviewer,
    task: str,
    effect: Field,
    happened: Annotated[bool, Form()],
    seen: Field = "",
    attempt: Annotated[int | None, Form()] = None,
    result: Field = "",
) -> Response:
    """Record whether an effect happened. A refusal is shown above the task as it now stands."""
    try:
        with page_request.context() as ctx:
            decisions.settle(ctx, task, unquote(effect), result if happened else None, attempt, seen)
    except (BadInput, EffectInDoubt) as refusal:
        return _show_task(page_request, task, refusal)
    return redirect(page_request, "tasks", task, done="settled")


def _show_task(page_request: PageRequest, task: str, refusal: HardwonError | None = None) -> Response:
    with page_request.context() as ctx:
        record = operations.find(ctx, task)
        shown, history = views.shown(ctx, record), operations.history(ctx, record.id)
        latest = history[::-1][:_CHANGES_SHOWN]
        subjects = views.redacted(ctx, [each.get("step") or each.get("name") or each.get("key") for each in latest])
        cards = [
            decisions.card_for(ctx, record, case)
            for case in operations.cases_of(ctx, record.id)
            if case.effect.is_open or case.is_settled
        ]
    details: dict[str, Any] = {"record": record, "task": shown, "state": views.state_in_rows(shown)}
    details |= {"latest": zip(latest, subjects, strict=True), "earlier": len(history) - len(latest)}
    return render(page_request, "task", status_of(refusal) if refusal else 200, cards=cards, refusal=refusal, **details)
