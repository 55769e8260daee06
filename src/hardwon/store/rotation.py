"""Replaces the store's key. At every point one of the keys on disk opens it."""

import os
import time
from contextlib import suppress

from hardwon.home.files import read_text, remove, write_file
from hardwon.home.folders import Home
from hardwon.model.errors import BadKey, StoreDamaged, StoreLocked
from hardwon.store import spool
from hardwon.store.connection import SqliteStore
from hardwon.store.keys import KEY_FILE, NEXT_KEY_FILE, STORE_FILE, checked, expect_keys, key_for
from hardwon.store.locks import exclusively

_LONGEST_HOOK_SECONDS = 2


def rotate(home: Home, store: SqliteStore) -> None:
    """Also encrypts a store that was not. Raises StoreLocked if another process keeps it open."""
    old, in_a_file = key_for(home), "HARDWON_KEY" not in os.environ
    if not in_a_file and "HARDWON_NEW_KEY" not in os.environ:
        raise BadKey("The key comes from HARDWON_KEY, so the new one must too.", "Set HARDWON_NEW_KEY to it as well.")
    new = checked(os.environ.get("HARDWON_NEW_KEY", os.urandom(32).hex()), "HARDWON_NEW_KEY")
    # Pages cannot be encrypted anew in WAL mode.
    hold_alone(store)
    if in_a_file:
        write_file(home.config_file(NEXT_KEY_FILE), new.encode())
    expect_keys(home, old, new)
    store.rekey(new)
    _adopt(home, store, new)
    time.sleep(_LONGEST_HOOK_SECONDS)  # one that had read the old key may still spool under it
    spool.rekey(home, old, new)


def hold_alone(store: SqliteStore) -> None:
    """Leaves WAL mode and locks others out. SQLite refuses at once while a hook has the store open, so this waits."""
    statements = "PRAGMA journal_mode = DELETE; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT"
    deadline = time.monotonic() + 2 * _LONGEST_HOOK_SECONDS
    while time.monotonic() < deadline:
        with suppress(StoreLocked):
            return store.run(statements)
        time.sleep(0.02)
    return store.run(statements)


def finish_interrupted(home: Home) -> None:
    """Completes a rotation that was cut off after the store had taken the new key, and undoes any other."""
    path = home.config_file(NEXT_KEY_FILE)
    with exclusively(home, "upkeep", 60):  # a rotation that is still going holds this
        if (text := read_text(path)) is None:
            return
        old = key_for(home)
        for key in (checked(text, path), old):
            with suppress(StoreDamaged), SqliteStore(home.data_file(STORE_FILE), key, patience=5) as store:
                _adopt(home, store, key)
                if key and key != old:
                    spool.rekey(home, old, key)
                return


def _adopt(home: Home, store: SqliteStore, key: str | None) -> None:
    store.run("PRAGMA locking_mode = NORMAL; PRAGMA journal_mode = WAL")
    if key and os.path.exists(home.config_file(NEXT_KEY_FILE)):
        write_file(home.config_file(KEY_FILE), key.encode())
    expect_keys(home, key)
    remove(home.config_file(NEXT_KEY_FILE))
