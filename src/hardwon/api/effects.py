"""Defines the steps of running one effect, which plain and async code each drive with a loop of their own."""

from typing import Any, Literal

from hardwon.api.task_backend import TaskBackend
from hardwon.model import exact_values
from hardwon.model.errors import BadInput, EffectInDoubt


class EffectRun:
    """One worker's attempt to run an effect, or to get the result of an earlier run."""

    def __init__(self, backend: TaskBackend, task: str, key: str, worker: str) -> None:
        self._backend, self._task, self._key, self._worker = backend, task, key, worker
        self._attempt, self.idempotency_key = 0, ""
        self._has_run = False
        self.result: Any = None

    def next_step(self, *, may_recover: bool) -> Literal["run", "wait", "recover", "done"]:
        """Try to claim the effect, and return what to do next.

        One that is in doubt or lacks its result raises, unless `may_recover`. One that is disputed always does.
        """
        found, self.idempotency_key = self._backend.claim(self._task, self._key, self._worker)
        self._attempt, self._has_run = found.attempts, found.lacks_its_result
        if found.lacks_its_result:
            if may_recover:
                return "recover"
            raise self._no_result("its result was erased, or could not be stored")
        if found.status == "done":
            self.result = exact_values.loads(found.result)
            return "done"
        if found.status == "running":
            return "run" if found.claim == self._worker else "wait"
        if found.is_disputed or not may_recover:
            raise EffectInDoubt(
                f"The effect `{self._key}` may or may not have happened: {found.error}.",
                f"Look for {self.idempotency_key} in the outside service, then run `hardwon task settle`.",
            )
        return "recover"

    def recovered(self, result: Any) -> None:
        """Settle the effect with what `recover` returned. None means that it did not happen."""
        if result is None and self._has_run:
            raise self._no_result("`recover` did not find its result")
        self._backend.settle(
            self._task, self._key, None if result is None else exact_values.dumps(result), self._attempt
        )

    def returned(self, result: Any) -> None:
        """Record the action's result. One that cannot be stored raises BadInput, but the effect is done."""
        try:
            stored = exact_values.dumps(result)
            self._backend.record(self._task, self._key, self._worker, "done", stored)  # a server may find it too large
        except BadInput as error:
            self._backend.record(self._task, self._key, self._worker, "done", "")
            raise self._no_result(f"its result was not stored: {error.cause[:1].lower()}{error.cause[1:-1]}") from error
        self.result = exact_values.loads(stored)

    def raised(self, error: BaseException) -> None:
        """Record the effect as failed, or as in doubt if the error cannot show that nothing happened."""
        is_clean = isinstance(error, Exception) and not isinstance(error, TimeoutError | EffectInDoubt)
        detail = f"{type(error).__name__}: {error}"[:1000].rstrip(": ")
        self._backend.record(self._task, self._key, self._worker, "failed" if is_clean else "in_doubt", detail)

    def _no_result(self, reason: str) -> BadInput:
        return BadInput(
            f"The effect `{self._key}` is done and will not run again, but {reason}.",
            "Give it a result in JSON's types, with `task.settle`, `recover` or `hardwon task settle`.",
        )
