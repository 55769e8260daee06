"""Defines `Store`, which every store module is given. It is implemented in `sqlite.py` and `postgres/`."""

from _blake2 import blake2b  # hashlib would load OpenSSL into every hook
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from hardwon.model.errors import StoreVersion

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    from hardwon.model.access import Visibility
    from hardwon.store.recall.indexes import Neighbours, TermIndex

Row = tuple[Any, ...]
WRITES = ("INSERT", "UPDATE", "DELETE")


class Store(ABC):
    """One tenant's rows, in either database. Statements take named parameters, and `:tenant` is always bound."""

    tenant: str
    unscrubbed: str  # what is left until `scrub` has run
    remnants: tuple[str, ...] = ()  # where an erasure cannot reach
    visibility: "Visibility | None" = None  # on a server, memories outside it are not found
    _secret = b""

    @abstractmethod
    def rows(self, sql: str, **parameters: Any) -> list[Row]:
        """Run a statement and return its rows."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """Open a transaction. It holds the tenant's write lock throughout, so sequence numbers rise in commit order."""

    @abstractmethod
    def savepoint(self) -> AbstractContextManager[None]:
        """Open a part of a transaction that is undone alone if it raises. A broken constraint raises ValueError."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[None]:
        """Open a read that sees the store as it is at one moment, and holds up no writer."""

    @abstractmethod
    def size(self) -> int:
        """Return the bytes that count against retention's cap."""

    @abstractmethod
    def give_back_space(self) -> None:
        """Release the space that deleted rows took up."""

    @abstractmethod
    def scrub(self) -> None:
        """Remove the copies that deleting a row leaves behind."""

    @abstractmethod
    def term_index(self) -> "TermIndex":
        """Return the index for keyword search."""

    @abstractmethod
    def vector_search(self, repository: str, model: str, query: "NDArray[float32]") -> "Neighbours":
        """Return the memories near a query's vector, which has length one."""

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """Speed up a run of many commits. Report none of them as done until the block ends."""
        yield

    def use_log(self) -> None:  # noqa: B027
        """Share a file that was held alone through its write-ahead log again."""

    def set_flag(self, name: str, *, is_on: bool) -> None:  # noqa: B027
        """Raise or lower a flag for hooks, where hooks read this store."""

    def stored_vector(self, vector: bytes) -> object:
        """Convert a vector of 16-bit floats to the form that its column takes."""
        return vector

    def sealed(self, artifact: bytes) -> bytes:
        """Return what an artifact's row holds for these bytes."""
        return artifact

    def unsealed(self, content: bytes) -> bytes:
        """Return the bytes that `sealed` was given, from what the row holds."""
        return content

    @contextmanager
    def with_visibility(self, visibility: "Visibility | None") -> Iterator[None]:
        """Apply another visibility inside the block. None hides nothing."""
        before, self.visibility = self.visibility, visibility
        try:
            yield
        finally:
            self.visibility = before

    def together(self, *reads: Callable[[], Any]) -> list[Any]:
        """Run reads that do not depend on one another, and return their results.

        Where a statement is a round trip, they share statements, and a read may be begun several times. So it must
        change nothing, and ask the same each time, but for `:now`. Its rows may hold only text and numbers.
        """
        return [read() for read in reads]

    def run(self, sql: str, **parameters: Any) -> None:
        """Run a statement and discard its rows."""
        self.rows(sql, **parameters)

    def value(self, sql: str, **parameters: Any) -> Any:
        """Run a query and return the first column of its first row, or None."""
        return rows[0][0] if (rows := self.rows(sql, **parameters)) else None

    def insert(self, table: str, on_conflict: str = "", **values: Any) -> None:
        """Insert a row for this tenant. `on_conflict` is the SQL that follows ON CONFLICT."""
        self.rows(_insertion(table, on_conflict, *values), **values)

    def upsert(self, table: str, primary_key: str, **values: Any) -> None:
        """Insert a row, or update the one with the same key. `primary_key` lists the key's columns after the tenant."""
        self.rows(_insertion(table, _replacement(primary_key, *values), *values), **values)

    def digest(self, *parts: str) -> str:
        """Return a keyed hash of the parts. A plain one would give away a short secret to anyone who guesses it."""
        if not self._secret:
            self._secret = self.value("SELECT secret FROM tenants WHERE tenant = :tenant")
        return blake2b("\0".join(parts).encode(errors="replace"), key=self._secret, digest_size=16).hexdigest()


def sql_list(constants: Iterable[str]) -> str:
    """Return names as the quoted list for an SQL `IN`. Nothing is escaped, so users' text must go as a parameter."""
    return ", ".join(f"'{name}'" for name in constants)


@cache
def _insertion(table: str, on_conflict: str, *named: str) -> str:
    columns, clause = ("tenant", *named), f" ON CONFLICT {on_conflict}" if on_conflict else ""
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES (:{', :'.join(columns)}){clause}"


@cache
def _replacement(primary_key: str, *columns: str) -> str:
    key = f"tenant, {primary_key}" if primary_key else "tenant"
    return f"({key}) DO UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in columns)}"


def too_new(version: int) -> StoreVersion:
    """Return the error for a store whose format is newer than this Hardwon."""
    return StoreVersion(
        f"The store has format {version}, which is newer than this Hardwon.",
        "Upgrade Hardwon, and restart whatever was running the old version.",
    )
