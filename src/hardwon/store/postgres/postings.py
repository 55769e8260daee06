"""Indexes memories' terms in PostgreSQL, as a B-tree of postings scored by the same BM25 as SQLite's.

It is not a GIN index over tsvector: `@@` is not leakproof, so under row-level security every search would read every
row.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from hardwon.store.connection import Store
from hardwon.store.recall.indexes import TITLE_WEIGHT

_K1, _B = 1.2, 0.75
_LONGEST = 200  # characters; a key in a B-tree has a limit
# Behind a SELECT, a list's length is hidden from the planner, which then keeps one plan and does not make a new one.
_RANGES = "(SELECT :firsts::text[]), (SELECT :lasts::text[])"
_IN_RANGE = "FROM postings WHERE tenant = :tenant AND term BETWEEN q.first AND q.last"
# A prefix may match several of a memory's terms, which count as one. Other terms are spared that grouping.
_HOLDERS = f"""SELECT number, weight, length {_IN_RANGE} AND q.first = q.last UNION ALL
               SELECT number, sum(weight)::int, max(length) {_IN_RANGE} AND q.first != q.last GROUP BY number"""
# OFFSET keeps what is the same for all of a term's holders from being worked out for each.
_TERMS = f"""
    SELECT q.first, q.last, {_K1 * _B}::float8 * t.memories / t.length AS for_length,
        q.times * greatest(ln((t.memories - h.count + 0.5::float8) / (h.count + 0.5)), 1e-6) * {_K1 + 1} AS worth
    FROM term_totals t, unnest({_RANGES}, (SELECT :times::int[])) q (first, last, times),
        LATERAL (SELECT count(*) FROM ({_HOLDERS}) p) h
    WHERE t.tenant = :tenant AND h.count > 0 OFFSET 0"""
_SCORED = f"""
    SELECT p.number, sum(q.worth * p.weight / (p.weight + {_K1 * (1 - _B)}::float8 + q.for_length * p.length)) AS score
    FROM ({_TERMS}) q, LATERAL ({_HOLDERS}) p GROUP BY p.number"""


class Postings:
    """The `TermIndex` of a PostgreSQL store."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def put(self, number: int, title: list[str], body: list[str]) -> None:
        self.remove(number)
        weights, length = weights_of(title, body), len(title) + len(body)
        sql = """WITH listed AS (INSERT INTO memory_terms VALUES (:tenant, :number, :terms::text[], :length))
                 INSERT INTO postings SELECT :tenant, term, :number, weight, :length
                 FROM unnest(:terms::text[], :weights::int[]) AS each (term, weight)"""
        self.store.run(sql, number=number, terms=list(weights), weights=list(weights.values()), length=length)
        self._count(1, length)

    def remove(self, number: int) -> None:
        sql = "DELETE FROM memory_terms WHERE tenant = :tenant AND number = :number RETURNING terms, length"
        for terms, length in self.store.rows(sql, number=number):
            sql = "DELETE FROM postings WHERE tenant = :tenant AND term = ANY(:terms::text[]) AND number = :number"
            self.store.run(sql, terms=terms, number=number)
            self._count(-1, -length)

    def size(self) -> int:
        return int(self.store.value("SELECT memories FROM term_totals WHERE tenant = :tenant") or 0)

    def frequencies(self, terms: Sequence[str], most: int) -> list[int]:
        sql = f"""SELECT (SELECT count(*) FROM (SELECT {_IN_RANGE} LIMIT {most:d}) few)
                  FROM unnest({_RANGES}) WITH ORDINALITY q (first, last, place) ORDER BY place"""
        return [count for (count,) in self.store.rows(sql, **_ranges(terms))]

    def scored(self, terms: Sequence[str], every: bool) -> tuple[str, dict[str, Any]]:
        times = Counter(terms)
        sql = f"{_SCORED} HAVING count(*) = {len(times)}" if every else _SCORED
        return sql, {**_ranges(times), "times": list(times.values())}

    def terms(self) -> str:
        return (
            "SELECT array_to_string(t.terms, ' ') FROM memory_terms t WHERE t.tenant = :tenant AND t.number = m.number"
        )

    def rebuild(self) -> None:
        """Do nothing: a posting goes with its memory, and nothing else holds the term."""

    def _count(self, memories: int, length: int) -> None:
        more = "memories = term_totals.memories + :memories, length = term_totals.length + :length"
        self.store.insert("term_totals", f"(tenant) DO UPDATE SET {more}", memories=memories, length=length)


def weights_of(title: list[str], body: list[str]) -> Counter[str]:
    """Count each term, with extra weight for those in the title."""
    return Counter(term[:_LONGEST] for term in title * TITLE_WEIGHT + body)


def _ranges(terms: Collection[str]) -> dict[str, list[str]]:
    """Return the first and the last key that each term, or prefix, covers."""
    firsts = [term.rstrip("*")[:_LONGEST] for term in terms]
    lasts = [first + "\U0010ffff" * term.endswith("*") for first, term in zip(firsts, terms, strict=True)]
    return {"firsts": firsts, "lasts": lasts}
