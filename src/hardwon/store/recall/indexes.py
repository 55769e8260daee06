"""Declares the two search indexes, which each database provides in its own way."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from hardwon.store.recall.search import SearchScope

TITLE_WEIGHT = 3


class TermIndex(Protocol):
    """The keyword index, by memory number. A term holds only word characters, and a final star makes it a prefix."""

    def put(self, number: int, title: list[str], body: list[str]) -> None: ...

    def remove(self, number: int) -> None: ...

    def size(self) -> int:
        """Return about how many memories are indexed."""

    def frequencies(self, terms: Sequence[str], most: int) -> list[int]:
        """Count the memories that hold each term, no further than `most`."""

    def scored(self, terms: Sequence[str], every: bool) -> tuple[str, dict[str, Any]]:
        """Return a query for each match's number and BM25 score, and its parameters."""

    def terms(self) -> str:
        """Return a query for the terms of the memory `m`, with spaces between them."""

    def rebuild(self) -> None:
        """Clear out whatever deleted rows have left in the index."""


class Neighbours(Protocol):
    """The memories near one query's vector. Each method maps ids to their similarity to it."""

    def nearest(self, where: "SearchScope", floor: float, limit: int) -> dict[str, float]:
        """Return up to `limit` of the nearest memories in the scope, none less similar than `floor`."""

    def among(self, names: Sequence[str]) -> dict[str, float]:
        """Return the similarity of each of these memories that has a vector."""
