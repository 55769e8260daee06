"""Stores the effects of each family of tasks. Keys and errors are kept as JSON, which can hold any string."""

import json
from bisect import insort

from hardwon.model import exact_values
from hardwon.model.tasks import Effect, EffectAnswer
from hardwon.store.connection import Store


def get(store: Store, family: str, key: str) -> Effect | None:
    sql = f"SELECT {', '.join(Effect._fields)} FROM effects WHERE tenant = :tenant AND family = :family AND key = :key"
    found = next((Effect(*row) for row in store.rows(sql, family=family, key=json.dumps(key))), None)
    return found and found._replace(key=key, error=json.loads(found.error))


def keys_of(store: Store, family: str) -> list[str]:
    sql = "SELECT key FROM effects WHERE tenant = :tenant AND family = :family ORDER BY key"
    return [json.loads(key) for (key,) in store.rows(sql, family=family)]


def unsettled_families(store: Store) -> set[str]:
    """Return the families that have an effect with no outcome on record."""
    sql = "SELECT family FROM effects WHERE tenant = :tenant AND status IN ('running', 'in_doubt')"
    return {family for (family,) in store.rows(sql)}


def answers_in(store: Store, family: str) -> dict[str, list[EffectAnswer]]:
    """Map effects' keys to the answers on them, oldest first. They are among the events of whichever fork took them."""
    sql = """SELECT e.actor, e.data FROM tasks t JOIN task_events e ON e.tenant = t.tenant AND e.task = t.id
             WHERE t.tenant = :tenant AND t.family = :family AND e.data LIKE :pattern"""
    found: dict[str, list[EffectAnswer]] = {}
    for actor, data in store.rows(sql, family=family, pattern='["effect",{"answer":%'):
        said = exact_values.loads(data)[1]
        insort(
            found.setdefault(said["key"], []), EffectAnswer(said["answer"], said["attempt"], said["happened"], actor)
        )
    return found


def save(store: Store, family: str, effect: Effect) -> None:
    stored = effect._replace(key=json.dumps(effect.key), error=json.dumps(effect.error))
    store.upsert("effects", "family, key", family=family, **stored._asdict())
