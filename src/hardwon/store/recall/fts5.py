"""Indexes memories' terms in SQLite, with FTS5, in the `memory_terms` table."""

from collections.abc import Sequence
from typing import Any

from hardwon.store.connection import Store
from hardwon.store.memories.memories import last_number
from hardwon.store.recall.indexes import TITLE_WEIGHT


class Fts5:
    """The `TermIndex` of a SQLite store."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def put(self, number: int, title: list[str], body: list[str]) -> None:
        sql = "INSERT OR REPLACE INTO memory_terms (rowid, title, body) VALUES (:number, :title, :body)"
        self.store.run(sql, number=number, title=" ".join(title), body=" ".join(body))

    def remove(self, number: int) -> None:
        self.store.run("DELETE FROM memory_terms WHERE rowid = :number", number=number)

    def size(self) -> int:
        return last_number(self.store)

    def frequencies(self, terms: Sequence[str], most: int) -> list[int]:
        sql = "SELECT count(*) FROM (SELECT 1 FROM memory_terms WHERE memory_terms MATCH :term LIMIT :most)"
        return [self.store.value(sql, term=_phrase(term), most=most) for term in terms]

    def scored(self, terms: Sequence[str], every: bool) -> tuple[str, dict[str, Any]]:
        sql = f"""SELECT rowid AS number, -bm25(memory_terms, {TITLE_WEIGHT}, 1) AS score FROM memory_terms
                  WHERE memory_terms MATCH :query"""
        return sql, {"query": (" AND " if every else " OR ").join(map(_phrase, terms))}

    def terms(self) -> str:
        return "SELECT t.title || ' ' || t.body FROM memory_terms t WHERE t.rowid = m.number"

    def rebuild(self) -> None:
        self.store.run("INSERT INTO memory_terms (memory_terms) VALUES ('rebuild')")


def _phrase(term: str) -> str:
    quoted = f'"{term.rstrip("*")}"'
    return f"{quoted}*" if term.endswith("*") else quoted
