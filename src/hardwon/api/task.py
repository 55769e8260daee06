"""Defines `Task`, through which a worker reads and changes one task."""

from __future__ import annotations

import copy
import inspect
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal, Self, TypeVar

from hardwon.api.effects import EffectRun
from hardwon.api.task_backend import TaskBackend
from hardwon.api.task_view import TaskView
from hardwon.model import exact_values
from hardwon.model.errors import ApprovalDenied, ApprovalPending, BadInput
from hardwon.model.tasks import StateChange, TaskRecord
from hardwon.recall.tasks import TaskWording
from hardwon.workflows.tasks.views import in_one_text

Result = TypeVar("Result")


class Task(TaskView):
    """A piece of work whose state survives a crash. Get one from `tasks.start` or `tasks.get`.

    Each change is saved before it returns, and raises StaleRevision if another worker has changed the task since.
    """

    def __init__(self, backend: TaskBackend, record: TaskRecord) -> None:
        super().__init__(record)
        self._backend = backend
        self._message: tuple[str, int | None] | None = None
        self._origin = self

    def complete(self, step: str) -> None:
        """Mark a step of the plan as done, and clear `next_action`. Raises NotFound if the plan has no such step."""
        self._change("completed", step=step)

    def replan(self, steps: Sequence[str]) -> None:
        """Replace the plan with these steps. Steps that are already done stay in it."""
        self._change("plan", steps=steps)

    def fact(self, name: str, value: Any, *, source: str, confidence: float = 1.0) -> None:
        """Record something that was checked against `source`. It replaces any belief of that name."""
        self._change("fact", name=name, value=value, source=source, confidence=confidence)

    def believe(self, name: str, value: Any, *, confidence: float = 0.5) -> None:
        """Record something that is only supposed. A fact of that name stays as it is."""
        self._change("belief", name=name, value=value, confidence=confidence)

    def put(self, name: str, value: Any) -> None:
        """Set one entry of `data`."""
        self._change("data", name=name, value=value)

    def keep(self, name: str, value: Any) -> None:
        """Store a tool's result apart from the state, which holds only a reference to it. `result` reads it back."""
        self._change("result", name=name, value=value)

    def result(self, name: str) -> Any:
        """Return the value that `keep` stored under this name. Raises NotFound if there is none."""
        return exact_values.loads(self._backend.result(self.id, self._reference(name)))

    def note_error(self, error: str | BaseException) -> None:
        """Add an error to `errors`, which holds the last 100. The task's status does not change."""
        self._change("error", message=error if isinstance(error, str) else f"{type(error).__name__}: {error}")

    def set_next_action(self, action: str) -> None:
        """Set `next_action`, a note of what to do next for whoever resumes the task."""
        self._change("next_action", action=action)

    def finish(self, outcome: str = "", *, status: Literal["done", "failed", "cancelled"] = "done") -> None:
        """End the task with this status, and record its outcome."""
        self._change("finished", ending=status, outcome=outcome)

    def on_message(self, message_id: str, *, sequence: int | None = None) -> Self:
        """Return this task for making changes on behalf of a message.

        A repeated message does nothing, and a lower `sequence` never undoes a higher one.
        """
        if not isinstance(sequence, int | None):
            raise BadInput("A message's sequence must be a whole number.", "Correct the call.")
        receiver = copy.copy(self)
        receiver._message = (str(message_id), sequence)
        return receiver

    def effect(
        self, key: str, action: Callable[[str], Result], *, recover: Callable[[str], Result | None] | None = None
    ) -> Result:
        """Call `action(idempotency_key)` once for the key, and return its result on this and every later call.

        If `action` raises, the next call runs it again. A crash, an interruption or a TimeoutError leaves the effect
        in doubt instead. `recover(idempotency_key)` is then asked for the result, and returns None if nothing happened.
        Without `recover`, an effect in doubt raises EffectInDoubt. A result that cannot be stored raises BadInput,
        though the effect is done.
        """
        if inspect.iscoroutinefunction(action) or inspect.iscoroutinefunction(recover):
            raise BadInput("This task cannot await an async function.", "Use the task that `tasks.astart` returns.")
        with self._running(key) as run:
            while (step := run.next_step(may_recover=recover is not None)) in ("wait", "recover"):
                if step == "recover" and recover:
                    run.recovered(recover(run.idempotency_key))
                else:
                    time.sleep(self._backend.pause)
            if step == "run":
                try:
                    result = action(run.idempotency_key)
                except BaseException as error:
                    run.raised(error)
                    raise
                run.returned(result)
        self._catch_up()
        return run.result  # type: ignore[no-any-return]

    def settle(self, key: str, result: Any = None, *, happened: bool = True) -> None:
        """Record whether an effect in doubt happened, and its result, as when the outside service calls back."""
        self._backend.settle(self.id, key, exact_values.dumps(result) if happened else None)
        self._catch_up()

    def effects(self) -> dict[str, str]:
        """Return each effect's status by its key: running, done, failed or in_doubt."""
        return {effect.key: effect.status for effect in self._backend.effects_of(self.id)}

    def context(self, *, budget: int = 1000) -> str:
        """Return the task, as last read, as text for a model's prompt: redacted, fenced and within `budget` tokens.

        It has the objective, the plan, the effects, the approvals and the notes, but nothing of `data`.
        Raises BadInput if the budget cannot hold the objective and what is in doubt or awaited.
        """
        if type(budget) is not int or budget < 1:
            raise BadInput("A budget is a number of tokens above 0.", "The default is 1000.")
        show = partial(in_one_text, self._backend.redactor())
        if not (text := TaskWording(self._record, self._backend.effects_of(self.id), show).as_context(budget)):
            raise BadInput(f"A budget of {budget} tokens is too small for this task.", "Give a larger one.")
        return text

    def approval(self, name: str, question: str, *, wait: float = 0.0) -> None:
        """Ask a person for approval, and return once they have given it.

        Raises ApprovalDenied if they refuse, or ApprovalPending if `wait` seconds pass with no answer.
        """
        deadline = time.monotonic() + wait
        while not self._is_approved(name, question, may_wait=time.monotonic() < deadline):
            time.sleep(self._backend.pause)

    def decide(self, name: str, *, approved: bool, note: str = "") -> None:
        """Approve or deny a request for approval, as this task last read it. Only a person may."""
        asked = self._record.state.approvals.get(name)
        self._backend.decide(self.id, name, asked.question if asked else "", approved, note)
        self._catch_up()

    def refresh(self) -> None:
        """Read the task's latest state, as is needed after StaleRevision."""
        self._record = self._backend.find(self.id)

    def at(self, revision: int) -> TaskView:
        """Return a read-only view of the task as it was at a revision, rebuilt from its events."""
        return TaskView(self._backend.find(self.id, revision))

    def fork(self, revision: int | None = None, *, key: str = "") -> Task:
        """Start a new task from this one's state at `revision`, by default the one last read.

        The two share their effects, as both act on one world.
        """
        return Task(self._backend, self._backend.fork(self.id, self.revision if revision is None else revision, key))

    def history(self) -> list[dict[str, Any]]:
        """Return the task's events, oldest first, each with its revision, time, actor and type."""
        return self._backend.history(self.id)

    def _change(self, kind: str, **fields: Any) -> None:
        message, sequence = self._message or (None, None)
        record = self._backend.change(self.id, StateChange(kind, fields, sequence), self.revision, message)
        self._record = self._origin._record = record

    def _catch_up(self) -> TaskRecord:
        """Take in new effects and decisions, and return the latest record.

        Another worker's changes are not taken in, so that this one stays stale.
        """
        if (latest := self._backend.find(self.id)).edited <= self.revision:
            self._record = latest
        return latest

    @contextmanager
    def _running(self, key: str) -> Iterator[EffectRun]:
        with self._backend.alive() as worker:
            yield EffectRun(self._backend, self.id, key, worker)

    def _is_approved(self, name: str, question: str, *, may_wait: bool) -> bool:
        latest = self._catch_up()
        if name not in latest.state.approvals or latest.state.approvals[name].question != question:
            asking = StateChange("asked", {"name": name, "question": question})
            self._record = latest = self._backend.change(self.id, asking, self.revision)
        answer = latest.state.approvals[name]
        if answer.status == "denied":
            raise ApprovalDenied(
                f"A person denied `{name}`{f': {answer.note}' if answer.note else ''}.", "Do not go ahead."
            )
        if answer.status == "waiting" and (not may_wait or latest.state.ending):
            raise ApprovalPending(
                f"Task {self.id} waits for `{name}`.", f"A person runs `hardwon task approve {self.id}`."
            )
        return answer.status == "approved"
