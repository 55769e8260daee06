"""Finds the memories nearest to a query, with pgvector, in the `vectors` table.

Vectors have length 1, so the inner product is the cosine.
"""

from collections.abc import Sequence

from hardwon.store.connection import Store
from hardwon.store.recall import vectors
from hardwon.store.recall.search import SearchScope

# Every tenant shares the index, and a walk through it can end before it meets a small repository's few vectors.
FEWEST_FOR_THE_INDEX = 2000


class IndexedNeighbours:
    """The `Neighbours` of a PostgreSQL store."""

    def __init__(self, store: Store, model: str, query: bytes) -> None:
        self._store, self._model, self._query = store, model, store.stored_vector(query)
        width = len(query) // 2
        self._distance = f"(e.vector::halfvec({width}) <#> :query::halfvec({width}))"
        self._comparable = f"e.tenant = :tenant AND e.model = :model AND vector_dims(e.vector) = {width}"

    def nearest(self, where: SearchScope, floor: float, limit: int, *, exactly: bool = False) -> dict[str, float]:
        def in_order(order: str, only_if: str) -> str:
            return f"""SELECT e.memory, -{self._distance} FROM vectors e
                       JOIN memories m ON m.tenant = e.tenant AND m.id = e.memory
                       WHERE {only_if} AND {self._comparable} AND e.repository = :repository AND {where.sql}
                       ORDER BY {order} LIMIT {limit:d}"""

        are_many = "FALSE" if exactly else f"({vectors.at_least(FEWEST_FOR_THE_INDEX)}) IS NOT NULL"
        indexed = in_order(self._distance, "(TABLE are_many)")
        scanned = in_order(f"{self._distance} + 0", "NOT (TABLE are_many)")  # no index gives that order
        # PostgreSQL runs only the half whose condition holds.
        sql = f"SELECT * FROM (WITH are_many AS (SELECT {are_many}) ({indexed}) UNION ALL ({scanned})) nearest"
        rows = self._store.rows(sql, query=self._query, model=self._model, **where.parameters)
        return {name: similarity for name, similarity in rows if similarity >= floor}

    def among(self, names: Sequence[str]) -> dict[str, float]:
        sql = f"""SELECT e.memory, -{self._distance} FROM vectors e
                  WHERE {self._comparable} AND e.memory = ANY(:names::text[])"""
        return dict(self._store.rows(sql, query=self._query, model=self._model, names=list(names)))
