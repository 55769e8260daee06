"""Stores tasks, their events and their tool results. All of it is exact, and so is never indexed, pushed or synced."""

import json
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from hardwon.model import exact_values
from hardwon.model.tasks import StateChange, TaskRecord, TaskState
from hardwon.store.connection import Store

_COLUMNS = "id, repository, key, family, owner, revision, edited, updated_at, state"


class TaskEvent(NamedTuple):
    """One change to a task, with the revision that it made."""

    revision: int
    time: float
    actor: str
    change: StateChange


def _select(store: Store, condition: str, **parameters: object) -> list[TaskRecord]:
    rows = store.rows(f"SELECT {_COLUMNS} FROM tasks WHERE tenant = :tenant AND {condition}", **parameters)
    return [TaskRecord(*row[:-1], TaskState.from_dict(exact_values.loads(row[-1]))) for row in rows]  # type: ignore[call-arg]


def get(store: Store, task: str) -> TaskRecord | None:
    return next(iter(_select(store, "id = :id", id=task)), None)


def by_key(store: Store, repository: str, key: str) -> TaskRecord | None:
    return next(iter(_select(store, "repository = :repository AND key = :key", repository=repository, key=key)), None)


def of_repository(store: Store, repository: str, *, ended_too: bool) -> list[TaskRecord]:
    """Return a repository's unfinished tasks, or all with `ended_too`, the latest first."""
    unended = "" if ended_too else "AND status IN ('running', 'waiting')"
    return _select(store, f"repository = :repository {unended} ORDER BY updated_at DESC", repository=repository)


def unfinished(store: Store, repository: str, since: float = 0.0) -> list[str]:
    """Return the ids of a repository's unfinished tasks that have changed since a time, the latest first."""
    sql = """SELECT id FROM tasks WHERE tenant = :tenant AND repository = :repository
             AND status IN ('running', 'waiting') AND updated_at >= :since ORDER BY updated_at DESC"""
    return [name for (name,) in store.rows(sql, repository=repository, since=since)]


def everywhere(store: Store) -> list[TaskRecord]:
    """Return every repository's tasks."""
    return _select(store, "TRUE")


def save(store: Store, task: TaskRecord, stored_state: str) -> None:
    """Save a task's current revision. `stored_state` is its state in exact form."""
    store.upsert("tasks", "id", **{**task._asdict(), "state": stored_state, "status": task.state.status})


def append(store: Store, task: TaskRecord, change: StateChange, actor: str, message: str) -> None:
    """Save the change that made a task's current revision. `message` is a digest of the message that brought it."""
    fields = {"actor": actor, "message": message, "data": exact_values.dumps(list(change))}
    store.insert("task_events", task=task.id, revision=task.revision, time=task.updated_at, **fields)


def has_message(store: Store, task: str, message: str) -> bool:
    """Return whether the message with this digest has been applied to the task."""
    sql = "SELECT 1 FROM task_events WHERE tenant = :tenant AND task = :task AND message = :message"
    return bool(store.value(sql, task=task, message=message))


def events(store: Store, task: str, until: int) -> list[TaskEvent]:
    """Return a task's events up to and including a revision, oldest first."""
    sql = """SELECT revision, time, actor, data FROM task_events
             WHERE tenant = :tenant AND task = :task AND revision <= :until ORDER BY revision"""
    rows = store.rows(sql, task=task, until=until)
    return [
        TaskEvent(revision, time, actor, StateChange(*exact_values.loads(data))) for revision, time, actor, data in rows
    ]


def keep_result(store: Store, family: str, stored: str) -> str:
    """Save a tool result that is in exact form, once for its family, and return its reference."""
    reference = store.digest(family, stored)
    content = zlib.compress(stored.encode(), 1)
    store.insert("task_results", "DO NOTHING", family=family, reference=reference, content=content)
    return reference


def result(store: Store, family: str, reference: str) -> str | None:
    """Return the tool result with this reference, in exact form, or None."""
    sql = "SELECT content FROM task_results WHERE tenant = :tenant AND family = :family AND reference = :reference"
    content = store.value(sql, family=family, reference=reference)
    return zlib.decompress(content).decode() if content else None


def texts_of(store: Store, task: TaskRecord) -> Iterator[str]:
    """Yield all the text in a task, and in its family's effects and results."""
    yield task.key
    yield from (exact_values.text_in(event.change.fields) for event in events(store, task.id, task.revision))
    where = "WHERE tenant = :tenant AND family = :family"
    for (reference,) in store.rows(f"SELECT reference FROM task_results {where}", family=task.family):
        yield exact_values.text_in(exact_values.loads(result(store, task.family, reference) or "null"))
    for key, stored, error in store.rows(f"SELECT key, result, error FROM effects {where}", family=task.family):
        yield exact_values.text_in([json.loads(key), json.loads(error), exact_values.loads(stored or "null")])


def delete_family(store: Store, family: str) -> None:
    """Delete a task and its forks, with their events, results and effects."""
    members = "SELECT id FROM tasks WHERE tenant = :tenant AND family = :family"
    store.run(f"DELETE FROM task_events WHERE tenant = :tenant AND task IN ({members})", family=family)
    for table in ("task_results", "effects", "tasks"):
        store.run(f"DELETE FROM {table} WHERE tenant = :tenant AND family = :family", family=family)
