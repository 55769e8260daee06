"""Keeps tombstones for the effects of erased tasks, so that a task started again under its key does not repeat them."""

from hardwon.model.tasks import RESULT_LOST, Effect, TaskRecord
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.tasks import effects

_EARLIER_WORKER = "erased"


def spent(store: Store, family: str) -> list[Effect]:
    """Return a family's effects that have happened, or may have."""
    found = (effects.get(store, family, key) for key in effects.keys_of(store, family))
    return [effect for effect in found if effect and effect.status != "failed"]


def leave_tombstones(store: Store, first: TaskRecord) -> None:
    """Leave tombstones for the effects of the family that began with this task. Call before it is deleted."""
    names = _names_of(store, first)
    for effect in spent(store, first.family):
        state = "done" if effect.status == "done" else "unknown"
        tombstones.add(store, (("effect", state, *name, effect.key) for name in names))
        if state == "unknown" and first.key:
            tombstones.add(store, [("effect", "recoverable", first.repository, first.key, effect.key)])


def get(store: Store, task: TaskRecord, key: str) -> Effect | None:
    """Return what is known of an effect that was erased with an earlier task of the same key, or None.

    One whose end was unknown is in doubt again only while its idempotency key is the same. Under another, the outside
    service would deny all knowledge of it, so it counts as done.
    """
    names = _names_of(store, task)
    if tombstones.exists(store, (("effect", "done", *name, key) for name in names)):
        return Effect(key, "done", 1, _EARLIER_WORKER, result="null", error=RESULT_LOST)
    if not tombstones.exists(store, (("effect", "unknown", *name, key) for name in names)):
        return None
    first_key = store.value("SELECT key FROM tasks WHERE tenant = :tenant AND id = :id", id=task.family) or ""
    if tombstones.exists(store, [("effect", "recoverable", task.repository, first_key, key)]):
        return Effect(key, "in_doubt", 1, _EARLIER_WORKER, error="an earlier task of this key began it, and was erased")
    return Effect(key, "done", 1, result="null", error=RESULT_LOST)  # with no worker's word for it, it can be corrected


def _names_of(store: Store, task: TaskRecord) -> list[tuple[str, str]]:
    """Pair each key in the task's family with each name of its repository, which gets a new id if it is erased."""
    keys = store.rows(
        "SELECT key FROM tasks WHERE tenant = :tenant AND repository = :repository AND family = :family AND key != ''",
        repository=task.repository,
        family=task.family,
    )
    sql = """SELECT path FROM checkouts WHERE tenant = :tenant AND repository = :repository
             UNION SELECT value FROM repository_aliases
             WHERE tenant = :tenant AND repository = :repository AND kind = 'remote'"""
    places = [task.repository, *(place for (place,) in store.rows(sql, repository=task.repository))] if keys else []
    return [(place, key) for place in places for (key,) in keys]
