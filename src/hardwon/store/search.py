"""The full-text index of memories, and narrowing by their fields."""

import json
import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from hardwon.model.filters import Filters
from hardwon.model.memories import Memory
from hardwon.model.terms import stems_of
from hardwon.store.connection import Store
from hardwon.store.memories import LIVE

_SEEN_AT = "coalesce(m.verified_at, m.created_at)"
_CONDITIONS = {
    "kinds": "m.kind IN (SELECT value FROM json_each(:kinds))",
    "place": "m.place = :place",
    "place_name": "m.place_name = :place_name",
    "audience": "m.audience = :audience",
    "language": "m.language = :language",
    "authority": "m.authority = :authority",
    "source_type": """EXISTS (SELECT 1 FROM memory_links l WHERE l.tenant = m.tenant AND l.memory = m.id
                              AND l.relation = 'source' AND l.target_type = :source_type)""",
    "since": f"{_SEEN_AT} >= :since",
    "until": f"{_SEEN_AT} <= :until",
}


class Where(NamedTuple):
    """The live memories of one repository that pass some filters."""

    repository: str
    filters: Filters = Filters()

    @property
    def sql(self) -> str:
        chosen = (_CONDITIONS[name] for name, value in self.filters._asdict().items() if value)
        return " AND ".join(("m.tenant = :tenant", "m.repository = :repository", LIVE, *chosen))

    @property
    def parameters(self) -> dict[str, Any]:
        kinds = json.dumps(self.filters.kinds)
        return {**self.filters._asdict(), "kinds": kinds, "repository": self.repository, "now": time.time()}


def index(store: Store, memory: Memory) -> None:
    number = store.value("SELECT number FROM memories WHERE tenant = :tenant AND id = :id", id=memory.id)
    title, body = (" ".join(stems_of(text)) for text in (memory.title, memory.searchable))
    sql = "INSERT OR REPLACE INTO memory_terms (rowid, title, body) VALUES (:number, :title, :body)"
    store.run(sql, number=number, title=title, body=body)
    # Its meaning may have changed too. Upkeep embeds it again.
    store.run("DELETE FROM vectors WHERE tenant = :tenant AND memory = :id", id=memory.id)


def size(store: Store) -> int:
    """About how many memories are indexed."""
    return int(store.value("SELECT max(number) FROM memories") or 0)


def frequency(store: Store, term: str, most: int) -> int:
    """How many memories hold the term, counting no further than `most`."""
    sql = "SELECT count(*) FROM (SELECT 1 FROM memory_terms WHERE memory_terms MATCH :term LIMIT :most)"
    return int(store.value(sql, term=_phrase(term), most=most))


def by_terms(store: Store, where: Where, terms: Sequence[str], limit: int, *, every: bool = False) -> dict[str, float]:
    """BM25 scores of the best that hold any of the terms, or every one. A term counts as often as it is given."""
    if not terms:
        return {}
    query = (" AND " if every else " OR ").join(map(_phrase, terms))
    # Looking up each match costs more than scoring it, so first see whether the best few are enough.
    for depth in (4 * limit, -1):
        sql = f"""SELECT m.id, best.score FROM (
                      SELECT rowid, -bm25(memory_terms, 3, 1) AS score FROM memory_terms
                      WHERE memory_terms MATCH :query ORDER BY score DESC LIMIT :depth) best
                  LEFT JOIN memories m ON m.number = best.rowid AND {where.sql} ORDER BY best.score DESC"""
        rows = store.rows(sql, query=query, depth=depth, **where.parameters)
        found = [(name, score) for name, score in rows if name]
        if len(found) >= limit or len(rows) < depth:
            break
    return dict(found[:limit])


def terms_in(store: Store, memory: str) -> set[str]:
    sql = """SELECT title || ' ' || body FROM memory_terms
             WHERE rowid = (SELECT number FROM memories WHERE tenant = :tenant AND id = :id)"""
    return set((store.value(sql, id=memory) or "").split())


def passing(store: Store, where: Where, names: Collection[str]) -> set[str]:
    sql = f"SELECT m.id FROM json_each(:names) n CROSS JOIN memories m ON m.id = n.value WHERE {where.sql}"
    return {name for (name,) in store.rows(sql, names=json.dumps(list(names)), **where.parameters)}


def rebuild(store: Store) -> None:
    """Deleting a row leaves its words in the index's own pages until this has run."""
    store.run("INSERT INTO memory_terms (memory_terms) VALUES ('rebuild')")


def _phrase(term: str) -> str:
    """Terms hold only word characters. One that ends in a star is a prefix."""
    return f'"{term.rstrip("*")}"' + "*" * term.endswith("*")
