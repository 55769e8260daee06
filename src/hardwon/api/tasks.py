"""Defines `memory.tasks`, which starts, finds and lists tasks."""

from __future__ import annotations

import builtins
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from hardwon.api.task import Task
from hardwon.api.task_backend import TaskBackend
from hardwon.model.errors import StoreVersion
from hardwon.model.tasks import StateChange, TaskRecord, TaskSpec

if TYPE_CHECKING:
    from hardwon.api.async_task import AsyncTask

Upgrades = Sequence[Callable[[dict[str, Any]], dict[str, Any]]]


class TaskOptions(TypedDict, total=False):
    """The keyword arguments of `Tasks.start`, which `Tasks.astart` passes on."""

    key: str
    plan: Sequence[str]
    criteria: Sequence[str]
    constraints: Sequence[str]
    data: dict[str, Any] | None
    upgrades: Upgrades


class Tasks:
    """One repository's tasks."""

    def __init__(self, backend: TaskBackend) -> None:
        self._backend = backend

    def start(
        self,
        objective: str,
        *,
        key: str = "",
        plan: Sequence[str] = (),
        criteria: Sequence[str] = (),
        constraints: Sequence[str] = (),
        data: dict[str, Any] | None = None,
        upgrades: Upgrades = (),
    ) -> Task:
        """Start a task or, if one already has this key, resume that one. It warns if that has another objective.

        `upgrades` are the program's own migrations of `data`, oldest first. A task runs those that it has not had.
        """
        record = self._backend.start(TaskSpec(objective, key, plan, criteria, constraints, data, len(upgrades) + 1))
        if record.state.objective != objective:
            warnings.warn(
                f"The key `{key}` belongs to task {record.id}, which has another objective and is resumed as it is. "
                "Give a new task a key of its own.",
                stacklevel=2,
            )
        return self._upgraded(record, upgrades)

    def get(self, task: str, *, upgrades: Upgrades | None = None) -> Task:
        """Return the task with this id or key, or raise NotFound. With no `upgrades`, its data is left as it is."""
        record = self._backend.find(task)
        return Task(self._backend, record) if upgrades is None else self._upgraded(record, upgrades)

    def list(self, *, ended_too: bool = False) -> builtins.list[Task]:
        """Return the tasks that are under way, or with `ended_too` all of them."""
        return [Task(self._backend, record) for record in self._backend.listed(ended_too)]

    async def astart(self, objective: str, **options: Unpack[TaskOptions]) -> AsyncTask:
        """Start or resume a task, as `start` does, and return it as an `AsyncTask`."""
        return await _as_async(lambda: self.start(objective, **options))

    async def aget(self, task: str, *, upgrades: Upgrades | None = None) -> AsyncTask:
        """Find a task by its id or key, as `get` does, and return it as an `AsyncTask`."""
        return await _as_async(lambda: self.get(task, upgrades=upgrades))

    def _upgraded(self, record: TaskRecord, upgrades: Upgrades) -> Task:
        task, version = Task(self._backend, record), record.state.data_version
        if version > len(upgrades) + 1:
            raise StoreVersion(
                f"Task {record.id} has data of version {version}.", "Run the program that has its upgrades."
            )
        if version == len(upgrades) + 1:
            return task
        data = task.data
        for upgrade in upgrades[version - 1 :]:
            data = upgrade(data)
        change = StateChange("upgraded", {"data": data, "version": len(upgrades) + 1})
        return Task(self._backend, self._backend.change(record.id, change, record.revision))


async def _as_async(open_task: Callable[[], Task]) -> AsyncTask:
    import asyncio

    from hardwon.api.async_task import AsyncTask

    return AsyncTask(await asyncio.to_thread(open_task))
