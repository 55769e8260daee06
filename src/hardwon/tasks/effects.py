"""An effect is claimed, run and then recorded. Its worker holds a lock meanwhile, which tells a crash from a wait."""

import os
from contextlib import ExitStack
from typing import NamedTuple
from uuid import UUID

from hardwon.home.files import remove
from hardwon.home.folders import Home
from hardwon.model.actors import Actor
from hardwon.model.errors import BadInput, NotFound, StoreLocked
from hardwon.model.tasks import Change, Effect, EffectStatus, TaskRecord
from hardwon.store import effects, tasks
from hardwon.store.connection import Store
from hardwon.store.locks import exclusively
from hardwon.tasks import ledger
from hardwon.tasks.changes import require_going


class Claim(NamedTuple):
    """The right to run an effect. It lasts until it is released, or its process ends."""

    effect: Effect
    held: ExitStack

    def release(self) -> None:
        self.held.close()


def idempotency_key(store: Store, task: TaskRecord, key: str) -> str:
    """The same for every attempt and fork, and for a task that is started again under its key after a restore."""
    first = tasks.get(store, task.family)
    return str(UUID(store.digest("effect", task.repository, first.key if first and first.key else task.family, key)))


def claim(home: Home, store: Store, name: str, key: str, actor: Actor) -> Claim | Effect:
    """The claim, or else the effect as it stands: done, in doubt, or running in a live worker."""
    if not isinstance(key, str) or not key:
        raise BadInput("An effect's key must be some text.", "Correct the call.")
    with ExitStack() as held:
        with store.transaction():
            task = ledger.load(store, name)
            if (effect := standing(home, store, task, key)) and effect.status != "failed":
                return effect
            require_going(task.state)
            token = os.urandom(8).hex()
            held.callback(remove, home.data_file(f"{_lock_of(token)}.lock"))
            held.enter_context(exclusively(home, _lock_of(token), 0))
            effect = _write(
                store, task, Effect(key, "running", (effect.attempts if effect else 0) + 1, token, "", ""), actor
            )
        return Claim(effect, held.pop_all())


def record(store: Store, name: str, claimed: Effect, status: EffectStatus, detail: str, actor: Actor) -> None:
    """`detail` is the result in exact form, or what went wrong."""
    ended = claimed._replace(status=status, **{"result" if status == "done" else "error": detail})  # type: ignore[arg-type]
    with store.transaction():
        _write(store, ledger.load(store, name), ended, actor)


def settle(
    home: Home, store: Store, name: str, key: str, result: str | None, actor: Actor, attempt: int | None = None
) -> None:
    """With a result, it happened. With None it did not, and may run again. `attempt` is the one looked into."""
    with store.transaction():
        task = ledger.load(store, name)
        if (effect := standing(home, store, task, key)) is None:
            raise NotFound(f"Task {name} has no effect `{key}`.", f"`hardwon task show {name}` lists them.")
        is_open = effect.status == "in_doubt" and attempt in (None, effect.attempts)
        if (
            not is_open
            and attempt is None
            and (effect.status, effect.result) != ("done" if result else "failed", result or "")
        ):
            raise BadInput(f"The effect `{key}` is {effect.status}, and not in doubt.", "There is nothing to settle.")
        if is_open:
            remove(home.data_file(f"{_lock_of(effect.claim)}.lock"))
            settled = effect._replace(status="done" if result else "failed", result=result or "", error="")
            _write(store, task, settled, actor)


def standing(home: Home, store: Store, task: TaskRecord, key: str) -> Effect | None:
    """Call inside a transaction, or a worker could finish between the two looks."""
    effect = effects.get(store, task.family, key)
    if effect and effect.status == "running" and not _is_alive(home, effect.claim):
        return effect._replace(status="in_doubt", error="its worker ended before it could record the result")
    return effect


def _is_alive(home: Home, token: str) -> bool:
    if not os.path.exists(home.data_file(f"{_lock_of(token)}.lock")):
        return False
    try:
        with exclusively(home, _lock_of(token), 0):
            return False
    except StoreLocked:
        return True


def _write(store: Store, task: TaskRecord, effect: Effect, actor: Actor) -> Effect:
    effects.save(store, task.family, effect)
    ledger.commit(store, task.id, Change("effect", {"key": effect.key, "status": effect.status}), actor)
    return effect


def _lock_of(token: str) -> str:
    return os.path.join("effects", token)
