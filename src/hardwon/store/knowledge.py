"""Finds what has been indexed from a repository's own words, and records how far, in the `index_marks` table."""

import json
from collections.abc import Sequence

from hardwon.model.memories.memory import Memory
from hardwon.store.connection import Store
from hardwon.store.memories import memories

_SOURCES = """
    FROM memories m CROSS JOIN memory_links l ON l.tenant = m.tenant AND l.memory = m.id
    WHERE m.tenant = :tenant AND m.repository = :repository AND m.derived = 1 AND m.status != 'superseded'
        AND l.relation = 'source' AND l.target_type = :type AND l.position = 0"""


def mark(store: Store, repository: str, *subject: str) -> str:
    """Return how far a subject has been indexed, or "" if it has not."""
    sql = "SELECT state FROM index_marks WHERE tenant = :tenant AND repository = :repository AND digest = :digest"
    return store.value(sql, repository=repository, digest=store.digest(*subject)) or ""


def set_mark(store: Store, repository: str, *subject: str, state: str) -> None:
    """Record how far a subject has been indexed.

    The subject is kept only as a keyed hash. The state is kept as it is, so it must hold no content.
    """
    store.upsert("index_marks", "repository, digest", repository=repository, digest=store.digest(*subject), state=state)


def documents_left(store: Store, repository: str) -> int:
    """Return how many documents the last indexing left for a later one."""
    return int(mark(store, repository, "documents left") or 0)


def set_documents_left(store: Store, repository: str, count: int) -> None:
    set_mark(store, repository, "documents left", state=str(count))


def written_since(store: Store, repository: str, kinds: Sequence[str], moment: float) -> list[Memory]:
    """Return the memories of these kinds whose current version was written at or after a moment."""
    condition = """m.repository = :repository AND m.kind IN (SELECT value FROM json_each(:kinds))
                   AND v.created_at >= :moment ORDER BY m.number"""
    return memories.select(store, condition, repository=repository, kinds=json.dumps(kinds), moment=moment)


def first_sources(store: Store, repository: str, source_type: str) -> set[str]:
    """Return the files or commits from which a derived memory that has not been withdrawn was read."""
    return {name for (name,) in store.rows(f"SELECT l.target {_SOURCES}", repository=repository, type=source_type)}


def of_document(store: Store, repository: str, path: str) -> list[Memory]:
    """Return the memories that were indexed from a document."""
    return [
        memory
        for memory in citing(store, repository, path)
        if memory.is_indexed and memory.details.get("document") == path
    ]


def citing(store: Store, repository: str, source: str) -> list[Memory]:
    """Return the repository's memories that have this source."""
    found = memories.get_many(store, memories.citing(store, source))
    return [memory for memory in found if memory.repository == repository]
