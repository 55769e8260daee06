"""Reads a store from where its folder cannot be written, as in an agent's sandbox.

SQLite reads a file in WAL mode only beside its log and the log's index, and cannot make them there. Without a log, the
file alone is the whole store, and is read as immutable until a writer makes one.
"""

import os
import time
from pathlib import Path
from typing import Any

import apsw

from hardwon.model.errors import StoreLocked
from hardwon.store.connection import Row
from hardwon.store.sqlite import SqliteStore, translating


class ReadOnlyStore(SqliteStore):
    """A store that refuses every write, and still sees those of other processes."""

    def __init__(self, path: str, key: str | None, *, timeout: float) -> None:
        self._key, self._timeout, self._is_frozen = key, timeout, False
        with translating(path):
            # The last writer to leave empties and deletes the log, but not while anyone holds this lock.
            self._file = apsw.VFSFile("", path, [apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_MAIN_DB, 0])
        try:
            self._lock(path)
            self._frozen_at = _written_at(path)
            self._open(path, is_frozen=not _has_log(path))
        except BaseException:
            self._file.xClose()
            raise

    def _lock(self, path: str) -> None:
        deadline = time.monotonic() + self._timeout
        with translating(path):
            while True:
                try:
                    return self._file.xLock(apsw.SQLITE_LOCK_SHARED)
                except apsw.BusyError:
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def _open(self, path: str, *, is_frozen: bool) -> None:
        self._is_frozen = is_frozen
        super().__init__(path, self._key, timeout=self._timeout)

    def _connect(self) -> apsw.Connection:
        address = Path(self.path).absolute().as_uri() + ("?immutable=1" if self._is_frozen else "")
        return apsw.Connection(address, flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)

    def rows(self, sql: str, **parameters: Any) -> list[Row]:
        if self._is_frozen and not self.connection.in_transaction and _has_log(self.path):
            self.connection.close(force=True)
            self._open(self.path, is_frozen=False)
        try:
            return super().rows(sql, **parameters)
        finally:
            # A large write reaches the file at once. Half of one would give wrong rows, or look like damage.
            if self._is_frozen and _written_at(self.path) != self._frozen_at:
                raise StoreLocked(f"The store {self.path} changed while it was being read.", "Try again.")

    def transaction(self) -> Any:
        """Refuse at once. SQLite would only at the first row, after the files beside the store had been tried."""
        with translating(self.path):
            raise apsw.ReadOnlyError("its folder is read-only here")

    def close(self) -> None:
        super().close()
        self._file.xClose()


def _written_at(path: str) -> int:
    with translating(path):
        return os.stat(path).st_mtime_ns


def _has_log(path: str) -> bool:
    """Return whether the log has its index, which a writer makes next, or holds anything that must not be missed."""
    path = os.path.realpath(path)
    return os.path.exists(f"{path}-wal") and (os.path.exists(f"{path}-shm") or os.path.getsize(f"{path}-wal") > 0)
