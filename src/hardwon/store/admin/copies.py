"""Copies the whole store, puts a copy in its place, and deletes the copies that an erasure has marked for deletion."""

import json
import os
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from urllib.parse import quote, urlencode

from hardwon.home import system
from hardwon.home.files import is_temporary, make_folder, names_in, read_text, remove, sync_folder, write_file
from hardwon.home.folders import Home
from hardwon.store.connection import Store
from hardwon.store.keys import FINGERPRINT_FILE, NEXT_STORE_FILE, STORE_FILE
from hardwon.store.locks import exclusively
from hardwon.store.sqlite import cipher_settings

MANAGED_FOLDER = "backups"
_MARKED_FILE = "condemned.json"


def copy(store: Store, path: str, key: str | None, passphrase: str = "") -> None:
    """Write a consistent copy of the store to a new file, while others go on writing."""
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    settings = urlencode(cipher_settings(key, passphrase) or {"key": ""}, quote_via=quote)
    store.run("VACUUM INTO :uri", uri=f"file:{quote(os.fsencode(path))}?{settings}")
    with open(path, "rb+") as file:
        system.flush(file.fileno())


def new_managed_path(home: Home, ending: str) -> str:
    """Return a new path in the folder of managed backups, making the folder if need be."""
    folder = home.data_file(MANAGED_FOLDER)
    make_folder(folder)
    return os.path.join(folder, f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.{ending}")


def managed(home: Home) -> list[str]:
    """Return the paths in the folder of managed backups."""
    folder = home.data_file(MANAGED_FOLDER)
    return [os.path.join(folder, name) for name in names_in(folder)]


def set_aside(home: Home) -> str:
    """Move the store and all that belongs to it among the managed backups. Return its new path, or "" if no store."""
    if not os.path.exists(path := home.data_file(STORE_FILE)):
        return ""
    aside = new_managed_path(home, "replaced")
    write_file(aside + ".fingerprint", (read_text(home.data_file(FINGERPRINT_FILE)) or "").encode())
    # The store goes first: without its log it would still open, and lack its latest writes.
    os.replace(path, aside)
    _move_logs(path, aside)
    sync_folder(home.data)
    return aside


def replace_store(home: Home, finished: str) -> str:
    """Put a finished store in place, and return where the old one went.

    If this is cut off, there is the old store or the new, never none.
    """
    with exclusively(home, "create", 30):
        os.replace(finished, home.data_file(NEXT_STORE_FILE))
        aside = set_aside(home)
        finish_replacing(home)
    return aside


def finish_replacing(home: Home) -> bool:
    """Move a waiting replacement into place, and return whether there was one.

    Call only when there is no store, under the lock for making one.
    """
    path = home.data_file(STORE_FILE)
    # SQLite would take what the last store left behind for the next one's, and damage it.
    if any(os.path.exists(path + ending) for ending in ("-wal", "-journal", "-shm")):
        _move_logs(path, new_managed_path(home, "replaced"))
    if is_waiting := os.path.exists(home.data_file(NEXT_STORE_FILE)):
        os.replace(home.data_file(NEXT_STORE_FILE), path)
        sync_folder(home.data)
    return is_waiting


def _move_logs(path: str, aside: str) -> None:
    for ending in ("-wal", "-journal"):
        with suppress(FileNotFoundError):
            os.replace(path + ending, aside + ending)
    remove(path + "-shm")


def unfinished(home: Home) -> list[str]:
    """Return the copies of the store that a restore or a repair was making when it was cut off."""
    names = names_in(home.data)
    ours = (name for name in names if name == NEXT_STORE_FILE or (name.startswith(STORE_FILE) and is_temporary(name)))
    return [home.data_file(name) for name in ours]


def mark_for_deletion(home: Home, erasure: str, paths: Iterable[str]) -> None:
    """Note the files to delete with an erasure. Call before it commits, so that they go even if its process dies."""
    entry = (erasure, [os.path.relpath(path, home.data) for path in paths])
    write_file(home.data_file(_MARKED_FILE), json.dumps([*_marked(home), entry]).encode())


def has_marked(home: Home) -> bool:
    """Return whether an erasure has left marks that `remove_marked` has not cleared."""
    return os.path.exists(home.data_file(_MARKED_FILE))


def remove_marked(home: Home, committed: Collection[str]) -> None:
    """Delete the files that committed erasures have marked, and clear every mark.

    Call under the write lock, when an erasure that has not committed never will.
    """
    for erasure, paths in _marked(home):
        for path in paths if erasure in committed else ():
            remove(home.data_file(path))
    remove(home.data_file(_MARKED_FILE))


def _marked(home: Home) -> list[tuple[str, list[str]]]:
    with suppress(ValueError, TypeError):
        return [(erasure, paths) for erasure, paths in json.loads(read_text(home.data_file(_MARKED_FILE)) or "[]")]
    return []
