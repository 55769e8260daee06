"""What every store module is given, and its SQLite form. The other is in `postgres`."""

import os
from _blake2 import blake2b  # hashlib would load OpenSSL into every hook
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import apsw

from hardwon.home.files import require_utf8
from hardwon.model.errors import StoreDamaged, StoreError, StoreLocked, StoreUnwritable, StoreVersion

if TYPE_CHECKING:
    from hardwon.model.access import Sight

Row = tuple[Any, ...]
LOCAL_TENANT = "local"
WRITES = ("INSERT", "UPDATE", "DELETE")


class Store(ABC):
    """One tenant's rows, in either database. Statements take named parameters, and `:tenant` is always bound."""

    tenant: str
    unscrubbed: str  # what is left until `scrub` has run
    remnants: tuple[str, ...] = ()  # where an erasure cannot reach
    sight: "Sight | None" = None  # on a server, memories outside it are not found
    _secret = b""

    @abstractmethod
    def rows(self, sql: str, **parameters: Any) -> list[Row]: ...

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """Holds the tenant's write lock from its start, so that sequence numbers rise in the order of commits."""

    @abstractmethod
    def undoable(self) -> AbstractContextManager[None]:
        """Inside a transaction: a part that is undone by itself if it raises. A row that breaks a rule is bad input."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[None]:
        """Sees the store as it is at one moment, and holds up no writer."""

    @abstractmethod
    def size(self) -> int:
        """The bytes that count against retention's cap."""

    @abstractmethod
    def give_back_space(self) -> None: ...

    @abstractmethod
    def scrub(self) -> None:
        """Removes the copies that deleting a row leaves behind."""

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """For many commits, of which none is reported until all are done."""
        yield

    def use_log(self) -> None:  # noqa: B027
        """For a file that was held alone: shares it through its write-ahead log again."""

    def stored_vector(self, vector: bytes) -> object:
        """16-bit floats, as the column takes them."""
        return vector

    def sealed(self, artifact: bytes) -> bytes:
        """What an artifact's row holds."""
        return artifact

    def unsealed(self, content: bytes) -> bytes:
        return content

    @contextmanager
    def seen_with(self, sight: "Sight | None") -> Iterator[None]:
        before, self.sight = self.sight, sight
        try:
            yield
        finally:
            self.sight = before

    def run(self, sql: str, **parameters: Any) -> None:
        self.rows(sql, **parameters)

    def value(self, sql: str, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        return rows[0][0] if (rows := self.rows(sql, **parameters)) else None

    def insert(self, table: str, on_conflict: str = "", **values: Any) -> None:
        self.rows(_insertion(table, on_conflict, *values), **values)

    def upsert(self, table: str, primary_key: str, **values: Any) -> None:
        self.rows(_insertion(table, _replacement(primary_key, *values), *values), **values)

    def digest(self, *parts: str) -> str:
        """A keyed hash. A plain one would give away a short secret to anyone who guesses it."""
        if not self._secret:
            self._secret = self.value("SELECT secret FROM tenants WHERE tenant = :tenant")
        return blake2b("\0".join(parts).encode(errors="replace"), key=self._secret, digest_size=16).hexdigest()


@cache
def _insertion(table: str, on_conflict: str, *named: str) -> str:
    columns, clause = ("tenant", *named), f" ON CONFLICT {on_conflict}" if on_conflict else ""
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES (:{', :'.join(columns)}){clause}"


@cache
def _replacement(primary_key: str, *columns: str) -> str:
    key = f"tenant, {primary_key}" if primary_key else "tenant"
    return f"({key}) DO UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in columns)}"


class SqliteStore(Store):
    """One connection to one database file, with the driver's errors turned into ours."""

    unscrubbed = "the store's own free pages, until `hardwon upkeep` can rewrite it"
    format = 0  # once it is known, a write is refused if the file has another by then, or has been replaced

    def __init__(
        self, path: str, key: str | None, *, patience: float, create: bool = False, passphrase: str = ""
    ) -> None:
        self.path, self.tenant = path, LOCAL_TENANT
        require_utf8(path, "Rename it.")
        if (key or passphrase) and not hasattr(apsw, "mc_version"):
            raise StoreError(
                "The plain `apsw` package has replaced `apsw-sqlite3mc`, and would write the store unencrypted.",
                "Run `pip uninstall apsw apsw-sqlite3mc`, then install Hardwon again.",
            )
        with translating(self.path):
            if create:
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
            self._inode = _inode_of(path)
            self.connection = apsw.Connection(path, flags=apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI)
            self.connection.set_busy_timeout(int(patience * 1000))
            for name, value in cipher_settings(key, passphrase).items():
                self.connection.pragma(name, value)
        self.run("PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON")

    def __enter__(self) -> "SqliteStore":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close(force=True)

    def rows(self, sql: str, **parameters: Any) -> list[Row]:
        if not self.connection.in_transaction and sql.startswith(WRITES):
            with self.transaction():
                return self.rows(sql, **parameters)
        try:
            return self.connection.execute(sql, {"tenant": self.tenant, **parameters}).fetchall()
        except apsw.Error:
            with translating(self.path):
                raise

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once: a deferred transaction fails, without waiting, when it meets a writer."""
        self.run("BEGIN IMMEDIATE")
        try:
            if self.format:
                self._check_unchanged()
            yield
            self.run("COMMIT")
        except BaseException:
            with suppress(apsw.Error):
                self.connection.execute("ROLLBACK")
            raise

    def _check_unchanged(self) -> None:
        if _inode_of(self.path) != self._inode:
            raise StoreError(
                f"The store {self.path} has been moved or replaced since this process opened it.", "Start it again."
            )
        if (version := self.value("PRAGMA user_version")) != self.format:
            raise too_new(version)

    @contextmanager
    def undoable(self) -> Iterator[None]:
        self.run("SAVEPOINT part")
        try:
            yield
        except BaseException as error:
            with suppress(apsw.Error):
                self.connection.execute("ROLLBACK TO part; RELEASE part")
            if isinstance(error, apsw.ConstraintError):
                raise ValueError("the row does not fit the schema") from error
            raise
        self.run("RELEASE part")

    @contextmanager
    def reading(self) -> Iterator[None]:
        self.run("BEGIN")
        try:
            yield
        finally:
            self.run("ROLLBACK")

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """A power cut meanwhile can undo the last commits, but not damage the file. The end syncs them all."""
        self.run("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 8000")
        try:
            yield
        finally:
            self.run("PRAGMA synchronous = FULL; PRAGMA cache_size = -2000; PRAGMA wal_autocheckpoint = 1000")
        self.write_nothing()

    def write_nothing(self) -> None:
        """Commits a page as it is, which syncs the log and shows that the file can be written."""
        with self.transaction():
            self.run(f"PRAGMA user_version = {self.value('PRAGMA user_version')}")

    def size(self) -> int:
        (pages,), (free,), (size,) = self.rows("PRAGMA page_count; PRAGMA freelist_count; PRAGMA page_size")
        return int(pages - free) * int(size)

    def give_back_space(self) -> None:
        self.run("PRAGMA incremental_vacuum")
        self.empty_log()

    def scrub(self) -> None:
        """A page that was rebalanced can hold a stale copy of a row, which secure_delete never sees."""
        self.run("VACUUM")
        self._drop_stale_journal()
        self.empty_log()

    def empty_log(self) -> None:
        """Moves the write-ahead log into the file. The pragma for this reports "busy" without raising."""
        with translating(self.path):
            self.connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)

    def use_log(self) -> None:
        self.run("PRAGMA locking_mode = NORMAL; PRAGMA journal_mode = WAL")
        self._drop_stale_journal()

    def _drop_stale_journal(self) -> None:
        """A rotation that was killed can leave one with old pages in it, which SQLite ignores from then on."""
        if self.value("PRAGMA journal_mode") == "wal":
            with translating(self.path), suppress(FileNotFoundError):
                os.unlink(self.path + "-journal")

    def rekey(self, key: str) -> None:
        """Encrypts every page anew, in one transaction."""
        with translating(self.path):
            self.value("SELECT count(*) FROM sqlite_schema")
            self.connection.pragma("cipher", "chacha20")
            self.connection.pragma("rekey", f"raw:{key}")


@contextmanager
def translating(path: str) -> Iterator[None]:
    try:
        yield
    except (apsw.BusyError, apsw.LockedError, apsw.ProtocolError) as error:
        raise StoreLocked(
            f"The store {path} is locked by another process.", "Let it finish, then try again."
        ) from error
    except (apsw.NotADBError, apsw.CorruptError) as error:
        raise damaged(path) from error
    except apsw.FullError as error:
        raise StoreUnwritable(f"The disk that holds {path} is full.", "Free some space.") from error
    except (apsw.ReadOnlyError, apsw.CantOpenError, apsw.IOError, apsw.PermissionsError, OSError) as error:
        raise unwritable(path, error) from error


def _inode_of(path: str) -> int:
    try:
        return os.stat(path).st_ino
    except OSError:
        return 0


def cipher_settings(key: str | None, passphrase: str = "") -> dict[str, str]:
    if passphrase:
        # The prefix keeps a passphrase that begins with `raw:` from being taken for a key.
        return {"cipher": "chacha20", "kdf_iter": "600000", "key": f"passphrase:{passphrase}"}
    return {"cipher": "chacha20", "key": f"raw:{key}"} if key else {}


def damaged(path: str) -> StoreDamaged:
    remedy = "Run `hardwon doctor --repair` to save what can still be read, or `hardwon restore` with a backup."
    return StoreDamaged(f"The store {path} is damaged.", remedy)


def too_new(version: int) -> StoreVersion:
    return StoreVersion(
        f"The store has format {version}, which is newer than this Hardwon.",
        "Upgrade Hardwon, and restart whatever was running the old version.",
    )


def unwritable(path: str, error: Exception) -> StoreUnwritable:
    reason = getattr(error, "strerror", None) or str(error)
    return StoreUnwritable(
        f"{path} cannot be written: {reason}.", "Check its permissions and the free space on its disk."
    )
