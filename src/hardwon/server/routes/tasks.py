"""Serves tasks and their effects. They hold exact values, unredacted, so even reading them takes the role agent.

A value travels as JSON text. What JSON cannot hold, such as a tuple or a date, is `{"$": TYPE, "value": ...}`.
"""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import Field

from hardwon.model import exact_values
from hardwon.model.errors import BadInput, NotFound
from hardwon.model.tasks import StateChange, TaskSpec
from hardwon.server.access import Agent, RepositoryId, Reviewer
from hardwon.server.forms import Form, Json
from hardwon.workflows.tasks import operations, settlement

router = APIRouter(prefix="/repositories/{repository}/tasks", tags=["tasks"])

Number = Annotated[int, Field(ge=0, lt=2**31)]
Worker = Annotated[
    str, Field(pattern=r"^[0-9a-f]{16,64}$", description="Random, for one attempt.", examples=["ab" * 8])
]


class Start(Form):
    objective: str
    key: str = Field("", description="The same key is the same task.")
    plan: list[str] = []
    criteria: list[str] = []
    constraints: list[str] = []
    data: str = Field("null", description="JSON text.")
    data_version: Number = 1


class Fork(Form):
    revision: Number
    key: str = ""


class TaskChange(Form):
    type: str = Field(examples=["completed"])
    fields: str = Field(description="JSON text.", examples=['{"step": "fetch"}'])
    seen: Number | None = Field(None, description="The revision that you last read.")
    message: str | None = Field(None, description="The id of the message that brought it, in place of `seen`.")
    sequence: int | None = None


class Decision(Form):
    approval: str
    question: str = Field(description="As you read it.")
    approved: bool
    note: str = ""


class OfEffect(Form):
    key: str = Field(min_length=1, max_length=200)


class Claim(OfEffect):
    worker: Worker
    lease: float = Field(30, ge=0.1, le=3600, description="Seconds. Claim again in time, or the effect is in doubt.")


class Outcome(OfEffect):
    worker: Worker
    status: Literal["done", "failed", "in_doubt"]
    detail: str = Field(
        description="The result as JSON text (empty if it cannot be sent), or what went wrong.", examples=["7"]
    )


class Settlement(OfEffect):
    result: str | None = Field(None, description="JSON text, if it happened.")
    happened: bool
    attempt: Number | None = None
    seen: str = Field("", description="Its stamp, as you read it. With the present one, a reviewer corrects an answer.")


@router.post("")
def start_task(repository: RepositoryId, form: Start, access: Agent) -> Json:
    spec = TaskSpec(**{**form.model_dump(), "data": exact_values.loads_checked(form.data)})
    with access.context(repository) as ctx:
        return operations.start(ctx, spec).to_wire()


@router.get("")
def list_tasks(
    repository: RepositoryId,
    access: Agent,
    ended_too: bool = False,
    named: Annotated[str, Query(description="Only the one with this id or key.")] = "",
) -> Json:
    with access.context(repository) as ctx:
        try:
            found = [operations.find(ctx, named)] if named else operations.listed(ctx, ended_too)
        except NotFound:
            found = []
    return {"tasks": [task.to_wire() for task in found]}


@router.get("/{task}")
def show_task(repository: RepositoryId, task: str, access: Agent, revision: int | None = None) -> Json:
    with access.context(repository) as ctx:
        return operations.find(ctx, task, revision).to_wire()


@router.post("/{task}/forks")
def fork_task(repository: RepositoryId, task: str, form: Fork, access: Agent) -> Json:
    with access.context(repository) as ctx:
        return operations.fork(ctx, task, form.revision, form.key).to_wire()


@router.post("/{task}/changes")
def change_task(repository: RepositoryId, task: str, form: TaskChange, access: Agent) -> Json:
    if not isinstance(fields := exact_values.loads_checked(form.fields), dict):
        raise BadInput("`fields` is not a JSON object.", "Correct the request.")
    with access.context(repository) as ctx:
        return operations.change(
            ctx, task, StateChange(form.type, fields, form.sequence), form.seen, form.message
        ).to_wire()


@router.get("/{task}/events")
def list_task_events(repository: RepositoryId, task: str, access: Agent) -> Json:
    with access.context(repository) as ctx:
        return {"events": list(map(exact_values.dumps, operations.history(ctx, task)))}


@router.get("/{task}/results/{reference}")
def show_result(repository: RepositoryId, task: str, reference: str, access: Agent) -> Json:
    with access.context(repository) as ctx:
        return {"value": operations.result(ctx, task, reference)}


@router.post("/{task}/decisions")
def decide_approval(repository: RepositoryId, task: str, form: Decision, access: Reviewer) -> Json:
    with access.context(repository) as ctx:
        return operations.decide(ctx, task, form.approval, form.question, form.approved, form.note).to_wire()


@router.get("/{task}/effects")
def list_effects(repository: RepositoryId, task: str, access: Agent) -> Json:
    with access.context(repository) as ctx:
        cases = operations.cases_of(ctx, task)
    # The stamps lie apart, since a released client refuses an effect with a field that it does not know.
    return {
        "effects": [case.effect._replace(claim="")._asdict() for case in cases],
        "stamps": {case.effect.key: case.stamp for case in cases},
    }


@router.post("/{task}/effects/claims")
def claim_effect(repository: RepositoryId, task: str, form: Claim, access: Agent) -> Json:
    """Run it only if it comes back as running with your `worker` as its `claim`."""
    with access.context(repository) as ctx:
        effect, key = operations.claim(ctx, task, form.key, form.worker, form.lease)
    # Another worker's name would let the caller report in its place.
    claim = form.worker if effect.claim == form.worker else ""
    return {"effect": effect._replace(claim=claim)._asdict(), "idempotency_key": key}


@router.post("/{task}/effects/outcomes")
def record_effect(repository: RepositoryId, task: str, form: Outcome, access: Agent) -> Json:
    has_result = form.status == "done" and form.detail
    detail = exact_values.dumps(exact_values.loads_checked(form.detail)) if has_result else form.detail[:1000]
    with access.context(repository) as ctx:
        operations.record(ctx, task, form.key, form.worker, form.status, detail)
    return {}


@router.post("/{task}/effects/settlements")
def settle_effect(repository: RepositoryId, task: str, form: Settlement, access: Agent) -> Json:
    result = exact_values.dumps(exact_values.loads_checked(form.result or "null")) if form.happened else None
    with access.context(repository) as ctx:
        settlement.settle(ctx, task, form.key, result, form.attempt, form.seen)
    return {}
