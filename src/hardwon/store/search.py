"""The full-text index of memories."""

import time
from collections.abc import Sequence

from hardwon.model.memories import Memory
from hardwon.model.terms import terms_of
from hardwon.store.connection import Store
from hardwon.store.memories import LIVE


def index(store: Store, memory: Memory) -> None:
    number = store.value("SELECT number FROM memories WHERE tenant = :tenant AND id = :id", id=memory.id)
    title, body = (" ".join(terms_of(text)) for text in (memory.title, memory._replace(title="").wording))
    sql = "INSERT OR REPLACE INTO memory_terms (rowid, title, body) VALUES (:number, :title, :body)"
    store.run(sql, number=number, title=title, body=body)


def by_terms(store: Store, repository: str, terms: Sequence[str], limit: int) -> dict[str, float]:
    """BM25 scores of the live memories that hold any of the terms."""
    sql = f"""SELECT m.id, -bm25(memory_terms, 3, 1) AS score
              FROM memory_terms CROSS JOIN memories m ON m.number = memory_terms.rowid
              WHERE memory_terms MATCH :query AND m.tenant = :tenant AND m.repository = :repository AND {LIVE}
              ORDER BY score DESC LIMIT :limit"""
    query = " OR ".join(f'"{term}"' for term in terms)
    return dict(store.rows(sql, query=query, repository=repository, limit=limit, now=time.time())) if terms else {}


def rebuild(store: Store) -> None:
    """Deleting a row leaves its words in the index's own pages until this has run."""
    store.run("INSERT INTO memory_terms (memory_terms) VALUES ('rebuild')")
