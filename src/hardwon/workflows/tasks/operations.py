"""Implements all that a worker or a person does with a task. Each operation names the task by its id or its key."""

from typing import Any

from hardwon.govern.review import require_person
from hardwon.model import exact_values
from hardwon.model.clock import iso
from hardwon.model.errors import BadInput, NotFound
from hardwon.model.tasks import Effect, EffectCase, EffectStatus, StateChange, TaskRecord, TaskSpec, TaskState
from hardwon.privacy.text import readable
from hardwon.store.admin import audit, people
from hardwon.store.tasks import effects as stored_effects
from hardwon.store.tasks import tasks
from hardwon.tasks import changes, effects, event_log
from hardwon.workflows.core.as_seen import Standing, require_as_seen
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.repository import registered

DECIDE = "decide on an approval"  # what only a person can do


def start(ctx: AppContext, spec: TaskSpec) -> TaskRecord:
    """Start a task and return it. If a task here already has the key, return that one as it stands."""
    return _begin(ctx, changes.first_state(spec), spec.key, None)


def fork(ctx: AppContext, name: str, revision: int, key: str) -> TaskRecord:
    """Start a task from the state that another had at a revision, and return it."""
    parent = find(ctx, name, revision)
    return _begin(ctx, parent.state, key, parent)


def find(ctx: AppContext, name: str, revision: int | None = None) -> TaskRecord:
    """Return a task of this repository. With a revision, it is rebuilt from its events."""
    task = tasks.get(ctx.store, readable(name))
    if task is None and name:  # a task that was given no key has the empty one
        task = tasks.by_key(ctx.store, ctx.repository, readable(name))
    if not task or task.repository != ctx.repository:
        raise NotFound(f"This repository has no task {name}.", "`hardwon task list --all` shows their ids and keys.")
    return task if revision is None else event_log.rebuilt(ctx.store, task, revision)


def listed(ctx: AppContext, ended_too: bool) -> list[TaskRecord]:
    """Return this repository's tasks, including those that have ended if `ended_too`."""
    return tasks.of_repository(ctx.store, ctx.repository, ended_too=ended_too)


def in_doubt(ctx: AppContext) -> list[TaskRecord]:
    """Return this repository's tasks that have an effect in doubt, whether or not they have ended."""
    families = stored_effects.unsettled_families(ctx.store)
    suspects = [task for task in (listed(ctx, ended_too=True) if families else ()) if task.family in families]
    return [task for task in suspects if any(effect.status == "in_doubt" for effect in effects_of(ctx, task.id))]


def change(ctx: AppContext, name: str, wanted: StateChange, seen: int | None, message: str | None = None) -> TaskRecord:
    """Apply a worker's change to a task, and return the task.

    `seen` is the revision that the worker last read. A change that a message brings needs none.
    """
    changes.check_is_a_worker_s(wanted)
    with ctx.store.transaction():
        task = find(ctx, name)
        if wanted.type == "result":
            replaced = task.state.results.get(wanted.fields["name"], "")
            reference = tasks.keep_result(ctx.store, task.family, exact_values.dumps(wanted.fields["value"]), replaced)
            wanted = wanted._replace(fields={"name": wanted.fields["name"], "reference": reference})
        if message is None:
            return event_log.commit(ctx.store, task.id, wanted, ctx.actor, seen=seen)
        return event_log.deliver(ctx.store, task.id, wanted, ctx.actor, message)


def result(ctx: AppContext, name: str, reference: str) -> str:
    """Return one of a task's stored results, in its exact serialized form."""
    if (stored := tasks.result(ctx.store, find(ctx, name).family, readable(reference))) is None:
        raise NotFound(f"Task {name} has no such result.", "`results` lists their references.")
    return stored


def history(ctx: AppContext, name: str) -> list[dict[str, Any]]:
    """Return each change to a task, with its revision, time and actor."""
    task = find(ctx, name)
    return [
        {
            "revision": number,
            "time": iso(moment),
            "actor": people.behind(ctx.store, actor),
            "type": state_change.type,
            **state_change.fields,
        }
        for number, moment, actor, state_change in tasks.events(ctx.store, task.id, task.revision)
    ]


def decide(ctx: AppContext, name: str, approval: str, question: str, approved: bool, note: str) -> TaskRecord:
    """Record a person's answer to an approval, and return the task. `question` is what the person was shown."""
    require_person(ctx.actor, DECIDE)
    decision = StateChange("decided", {"name": approval, "question": question, "approved": approved, "note": str(note)})
    with ctx.store.transaction():
        task = find(ctx, name)
        require_unended(task)
        if approval in task.state.approvals:
            require_as_seen(f"waiting {question}", standing_of(ctx, task, approval))
        task = event_log.commit(ctx.store, task.id, decision, ctx.actor)
        audit.append(
            ctx.store, ctx.actor, f"{'approved' if approved else 'denied'} a step", f"{task.id}@{task.revision}"
        )
    return task


def require_unended(task: TaskRecord) -> None:
    """Raise BadInput if the task has ended, since no answer could then reach its program."""
    if task.state.ending:
        raise BadInput(f"This task is {task.state.ending}.", "There is nothing to decide.")


def standing_of(ctx: AppContext, task: TaskRecord, approval: str) -> Standing:
    """Return how one of a task's approvals stands, and who answered it."""
    asked = task.state.approvals[approval]
    standing = Standing(f"The question of `{approval}`", f"{asked.status} {asked.question}")
    if asked.status == "waiting":
        return standing
    answers = [event for event in history(ctx, task.id) if (event["type"], event.get("name")) == ("decided", approval)]
    person = answers[-1]["actor"] if answers else "a person"  # a fork has the answer, but not its event
    return standing._replace(decided_by=person, outcome=f"`{approval}` is {asked.status}")


def effects_of(ctx: AppContext, name: str) -> list[Effect]:
    """Return the effects of a task's family, as they stand."""
    return [case.effect for case in cases_of(ctx, name)]


def cases_of(ctx: AppContext, name: str) -> list[EffectCase]:
    """Return the effects of a task's family, each with the answers on it."""
    task = find(ctx, name)
    if not (keys := stored_effects.keys_of(ctx.store, task.family)):
        return []
    with ctx.store.transaction():
        return effects.cases_of(ctx.home, ctx.store, task, keys)


def claim(ctx: AppContext, name: str, key: str, worker: str, lease: float = 0.0) -> tuple[Effect, str]:
    """Try to claim an effect for a worker, and return the effect and its idempotency key."""
    task = find(ctx, name)
    effect = effects.claim(ctx.home, ctx.store, task.id, key, worker, lease, ctx.actor)
    return effect, effects.idempotency_key(ctx.store, task, key)


def record(ctx: AppContext, name: str, key: str, worker: str, status: EffectStatus, detail: str) -> None:
    """Record how a worker's effect ended. `detail` is its result, or what went wrong."""
    effects.record(ctx.store, find(ctx, name).id, key, worker, status, detail, ctx.actor)


def _begin(ctx: AppContext, state: TaskState, key: str, parent: TaskRecord | None) -> TaskRecord:
    if not isinstance(key, str) or key != readable(key) or len(key) > 500:
        raise BadInput("A task's key must be plain text, of at most 500 characters.", "Correct the call.")
    repository = registered(ctx).repository
    with ctx.store.transaction():
        existing = tasks.by_key(ctx.store, repository, key) if key else None
        if existing and parent and (existing.family != parent.family or existing.id == parent.id):
            raise BadInput(f"The key {key} belongs to task {existing.id}.", "Give the fork a key of its own.")
        return existing or event_log.begin(ctx.store, repository, key, state, ctx.actor, parent)
