"""Defines the task API's interface to storage, and implements it for this machine's store."""

from contextlib import AbstractContextManager
from typing import Any, Protocol

from hardwon.home.folders import Home
from hardwon.model.tasks import Effect, EffectStatus, StateChange, TaskRecord, TaskSpec
from hardwon.privacy.redactor import Redactor
from hardwon.tasks.effects import holding_a_lock
from hardwon.tasks.presence import Presence
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.startup.open_context import ContextFactory
from hardwon.workflows.tasks import operations, settlement


class TaskBackend(Protocol):
    """Storage for tasks, on this machine or on a team's server.

    Each method but the last two mirrors the function of its name in workflows/tasks/. Results are strings, as
    `exact_values.dumps` writes them.
    """

    pause: float  # seconds between polls, while waiting for an effect or an approval

    def start(self, spec: TaskSpec) -> TaskRecord: ...
    def find(self, task: str, revision: int | None = None) -> TaskRecord: ...
    def listed(self, ended_too: bool) -> list[TaskRecord]: ...
    def fork(self, task: str, revision: int, key: str) -> TaskRecord: ...
    def change(self, task: str, wanted: StateChange, seen: int | None, message: str | None = None) -> TaskRecord: ...
    def result(self, task: str, reference: str) -> str: ...
    def history(self, task: str) -> list[dict[str, Any]]: ...
    def decide(self, task: str, approval: str, question: str, approved: bool, note: str) -> TaskRecord: ...
    def effects_of(self, task: str) -> list[Effect]: ...
    def claim(self, task: str, key: str, worker: str) -> tuple[Effect, str]: ...
    def record(self, task: str, key: str, worker: str, status: EffectStatus, detail: str) -> None: ...
    def settle(self, task: str, key: str, result: str | None, attempt: int | None = None) -> None: ...

    def alive(self) -> AbstractContextManager[str]:
        """Yield a new worker's name, and show that the worker is alive until the block ends."""

    def redactor(self) -> Redactor:
        """Return what removes secrets from a task's text before a model sees it."""


class LocalTaskBackend:
    """The `TaskBackend` for this machine's store. A worker shows that it is alive by holding a lock."""

    pause = 0.05

    def __init__(self, open_context: ContextFactory, home: Home) -> None:
        self._open_context, self._home = open_context, home
        self.presence = Presence(home)

    def start(self, spec: TaskSpec) -> TaskRecord:
        with self._open_context() as ctx:
            return self.presence.note(operations.start(ctx, spec))

    def find(self, task: str, revision: int | None = None) -> TaskRecord:
        with self._open_context() as ctx:
            return operations.find(ctx, task, revision)

    def listed(self, ended_too: bool) -> list[TaskRecord]:
        with self._open_context() as ctx:
            return operations.listed(ctx, ended_too)

    def fork(self, task: str, revision: int, key: str) -> TaskRecord:
        with self._open_context() as ctx:
            return self.presence.note(operations.fork(ctx, task, revision, key))

    def change(self, task: str, wanted: StateChange, seen: int | None, message: str | None = None) -> TaskRecord:
        with self._open_context() as ctx:
            return self.presence.note(operations.change(ctx, task, wanted, seen, message))

    def result(self, task: str, reference: str) -> str:
        with self._open_context() as ctx:
            return operations.result(ctx, task, reference)

    def history(self, task: str) -> list[dict[str, Any]]:
        with self._open_context() as ctx:
            return operations.history(ctx, task)

    def decide(self, task: str, approval: str, question: str, approved: bool, note: str) -> TaskRecord:
        with self._open_context() as ctx:
            return operations.decide(ctx, task, approval, question, approved, note)

    def effects_of(self, task: str) -> list[Effect]:
        with self._open_context() as ctx:
            return operations.effects_of(ctx, task)

    def claim(self, task: str, key: str, worker: str) -> tuple[Effect, str]:
        with self._open_context() as ctx:
            self.presence.note(operations.find(ctx, task))
            return operations.claim(ctx, task, key, worker)

    def record(self, task: str, key: str, worker: str, status: EffectStatus, detail: str) -> None:
        with self._open_context() as ctx:
            operations.record(ctx, task, key, worker, status, detail)

    def settle(self, task: str, key: str, result: str | None, attempt: int | None = None) -> None:
        with self._open_context() as ctx:
            settlement.settle(ctx, task, key, result, attempt)

    def alive(self) -> AbstractContextManager[str]:
        return holding_a_lock(self._home)

    def redactor(self) -> Redactor:
        with self._open_context() as ctx:
            return redactor_of(ctx.settings)
