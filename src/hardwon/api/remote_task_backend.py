"""Keeps tasks on a team's server, through its HTTP API."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote, urlencode

from hardwon.model import exact_values
from hardwon.model.errors import HardwonError, NotFound, RateLimited, ServerUnavailable, StoreLocked
from hardwon.model.tasks import Effect, EffectStatus, StateChange, TaskRecord, TaskSpec
from hardwon.privacy.redactor import Redactor
from hardwon.remote.client import HttpClient


class RemoteTaskBackend:
    """The `TaskBackend` for a team's server. A worker shows that it is alive by renewing its lease."""

    pause = 0.5

    def __init__(self, client: HttpClient, base: str, lease: float) -> None:
        self._client, self._base, self._lease = client, f"{base}/tasks", lease
        self._running: dict[str, tuple[str, str]] = {}  # each worker's task and key
        self._renewing = threading.Lock()

    def start(self, spec: TaskSpec) -> TaskRecord:
        body = {**spec._asdict(), "data": exact_values.dumps(spec.data)}
        return TaskRecord.from_wire(self._client.request("POST", self._base, body))

    def find(self, task: str, revision: int | None = None) -> TaskRecord:
        if revision is not None:
            return TaskRecord.from_wire(self._insist("GET", task, f"?{urlencode({'revision': revision})}"))
        # A key may hold a slash, so it cannot go in the path.
        found = self._client.request("GET", f"{self._base}?{urlencode({'named': task})}")["tasks"] if task else []
        if not found:
            raise NotFound("This repository has no such task.", "`tasks.list(ended_too=True)` gives them all.")
        return TaskRecord.from_wire(found[0])

    def listed(self, ended_too: bool) -> list[TaskRecord]:
        return list(
            map(TaskRecord.from_wire, self._client.request("GET", f"{self._base}?ended_too={ended_too}")["tasks"])
        )

    def fork(self, task: str, revision: int, key: str) -> TaskRecord:
        return TaskRecord.from_wire(self._ask("POST", task, "/forks", {"revision": revision, "key": key}))

    def change(self, task: str, wanted: StateChange, seen: int | None, message: str | None = None) -> TaskRecord:
        body = {**wanted._asdict(), "fields": exact_values.dumps(wanted.fields), "seen": seen, "message": message}
        return TaskRecord.from_wire(self._ask("POST", task, "/changes", body))

    def result(self, task: str, reference: str) -> str:
        return str(self._insist("GET", task, f"/results/{reference}")["value"])

    def history(self, task: str) -> list[dict[str, Any]]:
        return list(map(exact_values.loads, self._insist("GET", task, "/events")["events"]))

    def decide(self, task: str, approval: str, question: str, approved: bool, note: str) -> TaskRecord:
        body = {"approval": approval, "question": question, "approved": approved, "note": note}
        return TaskRecord.from_wire(self._ask("POST", task, "/decisions", body))

    def effects_of(self, task: str) -> list[Effect]:
        return [Effect(**effect) for effect in self._insist("GET", task, "/effects")["effects"]]

    def claim(self, task: str, key: str, worker: str) -> tuple[Effect, str]:
        answer = self._insist("POST", task, "/effects/claims", {"key": key, "worker": worker, "lease": self._lease})
        if (effect := Effect(**answer["effect"])).claim == worker:
            self._running[worker] = (task, key)
        return effect, answer["idempotency_key"]

    def record(self, task: str, key: str, worker: str, status: EffectStatus, detail: str) -> None:
        with self._renewing:  # a renewal that came after the outcome could claim the effect anew
            self._running.pop(worker, None)
        self._insist(
            "POST", task, "/effects/outcomes", {"key": key, "worker": worker, "status": status, "detail": detail}
        )

    def settle(self, task: str, key: str, result: str | None, attempt: int | None = None) -> None:
        body = {"key": key, "happened": result is not None, "result": result, "attempt": attempt}
        self._insist("POST", task, "/effects/settlements", body)

    @contextmanager
    def alive(self) -> Iterator[str]:
        worker, ended = os.urandom(8).hex(), threading.Event()
        threading.Thread(target=self._renew, args=(worker, ended), daemon=True).start()
        try:
            yield worker
        finally:
            ended.set()
            self._running.pop(worker, None)

    def redactor(self) -> Redactor:
        return Redactor(environment=os.environ)

    def _renew(self, worker: str, ended: threading.Event) -> None:
        while not ended.wait(self._lease / 3):
            with self._renewing, suppress(HardwonError):
                if running := self._running.get(worker):
                    body = {"key": running[1], "worker": worker, "lease": self._lease}
                    self._ask("POST", running[0], "/effects/claims", body)

    def _ask(self, method: str, task: str, path: str, body: Any = None) -> Any:
        return self._client.request(method, f"{self._base}/{quote(task, safe='')}{path}", body)

    def _insist(self, method: str, task: str, path: str, body: Any = None) -> Any:
        """Send a request, retrying for up to one lease. It must be one that can safely be repeated.

        Without this, a replica's restart would put a finished effect in doubt.
        """
        deadline = time.monotonic() + self._lease
        while True:
            try:
                return self._ask(method, task, path, body)
            except (ServerUnavailable, RateLimited, StoreLocked):
                if time.monotonic() > deadline:
                    raise
                time.sleep(self.pause)
