"""Implements the store on PostgreSQL."""

import json
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg.pq import TransactionStatus

from hardwon.model.errors import StoreError
from hardwon.model.paging import batches
from hardwon.store import migrations
from hardwon.store.connection import WRITES, Row, Store, too_new
from hardwon.store.postgres import dialect
from hardwon.store.postgres.artifact_store import ArtifactStore, StorageConfig
from hardwon.store.postgres.batching import Query, SharedQueries
from hardwon.store.postgres.driver import Connection, Literal, translating
from hardwon.store.postgres.neighbours import IndexedNeighbours
from hardwon.store.postgres.postings import Postings
from hardwon.store.recall.vectors import pack

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray


# Having read that table, a transaction keeps any migration waiting until it ends.
_FORMAT = "SELECT (SELECT max(number) FROM migrations)"
_MOST_QUERIES = 1000  # in one statement, whose columns are limited
_AS_ROWS = json.JSONDecoder(object_pairs_hook=lambda columns: tuple([value for _, value in columns]))


class PostgresStore(Store):
    """One tenant's rows, through one pooled connection."""

    unscrubbed = "artifacts in the bucket, until the server can reach it"
    remnants = ("PostgreSQL's dead rows, write-ahead log and backups, until they are reused or expire",)

    def __init__(self, connection: Connection, tenant: str, storage: StorageConfig, secret: bytes) -> None:
        self.tenant, self.artifact_store = tenant, ArtifactStore(self, storage)
        self._connection: Connection | None = connection
        self._secret, self.is_new = secret, not secret
        self._batch: SharedQueries | None = None

    def release(self) -> None:
        """Give up the connection, which may next be another tenant's."""
        self._connection = None

    @property
    def connection(self) -> Connection:
        if self._connection is None:
            raise StoreError("This store has been closed.", "Open it again.")
        return self._connection

    def rows(self, sql: str, **parameters: Any) -> list[Row]:
        if self._batch:
            return self._batch.rows(sql, parameters)
        if sql.startswith(WRITES) and self.connection.info.transaction_status == TransactionStatus.IDLE:
            with self.unlocked():
                return self.rows(sql, **parameters)
        return self._execute([(sql, parameters)])

    def together(self, *reads: Callable[[], Any]) -> list[Any]:
        if self._batch:
            return self._batch.join(reads)
        self.digest()  # a new tenant's secret has yet to be read, and is not text
        self._batch = SharedQueries()
        try:
            return self._batch.finish(reads, self._rows_of_each)
        finally:
            self._batch = None

    def _rows_of_each(self, queries: list[Query]) -> list[list[Row]]:
        found: list[list[Row]] = []
        for some in batches(queries, _MOST_QUERIES):
            rows = self._execute(some)
            found += [_AS_ROWS.decode(each or "[]") for each in rows[0]] if len(some) > 1 else [rows]
        return found

    def _execute(self, queries: Sequence[Query]) -> list[Row]:
        sql, names = dialect.statement(*(sql for sql, _ in queries))
        given = [{"tenant": self.tenant, **parameters} for _, parameters in queries]
        with translating():
            cursor = psycopg.RawCursor(self.connection)
            cursor.execute(sql, [given[at][name] for at, name in names])
            return cursor.fetchall() if cursor.rownumber is not None else []

    def transaction(self) -> AbstractContextManager[None]:
        return self._writing(f"{_FORMAT}, pg_advisory_xact_lock(hashtextextended(:tenant, 0))")

    def unlocked(self) -> AbstractContextManager[None]:
        """Open a transaction without the tenant's lock. It holds up only those who want the same rows."""
        return self._writing(_FORMAT)

    @contextmanager
    def _writing(self, first_statement: str) -> Iterator[None]:
        with self._between("BEGIN", "COMMIT", "ROLLBACK"):
            if (version := self.value(first_statement)) > migrations.LATEST:
                raise too_new(version)
            yield

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        try:
            with self._between("SAVEPOINT part", "RELEASE part", "ROLLBACK TO part; RELEASE part"):
                yield
        except (psycopg.IntegrityError, psycopg.errors.DatatypeMismatch) as error:
            raise ValueError("the row does not fit the schema") from error

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._between("BEGIN ISOLATION LEVEL REPEATABLE READ", "COMMIT", "ROLLBACK"):
            yield

    def size(self) -> int:
        """Return 0: the cap is for a laptop's disk. On a server, only age lets events go."""
        return 0

    def give_back_space(self) -> None:
        self.artifact_store.purge()
        self.artifact_store.move()

    def term_index(self) -> Postings:
        return Postings(self)

    def vector_search(self, repository: str, model: str, query: "NDArray[float32]") -> IndexedNeighbours:
        return IndexedNeighbours(self, model, pack(query))

    def scrub(self) -> None:
        self.artifact_store.purge()

    def stored_vector(self, vector: bytes) -> Literal:
        components = struct.unpack(f"<{len(vector) // 2}e", vector)
        return Literal(f"[{','.join(['%.5g'] * len(components)) % components}]")

    def sealed(self, artifact: bytes) -> bytes:
        return self.artifact_store.seal(artifact)

    def unsealed(self, content: bytes) -> bytes:
        return self.artifact_store.unseal(content)

    @contextmanager
    def _between(self, begin: str, keep: str, undo: str) -> Iterator[None]:
        # PostgreSQL only warns of these two, and would commit too early or report a rollback as a commit.
        if begin.startswith("BEGIN") and self.connection.info.transaction_status == TransactionStatus.INTRANS:
            raise RuntimeError("a transaction is already open")
        self.run(begin)
        try:
            yield
            if self.connection.info.transaction_status == TransactionStatus.INERROR:
                raise StoreError("A part of the write failed, so none of it was kept.", "Try again.")
            self.run(keep)
        except BaseException:
            self.artifact_store.forget_key()
            with suppress(psycopg.Error):
                self.connection.execute(undo, prepare=False)
            raise
