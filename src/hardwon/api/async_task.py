"""Defines the task for async code: the plain task, with each call to the store moved to a thread."""

from __future__ import annotations

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from hardwon.api.task import Task
from hardwon.api.task_view import TaskView
from hardwon.model.tasks import TaskRecord

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def _threaded(
    method: Callable[Concatenate[Task, Parameters], Result],
) -> Callable[Concatenate[AsyncTask, Parameters], Coroutine[Any, Any, Result]]:
    @wraps(method)
    async def call(self: AsyncTask, /, *arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        return await asyncio.to_thread(method, self._task, *arguments, **keywords)

    return call


class AsyncTask(TaskView):
    """A `Task` whose methods are awaited, except `on_message`. Its state is read as plain attributes."""

    def __init__(self, task: Task) -> None:
        self._task = task

    @property
    def _record(self) -> TaskRecord:  # type: ignore[override]
        return self._task._record

    complete = _threaded(Task.complete)
    replan = _threaded(Task.replan)
    fact = _threaded(Task.fact)
    believe = _threaded(Task.believe)
    put = _threaded(Task.put)
    keep = _threaded(Task.keep)
    result = _threaded(Task.result)
    note_error = _threaded(Task.note_error)
    set_next_action = _threaded(Task.set_next_action)
    finish = _threaded(Task.finish)
    settle = _threaded(Task.settle)
    effects = _threaded(Task.effects)
    context = _threaded(Task.context)
    decide = _threaded(Task.decide)
    refresh = _threaded(Task.refresh)
    at = _threaded(Task.at)
    history = _threaded(Task.history)

    def on_message(self, message_id: str, *, sequence: int | None = None) -> AsyncTask:
        """Return this task for making changes on behalf of a message.

        A repeated message does nothing, and a lower `sequence` never undoes a higher one.
        """
        return AsyncTask(self._task.on_message(message_id, sequence=sequence))

    async def fork(self, revision: int | None = None, *, key: str = "") -> AsyncTask:
        """Start a new task from this one's state at `revision`, by default the one last read.

        The two share their effects, as both act on one world.
        """
        return AsyncTask(await asyncio.to_thread(self._task.fork, revision, key=key))

    async def approval(self, name: str, question: str, *, wait: float = 0.0) -> None:
        """Ask a person for approval, and return once they have given it.

        Raises ApprovalDenied if they refuse, or ApprovalPending if `wait` seconds pass with no answer.
        """
        deadline = time.monotonic() + wait
        while not await asyncio.to_thread(
            self._task._is_approved, name, question, may_wait=time.monotonic() < deadline
        ):
            await asyncio.sleep(self._task._backend.pause)

    async def effect(
        self,
        key: str,
        action: Callable[[str], Awaitable[Result] | Result],
        *,
        recover: Callable[[str], Awaitable[Result | None] | Result | None] | None = None,
    ) -> Result:
        """Run `action` once for the key, as `Task.effect` does. `action` and `recover` may be async functions.

        Being cancelled inside `action` leaves the effect in doubt.
        """
        with self._task._running(key) as run:
            while (step := await asyncio.to_thread(run.next_step, may_recover=bool(recover))) in ("wait", "recover"):
                if step == "recover" and recover:
                    await asyncio.to_thread(run.recovered, await _outcome(recover(run.idempotency_key)))
                else:
                    await asyncio.sleep(self._task._backend.pause)
            if step == "run":
                try:
                    result = await _outcome(action(run.idempotency_key))
                except BaseException as error:
                    await asyncio.shield(asyncio.to_thread(run.raised, error))
                    raise
                await asyncio.shield(asyncio.to_thread(run.returned, result))
        await asyncio.to_thread(self._task._catch_up)
        return run.result  # type: ignore[no-any-return]


async def _outcome(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value
