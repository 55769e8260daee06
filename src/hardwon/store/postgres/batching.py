"""Runs several reads side by side, so that their queries share statements.

A read is stopped at its first query that has no answer yet. Once all have stopped, those queries go to the database as
one statement, and each read starts again, and gets further. So statements grow with how deep reads go, not how many
there are.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from hardwon.store.connection import Row

Query = tuple[str, dict[str, Any]]


class _Unanswered(BaseException):
    """Stops a read. It is no Exception, so that none of the read's own handlers takes it."""


class SharedQueries:
    """The queries that some reads are waiting on, and the answers so far."""

    def __init__(self) -> None:
        self._answers: dict[object, list[Row]] = {}
        self._waiting: dict[object, Query] = {}

    def finish(self, reads: Sequence[Callable[[], Any]], ask: Callable[[list[Query]], list[list[Row]]]) -> list[Any]:
        """Run the reads to their end, and return their results. `ask` returns the rows of each of some queries."""
        results: dict[int, Any] = {}
        while not self._advance(reads, results):
            self._answers.update(zip(self._waiting, ask(list(self._waiting.values())), strict=True))
            self._waiting.clear()
        return [results[at] for at in range(len(reads))]

    def join(self, reads: Sequence[Callable[[], Any]]) -> list[Any]:
        """Return the results of reads that are part of another read, or stop that one until they have their answers."""
        results: dict[int, Any] = {}
        if not self._advance(reads, results):
            raise _Unanswered
        return list(results.values())

    def rows(self, sql: str, parameters: dict[str, Any]) -> list[Row]:
        """Return a query's rows, or stop the read until they are here."""
        if not sql.startswith("SELECT"):
            raise RuntimeError("only queries can run together")
        # The clock has moved on by the time that the read comes back for its answer.
        key = sql, repr([item for item in parameters.items() if item[0] != "now"])
        if key not in self._answers:
            self._waiting[key] = sql, parameters
            raise _Unanswered
        return list(self._answers[key])

    @staticmethod
    def _advance(reads: Sequence[Callable[[], Any]], results: dict[int, Any]) -> bool:
        """Try each read that has no result yet, and return whether all have one now."""
        for at, read in enumerate(reads):
            if at not in results:
                with suppress(_Unanswered):
                    results[at] = read()
        return len(results) == len(reads)
