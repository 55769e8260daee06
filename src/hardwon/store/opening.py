"""Opens the user's store, making it on first use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import apsw

from hardwon.home.files import link_into_place, make_folder, remove, temporary_name
from hardwon.home.folders import Home
from hardwon.model.errors import StoreOutdated, StoreUnwritable
from hardwon.store import migrations
from hardwon.store.connection import too_new
from hardwon.store.keys import NEXT_KEY_FILE, NEXT_STORE_FILE, STORE_FILE, is_between_keys, key_for
from hardwon.store.sqlite import SqliteStore, damaged, unwritable


def store_exists(home: Home) -> bool:
    """Return whether the home has a store, or a replacement that is waiting to become it."""
    return any(os.path.exists(home.data_file(name)) for name in (STORE_FILE, NEXT_STORE_FILE))


def open_store(home: Home, *, timeout: float = 30.0, may_migrate: bool = True) -> SqliteStore:
    """Open the home's store, making it if there is none. `timeout` is how many seconds to wait for another writer.

    Where its folder cannot be written, the store is opened for reading, and a write raises StoreUnwritable.
    """
    path = home.data_file(STORE_FILE)
    try:
        make_folder(home.data)
        if may_migrate:
            settle_key(home)
        key = key_for(home)
        if not os.path.exists(path):
            from hardwon.store.locks import exclusively

            # Racing first runs would each build one, and on a small machine all run out of time.
            with exclusively(home, "create", timeout):
                if not os.path.exists(path):
                    from hardwon.store.admin.copies import finish_replacing

                    if not finish_replacing(home):
                        _create(path, key)
    except OSError as error:
        raise unwritable(error.filename or path, error) from error
    try:
        return _checked(SqliteStore(path, key, timeout=timeout), may_migrate)
    except StoreUnwritable as error:
        if not isinstance(error.__cause__, (apsw.CantOpenError, apsw.ReadOnlyError)):
            raise
    from hardwon.store.read_only import ReadOnlyStore

    return _checked(ReadOnlyStore(path, key, timeout=timeout), may_migrate)


def _checked(store: SqliteStore, may_migrate: bool) -> SqliteStore:
    try:
        check_version(store, may_migrate)
    except BaseException:
        store.close()
        raise
    return store


def settle_key(home: Home) -> None:
    """Wait for a rotation of the key that is going on, and finish one that was cut off."""
    if os.path.exists(home.config_file(NEXT_KEY_FILE)) or is_between_keys(home):
        from hardwon.store.admin.rotation import finish_interrupted

        finish_interrupted(home)


def store_in_memory() -> SqliteStore:
    """Return an empty store that never reaches a disk, and is gone once it is closed."""
    store = SqliteStore(":memory:", None, timeout=0)
    _lay_out(store)
    return store


def _lay_out(store: SqliteStore) -> None:
    migrations.migrate(store)
    store.insert("tenants", secret=os.urandom(32))


@contextmanager
def new_store(path: str, key: str | None) -> Iterator[SqliteStore]:
    """Create an empty database file, to be filled before anyone else opens it."""
    with SqliteStore(path, key, timeout=0, create=True) as store:
        store.run("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = MEMORY")
        yield store
        store.use_log()


def _create(path: str, key: str | None) -> None:
    """Build the store under another name and link it into place, so that racing first runs never see half of one."""
    temporary = temporary_name(path)
    try:
        with new_store(temporary, key) as store:
            _lay_out(store)
        link_into_place(temporary, path)
    finally:
        remove(temporary)


def check_version(store: SqliteStore, may_migrate: bool) -> None:
    """Migrate an outdated store if that is allowed. Raise if it is not, or if the store is too new or has no format."""
    version = migrations.version_of(store)
    if version == 0:
        raise damaged(store.path)
    if version > migrations.LATEST:
        raise too_new(version)
    if version < migrations.LATEST:
        if not may_migrate:
            raise StoreOutdated("The store is waiting to be upgraded.", "Run `hardwon upkeep`.")
        migrations.migrate(store)
    store.format = migrations.LATEST


def check_health(store: SqliteStore, *, indexes_too: bool = False) -> None:
    """Read every page and try a write. Raise the StoreError that says what is wrong."""
    if store.value(f"PRAGMA {'integrity' if indexes_too else 'quick'}_check(1)") != "ok":
        raise damaged(store.path)
    store.write_nothing()
