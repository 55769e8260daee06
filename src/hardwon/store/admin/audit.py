"""Stores the audit log, where each entry's keyed hash covers the one before.

It holds ids, counts and digests, never content.
"""

import json
import time
from collections.abc import Iterator

from hardwon.model.actors import Actor
from hardwon.model.memories.memory import Memory
from hardwon.model.record import Record
from hardwon.store.admin import people
from hardwon.store.connection import Store

# The first is of one thing, and has the receipt's id for a digest. The second has its target and counts, as JSON.
ERASED, ERASURE = "erased", "erasure"
_PAGE = 5000


class AuditEntry(Record):
    """One action in the audit log."""

    sequence: int
    time: float
    actor: str
    action: str
    subject: str
    digest: str
    hash: str = ""


class AuditHead(Record):
    """The log's last entry, and in `sealed` the last row of `recalls` that the log covers."""

    sequence: int = 0
    hash: str = ""
    sealed: int = 0


def head(store: Store) -> AuditHead:
    """Return the head of the audit log, which is blank if the log is empty."""
    rows = store.rows("SELECT sequence, hash, sealed FROM audit_heads WHERE tenant = :tenant")
    return AuditHead(*rows[0]) if rows else AuditHead()


def append(store: Store, actor: Actor, action: str, subject: str, digest: str = "", *, sealed: int = 0) -> AuditEntry:
    """Add an entry to the log and return it. Call inside the transaction that performs the action."""
    last = head(store)
    entry = AuditEntry(last.sequence + 1, round(time.time(), 3), people.label(store, actor), action, subject, digest)
    entry = entry._replace(hash=hash_of(store, entry, last.hash))
    store.insert("audit", **entry._asdict())
    store.upsert("audit_heads", "", sequence=entry.sequence, hash=entry.hash, sealed=sealed or last.sealed)
    return entry


def break_off(store: Store, *, sealed: int) -> None:
    """Break the chain of hashes, so that the next entry covers none before it."""
    store.upsert("audit_heads", "", sequence=head(store).sequence, hash="", sealed=sealed)


def last_of(store: Store, action: str) -> int:
    """Return the sequence number of the latest entry with this action, or 0."""
    sql = "SELECT max(sequence) FROM audit WHERE tenant = :tenant AND action = :action"
    return store.value(sql, action=action) or 0


def of_action(store: Store, action: str, before: float) -> list[AuditEntry]:
    """Return the entries with this action that were made before a time, oldest first."""
    return _select(store, "action = :action AND time < :before ORDER BY sequence", action=action, before=before)


def hash_of(store: Store, entry: AuditEntry, previous: str) -> str:
    """Return the hash that chains an entry to the previous entry's hash."""
    return store.digest("audit", previous, json.dumps(entry[:-1]))


def digest_of(store: Store, memory: Memory, salt: str) -> str:
    """Return a salted digest of a memory's content."""
    return store.digest(salt, json.dumps(memory.content, sort_keys=True))


def entries(store: Store, after: int = 0) -> Iterator[AuditEntry]:
    """Yield the entries after a sequence number, oldest first."""
    while page := _select(store, "sequence > :after ORDER BY sequence LIMIT :limit", after=after, limit=_PAGE):
        yield from page
        after = page[-1].sequence


def latest(
    store: Store, limit: int, about: str = "", offset: int = 0, *, person: str = "", action: str = ""
) -> list[AuditEntry]:
    """Return the latest entries whose subject begins with `about`, oldest first. A person includes their agents."""
    condition = """substr(subject, 1, length(:about)) = :about AND actor LIKE :actor AND :action IN ('', action)
                   ORDER BY sequence DESC LIMIT :limit OFFSET :offset"""
    actor = "%" + (person and people.pseudonym_ending(store, person))
    return _select(store, condition, about=about, actor=actor, action=action, limit=limit, offset=offset)[::-1]


def actions(store: Store) -> list[str]:
    """Return each action that the log has, once."""
    return sorted(action for (action,) in store.rows("SELECT DISTINCT action FROM audit WHERE tenant = :tenant"))


def _select(store: Store, condition: str, **parameters: object) -> list[AuditEntry]:
    sql = f"SELECT {', '.join(AuditEntry._fields)} FROM audit WHERE tenant = :tenant AND {condition}"
    return [AuditEntry(*row) for row in store.rows(sql, **parameters)]
