"""Implements the store on SQLite, and says what its driver's errors mean to a user."""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import apsw

from hardwon.home.files import remove, require_utf8, write_file
from hardwon.model.errors import StoreDamaged, StoreError, StoreLocked, StoreUnwritable
from hardwon.store.connection import WRITES, Row, Store, too_new

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

    from hardwon.store.recall.indexes import Neighbours, TermIndex


LOCAL_TENANT = "local"


class SqliteStore(Store):
    """One connection to one database file, with the driver's errors turned into ours."""

    unscrubbed = "the store's own free pages, until `hardwon upkeep` can rewrite it"
    format = 0  # once it is known, a write is refused if the file has another by then, or has been replaced
    gives_way = False  # after each write it waits as long again, or one that polls for the lock might never get it

    def __init__(
        self, path: str, key: str | None, *, timeout: float, create: bool = False, passphrase: str = ""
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
            self.connection = self._connect()
            self.connection.set_busy_timeout(int(timeout * 1000))
            for name, value in cipher_settings(key, passphrase).items():
                self.connection.pragma(name, value)
        self.run("PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON")
        self.run("PRAGMA fullfsync = ON")  # on macOS, a plain sync leaves a commit in the drive's cache

    def _connect(self) -> apsw.Connection:
        return apsw.Connection(self.path, flags=apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI)

    def __enter__(self) -> "SqliteStore":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close(force=True)

    def set_flag(self, name: str, *, is_on: bool) -> None:
        path = os.path.join(os.path.dirname(self.path), name)
        if self.path != ":memory:" and os.path.exists(path) != is_on:
            write_file(path, b"") if is_on else remove(path)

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
        """Open a transaction with the write lock: a deferred one fails, without waiting, when it meets a writer."""
        self.run("BEGIN IMMEDIATE")
        began = time.monotonic()
        try:
            if self.format:
                self._check_unchanged()
            yield
            self.run("COMMIT")
        except BaseException:
            with suppress(apsw.Error):
                self.connection.execute("ROLLBACK")
            raise
        if self.gives_way:
            time.sleep(time.monotonic() - began)

    def _check_unchanged(self) -> None:
        if _inode_of(self.path) != self._inode:
            raise StoreError(
                f"The store {self.path} has been moved or replaced since this process opened it.", "Start it again."
            )
        if (version := self.value("PRAGMA user_version")) != self.format:
            raise too_new(version)

    @contextmanager
    def savepoint(self) -> Iterator[None]:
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
        """Sync commits together at the end. A power cut meanwhile can undo the last ones, but not damage the file."""
        self.run("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000; PRAGMA wal_autocheckpoint = 8000")
        try:
            yield
        finally:
            self.run("PRAGMA synchronous = FULL; PRAGMA cache_size = -2000; PRAGMA wal_autocheckpoint = 1000")
        self.write_nothing()

    def write_nothing(self) -> None:
        """Commit a page as it is, which syncs the log and shows that the file can be written."""
        with self.transaction():
            self.run(f"PRAGMA user_version = {self.value('PRAGMA user_version')}")

    def size(self) -> int:
        (pages,), (free,), (size,) = self.rows("PRAGMA page_count; PRAGMA freelist_count; PRAGMA page_size")
        return int(pages - free) * int(size)

    def give_back_space(self) -> None:
        self.run("PRAGMA incremental_vacuum")
        self.empty_log()

    def term_index(self) -> "TermIndex":
        from hardwon.store.recall.fts5 import Fts5

        return Fts5(self)

    def vector_search(self, repository: str, model: str, query: "NDArray[float32]") -> "Neighbours":
        from hardwon.store.recall.vector_scan import scan

        return scan(self, repository, model, query)

    def scrub(self) -> None:
        """Rewrite the file. A rebalanced page can hold a stale copy of a row, which secure_delete never sees."""
        self.run("VACUUM")
        self._drop_stale_journal()
        self.empty_log()

    def empty_log(self) -> None:
        """Move the write-ahead log into the file. The pragma for this would report "busy" without raising."""
        with translating(self.path):
            self.connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)

    def use_log(self) -> None:
        self.run("PRAGMA locking_mode = NORMAL; PRAGMA journal_mode = WAL")
        self._drop_stale_journal()

    def _drop_stale_journal(self) -> None:
        """Delete a leftover rollback journal. A killed rotation can leave old pages in one, which SQLite ignores."""
        if self.value("PRAGMA journal_mode") == "wal":
            with translating(self.path), suppress(FileNotFoundError):
                os.unlink(self.path + "-journal")

    def rekey(self, key: str) -> None:
        """Encrypt every page anew, in one transaction."""
        with translating(self.path):
            self.value("SELECT count(*) FROM sqlite_schema")
            self.connection.pragma("cipher", "chacha20")
            self.connection.pragma("rekey", f"raw:{key}")


@contextmanager
def translating(path: str) -> Iterator[None]:
    """Turn the driver's and the system's errors into ours."""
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
    """Return the pragmas that open a file under a passphrase, or else a key. With neither, there are none."""
    if passphrase:
        # The prefix keeps a passphrase that begins with `raw:` from being taken for a key.
        return {"cipher": "chacha20", "kdf_iter": "600000", "key": f"passphrase:{passphrase}"}
    return {"cipher": "chacha20", "key": f"raw:{key}"} if key else {}


def damaged(path: str) -> StoreDamaged:
    """Return the error for a damaged store."""
    remedy = "Run `hardwon doctor --repair` to save what can still be read, or `hardwon restore` with a backup."
    return StoreDamaged(f"The store {path} is damaged.", remedy)


def unwritable(path: str, error: Exception) -> StoreUnwritable:
    """Return the error for a path that cannot be written."""
    reason = getattr(error, "strerror", None) or str(error)
    remedy = "Check its permissions and the free space on its disk."
    is_denied = getattr(error, "errno", None) in (errno.EROFS, errno.EACCES, errno.EPERM)
    if is_denied or isinstance(error, (apsw.ReadOnlyError, apsw.CantOpenError, apsw.PermissionsError)):
        remedy = (
            "In an agent's sandbox, use Hardwon's MCP tool `remember`, `feedback` or `task`, or ask the user to run "
            "this. Elsewhere, check its permissions."
        )
    return StoreUnwritable(f"{path} cannot be written: {reason}.", remedy)
