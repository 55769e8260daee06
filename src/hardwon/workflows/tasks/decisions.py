"""Handles what a person decides about a task by hand, at a terminal or on a page."""

import json
from typing import NamedTuple

from hardwon.govern.review import require_person
from hardwon.model import exact_values
from hardwon.model.errors import BadInput
from hardwon.model.tasks import EffectCase, TaskRecord
from hardwon.tasks import effects
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.tasks import operations, settlement, views

_SETTLE = "settle an effect"


class EffectCard(NamedTuple):
    """All that a person is shown of an effect before they settle it."""

    case: EffectCase
    idempotency_key: str
    answers: list[tuple[str, str]]  # who said what
    result: str  # as redacted JSON, or empty if it has none


def question_for(ctx: AppContext, name: str, approval: str) -> tuple[str, str]:
    """Return the name of the approval that is meant, and its question.

    The question is not redacted: a person must see what they agree to.
    """
    require_person(ctx.actor, operations.DECIDE)
    task = operations.find(ctx, name)
    operations.require_unended(task)
    if approval in task.state.approvals and approval not in task.state.waiting_for:
        raise BadInput(operations.standing_of(ctx, task, approval).news, "There is nothing to decide.")
    approval = _awaited(task, approval)
    return approval, task.state.approvals[approval].question


def card_for(ctx: AppContext, task: TaskRecord, case: EffectCase) -> EffectCard:
    """Return what a person is shown of an effect before they settle it."""
    effect = case.effect
    has_result = effect.result and not effect.lacks_its_result
    result = views.redacted(ctx, exact_values.loads(effect.result)) if has_result else None
    return EffectCard(
        case,
        effects.idempotency_key(ctx.store, task, effect.key),
        settlement.who_said_what(ctx, case),
        json.dumps(result, ensure_ascii=False) if has_result else "",
    )


def to_settle(ctx: AppContext, task: TaskRecord, key: str) -> EffectCard:
    """Return the card of one effect. An agent is refused before it sees anything."""
    require_person(ctx.actor, _SETTLE)
    with ctx.store.transaction():
        return card_for(ctx, task, effects.case_of(ctx.home, ctx.store, task, key))


def settle(
    ctx: AppContext, name: str, key: str, result: str | None, attempt: int | None = None, seen: str = ""
) -> None:
    """Take a person's answer on an effect. `result` is JSON as it was typed, or None if the effect did not happen."""
    require_person(ctx.actor, _SETTLE)
    if result is not None and not result.strip():
        raise BadInput(
            "The effect's result is missing.", "Give what the program is to get, or null if it needs nothing."
        )
    try:
        stored = None if result is None else exact_values.dumps(json.loads(result))
    except (ValueError, RecursionError) as error:
        raise BadInput("The result is not JSON.", """Write it as {"receipt": 7}, or "text".""") from error
    settlement.settle(ctx, name, key, stored, attempt, seen)


def _awaited(task: TaskRecord, approval: str) -> str:
    """Return the awaited approval that is named or, with no name, the only one."""
    waiting = task.state.waiting_for
    if approval in waiting or (not approval and len(waiting) == 1):
        return approval or waiting[0]
    awaited = f"no approval `{approval}`" if approval else f"{len(waiting)} approvals"
    remedy = f"Name one of: {', '.join(waiting)}." if waiting else "There is nothing to decide."
    raise BadInput(f"Task {task.id} waits for {awaited}.", remedy)
