"""The steps of running one effect, which plain and async code each drive with a loop of their own."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal

from hardwon.model import exact
from hardwon.model.errors import BadInput, EffectInDoubt
from hardwon.model.tasks import EffectStatus, TaskRecord
from hardwon.tasks import effects
from hardwon.tasks.effects import Claim
from hardwon.workflows.here import Here


class EffectRun:
    def __init__(
        self, visit: Callable[[], AbstractContextManager[Here]], task: TaskRecord, key: str, changed: Callable[[], None]
    ) -> None:
        self._visit, self._task, self._key, self._changed = visit, task, key, changed
        self._claim: Claim | None = None
        self._attempt = 0
        self.idempotency_key = ""
        self.result: Any = None

    def next_step(self, *, may_recover: bool) -> Literal["run", "wait", "recover", "done"]:
        with self._visit() as here:
            found = effects.claim(here.home, here.store, self._task.id, self._key, here.actor)
            self.idempotency_key = effects.idempotency_key(here.store, self._task, self._key)
        if isinstance(found, Claim):
            self._claim = found
            return "run"
        self._changed()
        if found.status == "done":
            self.result = exact.loads(found.result)
            return "done"
        if found.status == "in_doubt" and not may_recover:
            raise EffectInDoubt(
                f"The effect `{self._key}` may or may not have happened: {found.error}.",
                f"Look for {self.idempotency_key} in the outside service, then run `hardwon task settle`.",
            )
        self._attempt = found.attempts
        return "recover" if found.status == "in_doubt" else "wait"

    def recovered(self, result: Any) -> None:
        stored = None if result is None else exact.dumps(result)
        with self._visit() as here:
            effects.settle(here.home, here.store, self._task.id, self._key, stored, here.actor, self._attempt)

    def returned(self, result: Any) -> None:
        try:
            stored = exact.dumps(result)
        except BadInput as error:
            self._record("in_doubt", f"it ran, but {error.cause[:1].lower()}{error.cause[1:-1]}")
            raise
        self._record("done", stored)

    def raised(self, error: BaseException) -> None:
        """An exception says that nothing happened, unless it is one that cannot know."""
        is_clean = isinstance(error, Exception) and not isinstance(error, TimeoutError | EffectInDoubt)
        self._record("failed" if is_clean else "in_doubt", f"{type(error).__name__}: {error}"[:1000].rstrip(": "))

    def _record(self, status: EffectStatus, detail: str) -> None:
        assert self._claim
        try:
            with self._visit() as here:
                effects.record(here.store, self._task.id, self._claim.effect, status, detail, here.actor)
        finally:
            self._claim.release()
        self._changed()
