"""Stores each live memory's embedding."""

import json
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hardwon.model.memories.memory import Memory
from hardwon.store.connection import Store
from hardwon.store.memories import memories

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray


_PAGE = 2000
_MISSING = "NOT EXISTS (SELECT 1 FROM vectors e WHERE e.tenant = m.tenant AND e.memory = m.id AND e.model = :model)"


def missing(store: Store, model: str, after: int, limit: int) -> list[tuple[int, Memory]]:
    """Return the live memories that the model has not embedded, in the order they were made, each with its number."""
    sql = f"""SELECT m.number, m.id FROM memories m NOT INDEXED
              WHERE m.number > :after AND m.tenant = :tenant AND {memories.LIVE} AND {_MISSING}
              ORDER BY m.number LIMIT :limit"""
    rows = store.rows(sql, after=after, model=model, limit=limit, now=time.time())
    return [(number, memory) for number, name in rows if (memory := memories.get(store, name))]


def count_missing(store: Store, model: str) -> int:
    """Count the live memories that the model has not embedded."""
    sql = f"SELECT count(*) FROM memories m WHERE m.tenant = :tenant AND {memories.LIVE} AND {_MISSING}"
    return int(store.value(sql, model=model, now=time.time()))


def last_saved(store: Store, model: str) -> float:
    """Return when a vector from the model was last saved, or 0."""
    sql = "SELECT max(stamp) FROM vectors WHERE tenant = :tenant AND model = :model"
    return float(store.value(sql, model=model) or 0) / 1e9


def save(store: Store, memory: Memory, model: str, vector: bytes) -> None:
    """Save a memory's vector, unless the memory was edited or erased while it was being embedded."""
    sql = "SELECT version FROM memories WHERE tenant = :tenant AND id = :id"
    if store.value(sql, id=memory.id) == memory.version:
        sql = "SELECT max(stamp) FROM vectors WHERE tenant = :tenant AND repository = :repository AND model = :model"
        stamp = max(time.time_ns(), (store.value(sql, repository=memory.repository, model=model) or 0) + 1)
        fields = {
            "repository": memory.repository,
            "model": model,
            "stamp": stamp,
            "vector": store.stored_vector(vector),
        }
        store.upsert("vectors", "memory", memory=memory.id, **fields)


def since(store: Store, repository: str, model: str, stamp: int) -> Iterator[list[tuple[int, str, bytes]]]:
    """Yield pages of the vectors written after `stamp`, each with its own stamp and its memory's id."""
    sql = """SELECT stamp, memory, vector FROM vectors
             WHERE tenant = :tenant AND repository = :repository AND model = :model AND stamp > :stamp
             ORDER BY stamp LIMIT :limit"""
    while rows := store.rows(sql, repository=repository, model=model, stamp=stamp, limit=_PAGE):
        yield rows
        stamp = rows[-1][0]


def exist(store: Store, repository: str, model: str) -> bool:
    """Return whether the repository has any vector from the model."""
    return bool(store.value(at_least(1), repository=repository, model=model))


def at_least(count: int) -> str:
    """Return a query that has a row if `:repository` has so many vectors from `:model`."""
    return f"""SELECT 1 FROM vectors WHERE tenant = :tenant AND repository = :repository AND model = :model
               ORDER BY stamp LIMIT 1 OFFSET {count - 1:d}"""


def current(store: Store, names: Sequence[str]) -> set[str]:
    """Return those of the memories that still have a vector. Editing or erasing one deletes that."""
    sql = "SELECT memory FROM vectors WHERE tenant = :tenant AND memory IN (SELECT value FROM json_each(:names))"
    return {name for (name,) in store.rows(sql, names=json.dumps(names))}


def pack(vector: "NDArray[float32]") -> bytes:
    """Return a vector as it is stored: 16-bit floats."""
    return vector.astype("<f2").tobytes()
