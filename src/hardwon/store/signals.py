"""What has happened to a memory since it was made: checks, misses and feedback."""

import time

from hardwon.model.confidence import Signal
from hardwon.store.connection import Store


def add(store: Store, memory: str, kind: Signal, source: str, moment: float | None = None) -> None:
    store.insert("signals", "DO NOTHING", memory=memory, kind=kind, source=source, time=moment or time.time())


def withdraw(store: Store, memory: str, source: str) -> None:
    sql = "DELETE FROM signals WHERE tenant = :tenant AND memory = :memory AND source = :source"
    store.run(sql, memory=memory, source=source)


def counts(store: Store, memory: str) -> dict[str, int]:
    sql = "SELECT kind, count(*) FROM signals WHERE tenant = :tenant AND memory = :memory GROUP BY kind"
    return dict(store.rows(sql, memory=memory))


def of_memory(store: Store, memory: str) -> list[tuple[Signal, str, float]]:
    sql = "SELECT kind, source, time FROM signals WHERE tenant = :tenant AND memory = :memory ORDER BY time"
    return [(kind, source, moment) for kind, source, moment in store.rows(sql, memory=memory)]
