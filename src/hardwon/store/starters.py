"""The live memories that a session may be started with."""

from hardwon.model.memories import Memory
from hardwon.store import memories
from hardwon.store.connection import Store

_MOST = 40
_HERE = f"m.repository = :repository AND {memories.LIVE}"


def facts_from_runs(store: Store, repository: str) -> list[Memory]:
    return _best(store, repository, "m.kind = 'fact' AND m.derived = 1 AND m.authority = 'evidence'")


def pinned(store: Store, repository: str) -> list[Memory]:
    return memories.select(store, f"{_HERE} AND m.pinned = 1 LIMIT {_MOST}", repository=repository)


def approved_rules(store: Store, repository: str) -> list[Memory]:
    kinds = "'policy', 'preference', 'constraint', 'fact'"
    return _best(store, repository, f"m.decided_by != '' AND m.place != 'path' AND m.kind IN ({kinds})")


def recurring_fixes(store: Store, repository: str) -> list[Memory]:
    return _best(store, repository, "m.kind = 'fix' AND m.confirmations > 1")


def _best(store: Store, repository: str, condition: str) -> list[Memory]:
    order = "m.pinned DESC, m.confirmations DESC, m.number DESC"
    return memories.select(store, f"{_HERE} AND {condition} ORDER BY {order} LIMIT {_MOST}", repository=repository)
