"""Tracks, on the server, what has changed, which laptop holds which memory, and which repository may read which.

These are in the tables `audit`, `team_copies` and `lendings`, in that order.
"""

from collections.abc import Iterable
from typing import NamedTuple

from hardwon.model.access import Visibility
from hardwon.model.memories.memory import Sensitivity
from hardwon.store.connection import Store, sql_list

_HELD = "tenant = :tenant AND device = :device AND repository = :repository"


class Holder(NamedTuple):
    """A laptop, and the repository through which it holds copies of the team's memories."""

    device: str
    repository: str  # the one that it syncs, which may have borrowed the memory


def changed(store: Store, after: int, limit: int) -> list[tuple[int, str]]:
    """Return the audit entries about memories after a sequence number, each as its sequence and the memory's id.

    Writers take turns at the chain, so none comes in late.
    """
    sql = """SELECT sequence, subject FROM audit WHERE tenant = :tenant AND sequence > :after
             AND substr(subject, 1, 2) = 'm_' ORDER BY sequence LIMIT :limit"""
    return [(sequence, subject.partition("@")[0]) for sequence, subject in store.rows(sql, after=after, limit=limit)]


def hash_at(store: Store, sequence: int) -> str:
    """Return the hash of the audit entry with this sequence number, or ""."""
    return store.value("SELECT hash FROM audit WHERE tenant = :tenant AND sequence = :at", at=sequence) or ""


def note_copy(store: Store, holder: Holder, memory: str, person: str) -> None:
    """Record that a laptop holds a copy of a memory."""
    store.insert("team_copies", "DO NOTHING", **holder._asdict(), memory=memory, person=person)


def drop_copy(store: Store, holder: Holder, memory: str) -> None:
    """Record that a laptop no longer holds a copy of a memory."""
    store.run(f"DELETE FROM team_copies WHERE {_HELD} AND memory = :memory", **holder._asdict(), memory=memory)


def has_copy(store: Store, holder: Holder, memory: str) -> bool:
    sql = f"SELECT 1 FROM team_copies WHERE {_HELD} AND memory = :memory"
    return bool(store.value(sql, **holder._asdict(), memory=memory))


def copies_to_give_up(store: Store, holder: Holder, clearance: Sensitivity) -> list[str]:
    """Return the ids of the held memories that are gone, or that the holder may no longer read."""
    cleared = sql_list(Visibility("", clearance).sensitivities)
    sql = f"""SELECT memory FROM team_copies c WHERE {_HELD} AND NOT EXISTS (
                  SELECT 1 FROM memories m WHERE m.tenant = c.tenant AND m.id = c.memory
                  AND m.sensitivity IN ({cleared}) AND (m.repository = :repository OR m.repository IN (
                      SELECT lender FROM lendings WHERE tenant = :tenant AND borrower = :repository)))"""
    return [memory for (memory,) in store.rows(sql, **holder._asdict())]


def holders_of(store: Store, memories: Iterable[str]) -> list[tuple[str, str]]:
    """Return the laptops that hold any of the memories, each as its user's pseudonym and its device."""
    sql = "SELECT person, device FROM team_copies WHERE tenant = :tenant AND memory = :memory"
    return sorted({(person, device) for memory in memories for person, device in store.rows(sql, memory=memory)})


def erased_yet_held(store: Store, repository: str) -> list[str]:
    """Return the ids of erased memories of which a laptop still holds a copy."""
    sql = """SELECT DISTINCT memory FROM team_copies c WHERE tenant = :tenant AND repository = :repository
             AND NOT EXISTS (SELECT 1 FROM memories m WHERE m.tenant = c.tenant AND m.id = c.memory)"""
    return [memory for (memory,) in store.rows(sql, repository=repository)]


def lenders_to(store: Store, borrower: str) -> list[str]:
    """Return the repositories whose memories the borrower may read."""
    sql = "SELECT lender FROM lendings WHERE tenant = :tenant AND borrower = :borrower ORDER BY lender"
    return [lender for (lender,) in store.rows(sql, borrower=borrower)]


def set_lending(store: Store, lender: str, borrower: str, *, granted: bool) -> None:
    """Grant or withdraw the borrower's right to read the lender's memories."""
    sql = "DELETE FROM lendings WHERE tenant = :tenant AND borrower = :borrower AND lender = :lender"
    store.run(sql, borrower=borrower, lender=lender)
    if granted:
        store.insert("lendings", borrower=borrower, lender=lender)
