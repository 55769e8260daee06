"""Saves each change to a task as an event and a revision, together. Call what writes inside a transaction."""

import time
from functools import reduce

from hardwon.model import exact_values
from hardwon.model.actors import Actor
from hardwon.model.errors import BadInput, NotFound, StaleRevision
from hardwon.model.ids import new_id
from hardwon.model.tasks import StateChange, TaskRecord, TaskState
from hardwon.store.admin import people
from hardwon.store.connection import Store
from hardwon.store.tasks import finished, tasks
from hardwon.tasks.changes import applied

MAX_STATE_BYTES = 4_000_000
_NOT_A_WORKER_S = ("effect", "decided", "asked")


def load(store: Store, name: str) -> TaskRecord:
    """Return the task with this id, or raise NotFound."""
    if (task := tasks.get(store, name)) is None:
        raise NotFound(f"There is no task {name}.", "It may have been erased; `hardwon task list` shows the rest.")
    return task


def begin(
    store: Store, repository: str, key: str, state: TaskState, actor: Actor, parent: TaskRecord | None
) -> TaskRecord:
    """Save a new task in this state and return it. With a parent, it is a fork in the parent's family."""
    name = new_id("t", 5)
    task = TaskRecord(name, repository, key, parent.family if parent else name, actor.name, 0, 1, 0.0, state)
    origin = {"forked_from": f"{parent.id}@{parent.revision}"} if parent else {}
    started = StateChange("started", {"state": state.to_dict(), **origin})
    return _save(store, task, state, started, actor, finished.UNDER_RETENTION)


def commit(store: Store, name: str, change: StateChange, actor: Actor, *, seen: int | None = None) -> TaskRecord:
    """Apply a change and return the task.

    `seen` is the revision that the worker last read. Raise StaleRevision if a worker has changed the task since.
    """
    task = load(store, name)
    if seen is not None and task.edited > seen:
        raise StaleRevision(
            f"Task {name} is at revision {task.revision}, and this worker last saw {seen}.",
            "Call refresh(), look at what has changed, and decide again.",
        )
    return _apply(store, task, change, actor, "")


def deliver(store: Store, name: str, change: StateChange, actor: Actor, message: str) -> TaskRecord:
    """Apply a message's change on top of whatever is there. A repeat, or one that comes after the end, does nothing."""
    task = load(store, name)
    about = change.fields.get("name") or change.fields.get("step") or ""
    mark = store.digest("message", message, change.type, str(about))
    return (
        task if task.state.ending or tasks.has_message(store, name, mark) else _apply(store, task, change, actor, mark)
    )


def rebuilt(store: Store, task: TaskRecord, revision: int) -> TaskRecord:
    """Return the task as it was at a revision, rebuilt from its events alone."""
    if type(revision) is not int or not 1 <= revision <= task.revision:
        raise NotFound(f"Task {task.id} has no revision {revision}.", f"Give one from 1 to {task.revision}.")
    events = tasks.events(store, task.id, revision)
    state = reduce(applied, (event.change for event in events[1:]), applied(None, events[0].change))
    return task._replace(revision=revision, edited=revision, updated_at=events[-1].time, state=state)


def _apply(store: Store, task: TaskRecord, change: StateChange, actor: Actor, mark: str) -> TaskRecord:
    # Through its stored form, so that the state is what a rebuild would give and shares nothing with the caller.
    change = change._replace(fields=exact_values.loads(exact_values.dumps(change.fields)))
    if task.state.ending and change.type not in ("effect", "upgraded"):
        is_repeat = (
            change.fields.get("ending") == task.state.ending or change.fields.get("step") in task.state.completed
        )
        if is_repeat or applied(task.state, change) == task.state:
            return task
        raise BadInput(f"Task {task.id} is {task.state.ending}.", "Start another, or fork it at an earlier revision.")
    state = applied(task.state, change)
    # By their stored forms, since 1 == 1.0 == True.
    if (
        exact_values.dumps(state.to_dict()) == exact_values.dumps(task.state.to_dict())
        and change.type != "effect"
        and not mark
    ):
        return task
    return _save(store, task, state, change, actor, mark)


def _save(store: Store, task: TaskRecord, state: TaskState, change: StateChange, actor: Actor, mark: str) -> TaskRecord:
    if len(stored := exact_values.dumps(state.to_dict())) > MAX_STATE_BYTES:
        remedy = "Keep large values with keep(), which stores them by reference."
        raise BadInput(f"A task's state cannot exceed {MAX_STATE_BYTES // 10**6} MB.", remedy)
    revision = task.revision + 1
    edited = task.edited if change.type in _NOT_A_WORKER_S else revision
    task = task._replace(
        revision=revision, edited=edited, updated_at=time.time(), state=TaskState.from_dict(exact_values.loads(stored))
    )
    tasks.save(store, task, stored)
    tasks.append(store, task, change, people.label(store, actor), mark)
    return task
