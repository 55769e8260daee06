"""Claims effects and records their outcomes, so that each runs once.

While an effect runs, its worker shows that it is alive, which tells a crash from a wait: on this machine by a lock that
ends with its process, and from another by a lease that it renews.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from hardwon.home.files import remove
from hardwon.home.folders import Home
from hardwon.model.actors import Actor
from hardwon.model.errors import BadInput, NotFound, StoreLocked
from hardwon.model.tasks import RESULT_LOST, Effect, EffectAnswer, EffectCase, EffectStatus, StateChange, TaskRecord
from hardwon.store.connection import Store
from hardwon.store.erasure import erased_effects
from hardwon.store.locks import exclusively
from hardwon.store.tasks import effects, tasks
from hardwon.tasks import event_log
from hardwon.tasks.changes import require_going

LOCKS = "effects"


@contextmanager
def holding_a_lock(home: Home, prefix: str = "") -> Iterator[str]:
    """Hold a lock that shows this worker is alive, and yield the name under which to claim effects."""
    worker = prefix + os.urandom(8).hex()
    try:
        with exclusively(home, os.path.join(LOCKS, worker), 0):
            yield worker
    finally:
        remove(_lock_file(home, worker))


def idempotency_key(store: Store, task: TaskRecord, key: str) -> str:
    """Return an effect's idempotency key, as a UUID.

    It is the same for every attempt and fork, and for a task that is started again under its key after a restore.
    """
    first = tasks.get(store, task.family)
    return str(UUID(store.digest("effect", task.repository, first.key if first and first.key else task.family, key)))


def claim(home: Home, store: Store, name: str, key: str, worker: str, lease: float, actor: Actor) -> Effect:
    """Try to claim an effect, and return it as it then stands: it is this worker's to run if it bears its name.

    Claiming again renews a lease.
    """
    if not isinstance(key, str) or not 0 < len(key) <= 200:
        raise BadInput("An effect's key must be some text, of at most 200 characters.", "Correct the call.")
    until = time.time() + lease if lease else 0.0
    with store.transaction():
        task = event_log.load(store, name)
        if (stored := effects.get(store, task.family, key)) and stored.claim == worker:
            if stored.status == "running":
                effects.save(store, task.family, stored := stored._replace(leased_until=until))
            return stored
        if stored and stored.status != "failed":
            return _as_it_stands(home, stored)
        if not stored and (erased := erased_effects.get(store, task, key)):
            return _write(store, task, erased, actor)
        require_going(task.state)
        return _write(store, task, Effect(key, "running", (stored.attempts if stored else 0) + 1, worker, until), actor)


def record(store: Store, name: str, key: str, worker: str, status: EffectStatus, detail: str, actor: Actor) -> None:
    """Record the outcome of a claimed effect. If it was settled meanwhile, a success still keeps it from running again.

    `detail` is the result in exact form, which is empty if it cannot be stored, or else what went wrong.
    """
    with store.transaction():
        task = event_log.load(store, name)
        if (effect := effects.get(store, task.family, key)) is None:
            return
        is_its_own = (effect.claim, effect.status) == (worker, "running")
        if status == "done" and (is_its_own or (effect.claim, effect.status) == ("", "failed")):
            outcome = {"result": detail or "null", "error": "" if detail else RESULT_LOST}
            _write(store, task, Effect(key, "done", effect.attempts, worker, effect.leased_until, **outcome), actor)
        elif is_its_own and effect.is_disputed:
            _write(store, task, effect._replace(status="in_doubt"), actor)
        elif is_its_own:
            _write(store, task, effect._replace(status=status, error=detail), actor)


def answer(store: Store, task: TaskRecord, effect: Effect, given: EffectAnswer, actor: Actor) -> None:
    """Record an answer on whether an effect happened, and the effect as that leaves it. Call inside a transaction."""
    _write(store, task, effect, actor, answer=given.number, attempt=given.attempt, happened=given.happened)


def case_of(home: Home, store: Store, task: TaskRecord, key: str) -> EffectCase:
    """Return an effect with the answers on it, or raise NotFound. Call inside a transaction."""
    if not (found := cases_of(home, store, task, [key])):
        raise NotFound(f"Task {task.id} has no effect `{key}`.", f"`hardwon task show {task.id}` lists them.")
    return found[0]


def cases_of(home: Home, store: Store, task: TaskRecord, keys: list[str]) -> list[EffectCase]:
    """Return the effects that have these keys, each with the answers on it. Call inside a transaction."""
    answers = effects.answers_in(store, task.family)
    found = filter(None, (current(home, store, task, key) for key in keys))
    return [EffectCase(effect, answers.get(effect.key, [])) for effect in found]


def current(home: Home, store: Store, task: TaskRecord, key: str) -> Effect | None:
    """Return an effect, as in doubt if its worker ended without recording it.

    Call inside a transaction, or a worker could finish between the look at its row and the look at its lock.
    """
    effect = effects.get(store, task.family, key)
    return effect and _as_it_stands(home, effect)


def holds_its_lock(home: Home, worker: str) -> bool:
    """Return whether a worker on this machine still holds its lock, and so is alive."""
    if not os.path.exists(_lock_file(home, worker)):
        return False
    try:
        with exclusively(home, os.path.join(LOCKS, worker), 0):
            return False
    except StoreLocked:
        return True


def _as_it_stands(home: Home, effect: Effect) -> Effect:
    if effect.status != "running":
        return effect
    is_alive = effect.leased_until > time.time() if effect.leased_until else holds_its_lock(home, effect.claim)
    doubt = effect.error or "its worker ended without recording it"
    return effect if is_alive else effect._replace(status="in_doubt", error=doubt)


def _write(store: Store, task: TaskRecord, effect: Effect, actor: Actor, **said: int) -> Effect:
    effects.save(store, task.family, effect)
    fields = {**said, "key": effect.key, "status": effect.status}  # the store's queries count on this order
    event_log.commit(store, task.id, StateChange("effect", fields), actor)
    return effect


def _lock_file(home: Home, worker: str) -> str:
    return home.data_file(os.path.join(LOCKS, f"{worker}.lock"))
