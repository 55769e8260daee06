"""Stores tasks, their events and their tool results. All of it is exact, and so is never indexed or synced."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from typing import NamedTuple

from hardwon.model import exact_values
from hardwon.model.tasks import StateChange, TaskRecord, TaskState
from hardwon.store.connection import Store
from hardwon.store.tasks import deltas

_COLUMNS = "id, repository, key, family, owner, revision, edited, updated_at, state"
_REPLACING = ("data", "fact", "belief", "plan", "next_action")  # the changes that replace an earlier one's value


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
    data = exact_values.dumps(list(change))
    if change.type in _REPLACING and len(data) >= deltas.SMALLEST:
        _shrink_replaced_event(store, task, change, data)
    fields = {"actor": actor, "message": message, "data": data}
    store.insert("task_events", task=task.id, revision=task.revision, time=task.updated_at, **fields)


def _shrink_replaced_event(store: Store, task: TaskRecord, change: StateChange, data: str) -> None:
    """Store the last event that set the same thing as its difference from this one, which is `data`."""
    named = {"name": change.fields["name"]} if "name" in change.fields else {}
    opening = exact_values.dumps([change.type, named]).removesuffix("}]")
    sql = """SELECT revision, data FROM task_events WHERE tenant = :tenant AND task = :task
             AND substr(data, 1, length(:opening)) = :opening ORDER BY revision DESC LIMIT 1"""
    for revision, old in store.rows(sql, task=task.id, opening=opening):
        if delta := deltas.difference(old.encode(), data.encode()):
            sql = "UPDATE task_events SET data = :data WHERE tenant = :tenant AND task = :task AND revision = :revision"
            stored = f"{deltas.MARK}{task.revision}:{b64encode(delta).decode()}"
            store.run(sql, task=task.id, revision=revision, data=stored)


def has_message(store: Store, task: str, message: str) -> bool:
    """Return whether the message with this digest has been applied to the task."""
    sql = "SELECT 1 FROM task_events WHERE tenant = :tenant AND task = :task AND message = :message"
    return bool(store.value(sql, task=task, message=message))


def events(store: Store, task: str, until: int) -> list[TaskEvent]:
    """Return a task's events up to and including a revision, oldest first."""
    return list(_events_back_from(store, task, until))[::-1]


def _events_back_from(store: Store, task: str, until: int) -> Iterator[TaskEvent]:
    sql = """SELECT revision, time, actor, data FROM task_events
             WHERE tenant = :tenant AND task = :task ORDER BY revision DESC"""
    later: dict[int, bytes] = {}
    for revision, time, actor, stored in store.rows(sql, task=task):
        if stored.startswith(deltas.MARK):
            newer, _, delta = stored[1:].partition(":")
            data = deltas.rebuilt(b64decode(delta), later.pop(int(newer), None))
        else:
            data = stored.encode()
        if data:
            later[revision] = data
            if revision <= until:
                yield TaskEvent(revision, time, actor, StateChange(*exact_values.loads(data.decode())))


def keep_result(store: Store, family: str, stored: str, replaced: str = "") -> str:
    """Save a tool result that is in exact form, once for its family, and return its reference.

    `replaced` is the reference of the result that had its name until now.
    """
    reference, data = store.digest(family, stored), stored.encode()
    if reference == replaced:
        return reference
    # Whole even if it is already there, so that no chain of differences can lead back to itself.
    store.upsert(
        "task_results", "family, reference", family=family, reference=reference, content=zlib.compress(data, 1)
    )
    old = _stored_result(store, family, replaced) if replaced else b""
    if old and not old.startswith(deltas.MARK.encode()) and (delta := deltas.difference(zlib.decompress(old), data)):
        content = f"{deltas.MARK}{reference}:".encode() + delta
        if len(content) < len(old):
            store.upsert("task_results", "family, reference", family=family, reference=replaced, content=content)
    return reference


def result(store: Store, family: str, reference: str, known: dict[str, bytes | None] | None = None) -> str | None:
    """Return the tool result with this reference, in exact form, or None. `known` saves work over many calls."""
    chain: list[tuple[str, bytes]] = []
    while not (known and reference in known):
        if not (content := _stored_result(store, family, reference)).startswith(deltas.MARK.encode()):
            data = zlib.decompress(content) if content else None
            break
        newer, _, delta = content[1:].partition(b":")
        chain.append((reference, delta))
        reference = newer.decode()
    else:
        data = known[reference]
    for older, delta in reversed(chain):
        data = deltas.rebuilt(delta, data)
        if known is not None:
            known[older] = data
    return data.decode() if data else None


def _stored_result(store: Store, family: str, reference: str) -> bytes:
    sql = "SELECT content FROM task_results WHERE tenant = :tenant AND family = :family AND reference = :reference"
    return bytes(store.value(sql, family=family, reference=reference) or b"")


def texts_of(store: Store, task: TaskRecord) -> Iterator[str]:
    """Yield all the text in a task, and in its family's effects and results."""
    yield task.key
    yield from (exact_values.text_in(event.change.fields) for event in _events_back_from(store, task.id, task.revision))
    known: dict[str, bytes | None] = {}
    where = "WHERE tenant = :tenant AND family = :family"
    for (reference,) in store.rows(f"SELECT reference FROM task_results {where}", family=task.family):
        yield exact_values.text_in(exact_values.loads(result(store, task.family, reference, known) or "null"))
    for key, stored, error in store.rows(f"SELECT key, result, error FROM effects {where}", family=task.family):
        yield exact_values.text_in([json.loads(key), json.loads(error), exact_values.loads(stored or "null")])


def delete_family(store: Store, family: str) -> None:
    """Delete a task and its forks, with their events, results and effects."""
    members = "SELECT id FROM tasks WHERE tenant = :tenant AND family = :family"
    store.run(f"DELETE FROM task_events WHERE tenant = :tenant AND task IN ({members})", family=family)
    for table in ("task_results", "effects", "tasks"):
        store.run(f"DELETE FROM {table} WHERE tenant = :tenant AND family = :family", family=family)
