"""Indexes claims, to find conflicts: memories that give one subject different values."""

import json
import time
from collections.abc import Sequence

from hardwon.model.memories.memory import Memory
from hardwon.store.connection import Store
from hardwon.store.memories import memories

_CONFLICTING = f"""
    FROM claims a
    JOIN claims b ON b.tenant = a.tenant AND b.subject = a.subject AND b.value != a.value
    JOIN memories m ON m.tenant = b.tenant AND m.id = b.memory
    WHERE a.tenant = :tenant AND m.repository = :repository AND {memories.LIVE} AND NOT EXISTS (
        SELECT 1 FROM memory_links l
        WHERE l.tenant = a.tenant AND l.memory = a.memory AND l.relation = 'compatible' AND l.target = b.memory)"""


def index(store: Store, memory: Memory) -> None:
    """Replace a memory's claims with those that it makes. The claims that `oppose` added stay."""
    sql = "DELETE FROM claims WHERE tenant = :tenant AND memory = :memory AND substr(subject, 1, 5) != 'edit:'"
    store.run(sql, memory=memory.id)
    for subject, value, by_key in made_by(store, memory):
        store.insert(
            "claims", "DO NOTHING", memory=memory.id, subject=subject, value=store.digest(value), by_key=by_key
        )


def made_by(store: Store, memory: Memory) -> list[tuple[str, str, int]]:
    """Return a memory's claims, each as its subject, its value, and whether it is by key."""
    from hardwon.model.memories.claims import claims_in, same_words

    # What is said of one file or one branch does not contradict what is said of another.
    paths = {anchor.path for anchor in memory.anchors} - {"", memory.details.get("document")}
    about = sorted(f"{anchor.path}:{anchor.name}" for anchor in memory.anchors if anchor.path in paths)
    # A document's passage holds only under its heading. An accepted decision stands by itself.
    is_passage = memory.is_indexed and (memory.kind != "decision" or "retired" in memory.details)
    is_an_account = memory.is_learned_procedure  # two chores may well take different times
    stated = claims_in(memory.text) if memory.rules.can_conflict and not (is_passage or is_an_account) else ()
    claims = [(_subject(store, memory, subject, *about), value, 0) for subject, value in stated]
    if memory.key:
        claims.append((_subject(store, memory, "key", memory.key), same_words(memory.text), 1))
    return claims


def oppose(store: Store, edit: str, original: str) -> None:
    """Put two concurrent edits in conflict, whatever their words, and through any later version."""
    for memory in (edit, original):
        store.insert("claims", "DO NOTHING", memory=memory, subject=f"edit:{edit}", value=memory, by_key=0)


def conflicting_with(store: Store, memory: Memory) -> dict[str, bool]:
    """Map the id of each live memory that conflicts with this one to whether the conflict is by key."""
    return conflicts_of_each(store, memory.repository, [memory.id])[memory.id]


def conflicts_of_each(store: Store, repository: str, names: Sequence[str]) -> dict[str, dict[str, bool]]:
    """Map each of these ids, of a repository's memories, to what `conflicting_with` returns for it."""
    sql = f"""SELECT a.memory, m.id, max(a.by_key) {_CONFLICTING} AND {memories.visible_to(store.visibility)}
              AND a.memory IN (SELECT value FROM json_each(:names)) GROUP BY a.memory, m.id ORDER BY m.id"""
    viewer = memories.viewer(store.visibility)
    rows = store.rows(sql, names=json.dumps(names), repository=repository, now=time.time(), viewer=viewer)
    found: dict[str, dict[str, bool]] = {name: {} for name in names}
    for name, other, by_key in rows:
        found[name][other] = bool(by_key)
    return found


def pairs(store: Store, repository: str, among_latest: int = 0) -> list[tuple[str, str]]:
    """Return each conflict once, as two ids of which one may not be live.

    With `among_latest`, return only the conflicts of that many newest memories.
    """
    latest = "a.memory IN (SELECT id FROM memories WHERE tenant = :tenant AND number > :after)"
    sql = f"SELECT DISTINCT a.memory, m.id {_CONFLICTING} AND {latest if among_latest else 'a.memory < m.id'}"
    after = memories.last_number(store) - among_latest
    return sorted(
        {(min(pair), max(pair)) for pair in store.rows(sql, repository=repository, now=time.time(), after=after)}
    )


def with_the_key_of(store: Store, memory: Memory) -> list[Memory]:
    """Return the live memories that have this memory's key, in the same repository and place."""
    condition = f"""m.id IN (SELECT memory FROM claims WHERE tenant = :tenant AND subject = :subject)
                    AND m.repository = :repository AND {memories.LIVE}"""
    subject = _subject(store, memory, "key", memory.key)
    return memories.select(store, condition, subject=subject, repository=memory.repository)


def _subject(store: Store, memory: Memory, *parts: str) -> str:
    return store.digest(memory.scope.place, memory.scope.name, *parts)
