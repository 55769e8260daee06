"""Whole copies of the store, under another key, and the ledger that outlives any one of them."""

import json
import os
import time
from contextlib import suppress
from urllib.parse import quote, urlencode

from hardwon.home.files import make_folder, read_text, remove, sync_folder, write_file
from hardwon.home.folders import Home
from hardwon.store.connection import Store, cipher_settings
from hardwon.store.keys import FINGERPRINT_FILE, STORE_FILE

MANAGED_FOLDER = "backups"
_BACKUPS_FILE, _TOMBSTONES_FILE, _WITNESS_FILE = "backups.json", "tombstones.json", "audit-head.json"


def copy(store: Store, path: str, key: str | None, passphrase: str = "") -> None:
    """A consistent copy, made while others write."""
    os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    settings = urlencode(cipher_settings(key, passphrase) or {"key": ""}, quote_via=quote)
    store.run("VACUUM INTO :uri", uri=f"file:{quote(os.fsencode(path))}?{settings}")
    with open(path, "rb+") as file:
        os.fsync(file.fileno())


def new_managed_path(home: Home, ending: str) -> str:
    make_folder(folder := home.data_file(MANAGED_FOLDER))
    return os.path.join(folder, f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.{ending}")


def managed(home: Home) -> list[str]:
    folder = home.data_file(MANAGED_FOLDER)
    return [os.path.join(folder, name) for name in sorted(os.listdir(folder))] if os.path.isdir(folder) else []


def set_aside(home: Home) -> str:
    """Moves the store among the managed backups, with all that belongs to it. Returns where, if there was one."""
    if not os.path.exists(path := home.data_file(STORE_FILE)):
        return ""
    aside = new_managed_path(home, "replaced")
    with suppress(FileNotFoundError):
        os.replace(path + "-wal", aside + "-wal")
    remove(path + "-shm")
    write_file(aside + ".fingerprint", (read_text(home.data_file(FINGERPRINT_FILE)) or "").encode())
    os.replace(path, aside)
    sync_folder(home.data)
    return aside


def note_backup(home: Home, path: str) -> None:
    _write(home, _BACKUPS_FILE, {**_read(home, _BACKUPS_FILE), path: time.time()})


def backups_elsewhere(home: Home) -> list[str]:
    """They may have been moved or deleted since."""
    return [path for path in _read(home, _BACKUPS_FILE) if os.path.dirname(path) != home.data_file(MANAGED_FOLDER)]


def note_tombstones(home: Home, stones: dict[str, float]) -> None:
    """Kept beside the key, so that a restore honours them even when the store is lost."""
    _write(home, _TOMBSTONES_FILE, {**noted_tombstones(home), **stones})


def noted_tombstones(home: Home) -> dict[str, float]:
    return _read(home, _TOMBSTONES_FILE)


def note_audit_length(home: Home, store: Store, length: int) -> None:
    """Kept outside the store, so that a log cut short together with its head still shows."""
    if audit_length(home, store) != length:
        _write(home, _WITNESS_FILE, {**_read(home, _WITNESS_FILE), store.digest("witness"): length})


def audit_length(home: Home, store: Store) -> int:
    return int(_read(home, _WITNESS_FILE).get(store.digest("witness"), 0))


def _read(home: Home, name: str) -> dict[str, float]:
    with suppress(ValueError, TypeError):
        return dict(json.loads(read_text(home.config_file(name)) or "{}"))
    return {}


def _write(home: Home, name: str, data: dict[str, float]) -> None:
    write_file(home.config_file(name), json.dumps(data).encode())
