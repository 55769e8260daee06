"""Stores what has happened to a memory since it was made: checks, CI, review, reverts and feedback."""

import json
import time
from collections import Counter
from collections.abc import Collection, Sequence

from hardwon.model.actors import Actor
from hardwon.model.memories.confidence import Signal
from hardwon.model.memories.signals import SignalRecord, in_effect
from hardwon.store.connection import Store


def add(store: Store, memory: str, kind: Signal, source: str, moment: float | None = None) -> None:
    """Save a signal, unless the memory already has it from this source."""
    store.insert("signals", "DO NOTHING", memory=memory, kind=kind, source=source, time=moment or time.time())


def withdraw(store: Store, memory: str, source: str) -> None:
    """Delete a memory's signals from one source."""
    sql = "DELETE FROM signals WHERE tenant = :tenant AND memory = :memory AND source = :source"
    store.run(sql, memory=memory, source=source)


def counts(store: Store, memory: str) -> dict[str, int]:
    """Count a memory's signals by kind, leaving out those that no longer bear on its confidence."""
    return dict(Counter(signal.kind for signal in in_effect(records_of(store, memory))))


def of_memory(store: Store, memory: str) -> list[tuple[Signal, str, float]]:
    """Return a memory's signals, each as its kind, source and time, oldest first."""
    sql = "SELECT kind, source, time FROM signals WHERE tenant = :tenant AND memory = :memory ORDER BY time"
    return [(kind, source, moment) for kind, source, moment in store.rows(sql, memory=memory)]


def records_of(store: Store, memory: str) -> list[SignalRecord]:
    """Return a memory's signals as records, oldest first."""
    return [SignalRecord(*row) for row in of_memory(store, memory)]


def of_each(store: Store, names: Sequence[str]) -> dict[str, list[SignalRecord]]:
    """Map each of these memory ids to its signals, oldest first."""
    sql = """SELECT memory, kind, source, time FROM signals
             WHERE tenant = :tenant AND memory IN (SELECT value FROM json_each(:names)) ORDER BY time, kind, source"""
    found: dict[str, list[SignalRecord]] = {name: [] for name in names}
    for name, *signal in store.rows(sql, names=json.dumps(names)):
        found[name].append(SignalRecord(*signal))
    return found


def witness_for(store: Store, actor: Actor) -> str:
    """Return the source for an actor's feedback, such that each person, and each agent's session, has one say."""
    from hardwon.store.admin import people

    return store.digest("feedback", people.label(store, actor), actor.session)


def of_kind(store: Store, kind: Signal) -> list[tuple[str, SignalRecord]]:
    """Return every signal of one kind, each with its memory's id."""
    sql = "SELECT memory, source, time FROM signals WHERE tenant = :tenant AND kind = :kind"
    return [(memory, SignalRecord(kind, source, moment)) for memory, source, moment in store.rows(sql, kind=kind)]


def withdraw_naming(store: Store, names: Collection[str]) -> set[str]:
    """Delete every signal that came from these sessions, events or witnesses. Return the memories that had one."""
    rows = store.rows("SELECT memory, source FROM signals WHERE tenant = :tenant")
    named = [(memory, source) for memory, source in rows if any(word.strip("()") in names for word in source.split())]
    for memory, source in named:
        withdraw(store, memory, source)
    return {memory for memory, _ in named}
