"""Deletes rows, for erasure and for retention. Call inside a transaction, and end with `drop_unused_artifacts`.

Run results are in the `readings` table, occurrences in `sightings`, command outcomes in `trials` and dirty files in
`snapshots`. Erasures themselves are recorded in `erasures`.
"""

import json
from typing import NamedTuple

from hardwon.store.connection import Store
from hardwon.store.learning import passes
from hardwon.store.recall import recalls, search

_OF_A_SESSION = "IN (SELECT id FROM events WHERE tenant = :tenant AND session = :session)"
_INDEXES = ("anchors", "claims", "vectors", "fix_hunks")
# Evidence is whatever a memory cites that is active, or that a person may yet approve.
_NOT_EVIDENCE = """NOT EXISTS (
    SELECT 1 FROM memory_links l CROSS JOIN memories m ON m.tenant = l.tenant AND m.id = l.memory
    WHERE l.tenant = :tenant AND l.target = payloads.event AND m.status IN ('active', 'pending', 'quarantined'))"""


class ErasureRecord(NamedTuple):
    """A past erasure: how much it deleted, and whether the store has been scrubbed since."""

    id: str
    time: float
    counts: dict[str, int]
    scrubbed: bool


def aliases_of(store: Store, event: str) -> list[str]:
    """Return the digests by which an event is recognised when it arrives again."""
    sql = "SELECT alias FROM event_aliases WHERE tenant = :tenant AND event = :event"
    return [alias for (alias,) in store.rows(sql, event=event)]


def delete_event(store: Store, session: str, event: str, *, envelope_too: bool = False) -> None:
    """Delete an event's content, with its run result, occurrences and command outcomes.

    The envelope stays unless `envelope_too`: it holds no content, and is how the event is known again in a transcript.
    """
    passes.drop(store, session)
    sql = "DELETE FROM sightings WHERE tenant = :tenant AND session = :session AND event = :event"
    store.run(sql, session=session, event=event)
    sql = "DELETE FROM trials WHERE tenant = :tenant AND session = :session AND :event IN (event, instead_event)"
    store.run(sql, session=session, event=event)
    for table in ("payloads", "readings", *(["event_aliases"] if envelope_too else [])):
        store.run(f"DELETE FROM {table} WHERE tenant = :tenant AND event = :event", event=event)
    if envelope_too:
        store.run("DELETE FROM events WHERE tenant = :tenant AND id = :event", event=event)


def delete_session(store: Store, session: str) -> None:
    """Delete a session with its events and episodes, and blank its rows in the recall log. Its memories stay."""
    passes.drop(store, session)
    for table in ("payloads", "readings", "event_aliases"):
        store.run(f"DELETE FROM {table} WHERE tenant = :tenant AND event {_OF_A_SESSION}", session=session)
    for table in ("events", "sightings", "episodes", "trials", "snapshots"):
        store.run(f"DELETE FROM {table} WHERE tenant = :tenant AND session = :session", session=session)
    store.run("DELETE FROM sessions WHERE tenant = :tenant AND id = :session", session=session)
    recalls.blank(store, "session", session)
    recalls.blank(store, "memory", session)  # a handoff is logged under the session that it tells of


def delete_memory(store: Store, memory: str) -> None:
    """Delete a memory with its versions, signals and index entries, and blank its rows in the recall log."""
    search.remove(store, memory)
    for table in ("memory_versions", "memory_links", "signals", "shared_evidence", *_INDEXES):
        store.run(f"DELETE FROM {table} WHERE tenant = :tenant AND memory = :id", id=memory)
    store.run("DELETE FROM memories WHERE tenant = :tenant AND id = :id", id=memory)
    recalls.blank(store, "memory", memory)


def drop_outputs(store: Store, session: str) -> int:
    """Drop a session's outputs, except for evidence, and return how many went."""
    condition = f"tenant = :tenant AND event {_OF_A_SESSION} AND output != '' AND {_NOT_EVIDENCE}"
    return len(store.rows(f"UPDATE payloads SET output = '' WHERE {condition} RETURNING event", session=session))


def drop_payloads(store: Store, session: str, retention: str) -> int:
    """Drop a session's payloads of one retention class, except for evidence, and return how many went."""
    of_the_class = _OF_A_SESSION.replace(")", " AND retention = :retention)")
    sql = f"SELECT event FROM payloads WHERE tenant = :tenant AND event {of_the_class} AND {_NOT_EVIDENCE}"
    events = store.rows(sql, session=session, retention=retention)
    for (event,) in events:
        delete_event(store, session, event)
    if events:
        store.run("UPDATE sessions SET thinned = 1 WHERE tenant = :tenant AND id = :session", session=session)
    return len(events)


def has_payloads(store: Store, session: str) -> bool:
    """Return whether any of a session's events still has its content."""
    sql = f"SELECT 1 FROM payloads WHERE tenant = :tenant AND event {_OF_A_SESSION} LIMIT 1"
    return bool(store.value(sql, session=session))


def drop_unused_artifacts(store: Store) -> None:
    """Delete the artifacts that no event refers to. Sensitive ones are left alone."""
    # Not NOT IN, which PostgreSQL runs in quadratic time once the list outgrows its memory.
    store.run(
        """DELETE FROM artifacts WHERE tenant = :tenant AND digest IN (
               SELECT digest FROM artifacts WHERE tenant = :tenant AND sensitive = 0
               EXCEPT SELECT output FROM payloads WHERE tenant = :tenant
               EXCEPT SELECT changes FROM payloads WHERE tenant = :tenant)"""
    )


def note_erasure(store: Store, erasure: ErasureRecord) -> None:
    """Save or update the record of an erasure."""
    store.upsert("erasures", "id", **{**erasure._asdict(), "counts": json.dumps(erasure.counts)})


def erasures(store: Store) -> list[ErasureRecord]:
    """Return the record of every erasure, oldest first."""
    rows = store.rows("SELECT id, time, counts, scrubbed FROM erasures WHERE tenant = :tenant ORDER BY time")
    return [ErasureRecord(name, moment, json.loads(counts), bool(scrubbed)) for name, moment, counts, scrubbed in rows]


def scrub(store: Store) -> None:
    """Scrub the store if any erasure is waiting for that, and mark those erasures as scrubbed."""
    waiting = [erasure for erasure in erasures(store) if not erasure.scrubbed]
    if waiting:
        store.scrub()
    for erasure in waiting:
        note_erasure(store, erasure._replace(scrubbed=True))
