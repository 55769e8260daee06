"""Searches a SQLite store's vectors by an exact scan, in memory. Importing this needs the `semantic` extra."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardwon.store.connection import Store
from hardwon.store.recall import search, vectors
from hardwon.store.recall.search import SearchScope

Vectors = NDArray[np.float32]
_BLOCK = 8192  # rows; growing one array instead would briefly need twice its memory


def scan(store: Store, repository: str, model: str, query: Vectors) -> "ScannedNeighbours":
    """Score every memory of a repository against the query. A long-lived process reads each vector once."""
    index = _index(store.digest("vectors"), repository, model)
    with index.lock:
        index.take(vectors.since(store, repository, model, index.stamp))
        return ScannedNeighbours(store, index.scan(query))


class VectorIndex:
    """One repository's vectors for one model, held in memory."""

    def __init__(self) -> None:
        self.stamp, self.lock = 0, threading.Lock()
        self._names: list[str] = []
        self._rows: dict[str, int] = {}
        self._blocks: list[Vectors] = []

    def take(self, pages: Iterable[list[tuple[int, str, bytes]]]) -> None:
        """Add or replace vectors, from the pages that `vectors.since` yields."""
        for page in pages:
            rows = np.frombuffer(b"".join(row[2] for row in page), "<f2").reshape(len(page), -1).astype(np.float32)
            for (_, name, _), vector in zip(page, rows, strict=True):
                if (row := self._rows.setdefault(name, len(self._names))) == len(self._names):
                    self._names.append(name)
                if row == len(self._blocks) * _BLOCK:
                    self._blocks.append(np.zeros((_BLOCK, len(vector)), np.float32))
                self._blocks[row // _BLOCK][row % _BLOCK] = vector
            self.stamp = page[-1][0]

    def __len__(self) -> int:
        return len(self._names)

    def scan(self, query: Vectors) -> "Similarities":
        """Score every vector against the query."""
        used = [block[: len(self) - at * _BLOCK] for at, block in enumerate(self._blocks)]
        # Not a matrix product: that would wake BLAS's threads, which then spin.
        scores = np.concatenate([np.vecdot(block, query) for block in used]) if used else np.zeros(0, np.float32)
        return Similarities(scores, self._names, self._rows)


class Similarities:
    """The similarity of every memory to one query."""

    def __init__(self, scores: Vectors, names: list[str], rows: dict[str, int]) -> None:
        self._scores, self._names, self._rows = scores, names, rows

    def of(self, name: str) -> float | None:
        """Return a memory's similarity, or None if it was not scanned."""
        row = self._rows.get(name, len(self._scores))
        return float(self._scores[row]) if row < len(self._scores) else None

    def best(self, floor: float, first: int) -> Iterator[list[str]]:
        """Yield the ids that reach the floor, the nearest first, in ever larger batches."""
        rows, start, size = np.flatnonzero(self._scores >= floor), 0, first
        while start < len(rows):
            end = min(start + size, len(rows))
            top = rows[np.argpartition(-self._scores[rows], end - 1)[:end]]
            yield [self._names[row] for row in top[np.argsort(-self._scores[top])][start:]]
            start, size = end, size * 8


class ScannedNeighbours(NamedTuple):
    """The `Neighbours` of a SQLite store."""

    store: Store
    similarities: Similarities

    def nearest(self, where: SearchScope, floor: float, limit: int) -> dict[str, float]:
        found: list[str] = []
        for batch in self.similarities.best(floor, 2 * limit):
            passing = search.passing(self.store, where, batch)
            found += [name for name in batch if name in passing]
            if len(found) >= limit:
                break
        return self.among(found[:limit])

    def among(self, names: Sequence[str]) -> dict[str, float]:
        """Return these memories' similarities, except for edited or erased ones, whose vectors linger in memory."""
        current = vectors.current(self.store, names)
        return {name: score for name in names if name in current and (score := self.similarities.of(name)) is not None}


@lru_cache(maxsize=4)
def _index(store: str, repository: str, model: str) -> VectorIndex:
    """Return a cached index, empty at first. The arguments only say which one to take from the cache."""
    return VectorIndex()
