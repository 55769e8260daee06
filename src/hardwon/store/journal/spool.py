"""Holds redacted events while the store cannot take them. Each is a tiny database under the store's own key."""

import json
import os
import time
from contextlib import suppress
from typing import Any, NamedTuple

import apsw

from hardwon.home.files import make_folder, remove, sync_folder, temporary_name
from hardwon.home.folders import Home
from hardwon.model.errors import StoreDamaged, StoreError
from hardwon.model.journal.events import Event, Origin
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.keys import key_for
from hardwon.store.sqlite import SqliteStore, damaged, unwritable

_FOLDER, _WAITING, _UNREADABLE = "spool", ".event", ".unreadable"


class Spooled(NamedTuple):
    """A waiting event, with its checkout and its origin."""

    checkout: Checkout
    origin: Origin
    event: Event


def write(home: Home, entry: Spooled) -> None:
    """Add an event to the spool."""
    path = os.path.join(home.data_file(_FOLDER), f"{time.time_ns():020}-{entry.event.id}{_WAITING}")
    write_entry(home, path, [entry.checkout, entry.origin, entry.event.to_dict()])


def write_entry(home: Home, path: str, value: object) -> None:
    """Write a value as JSON under the store's key, in a file that appears whole or not at all."""
    folder, temporary = os.path.dirname(path), temporary_name(path)
    try:
        make_folder(folder)
        with SqliteStore(temporary, key_for(home), timeout=0, create=True) as file:
            file.run("PRAGMA journal_mode = OFF; CREATE TABLE entry AS SELECT :data AS data", data=json.dumps(value))
        os.replace(temporary, path)
        sync_folder(folder)
    except OSError as error:
        raise unwritable(folder, error) from error
    finally:
        remove(temporary)


def read_entry(home: Home, path: str) -> Any:
    """Return the value that `write_entry` wrote."""
    with SqliteStore(path, key_for(home), timeout=1) as file:
        if file.value("SELECT name FROM sqlite_schema") != "entry":
            raise damaged(path)
        return json.loads(file.value("SELECT data FROM entry"))


def read(home: Home, path: str) -> Spooled | None:
    """Return a spooled event, or None if another process has just taken it or it is damaged.

    A damaged one is set aside for `doctor`.
    """
    try:
        checkout, origin, event = read_entry(home, path)
        return Spooled(Checkout(*checkout), Origin(*origin), Event.from_dict(event))
    except (StoreDamaged, apsw.SQLError, ValueError, TypeError, KeyError):  # unencrypted, it has no checksums
        with suppress(FileNotFoundError):
            os.replace(path, path + _UNREADABLE)
    except Exception:
        if os.path.exists(path):
            raise
    return None


def rekey(home: Home, old: str | None, new: str) -> None:
    """Put under the new key whatever was spooled under the old one while the store's key was being replaced."""
    for path in (*waiting(home), *unreadable(home)):  # whoever had the new key already could not read it
        with suppress(StoreError, FileNotFoundError):
            with SqliteStore(path, old, timeout=1) as file:
                file.rekey(new)
            os.replace(path, path.removesuffix(_UNREADABLE))


def waiting(home: Home) -> list[str]:
    """Return the paths of the spooled events, oldest first."""
    return _files(home, _WAITING)


def unreadable(home: Home) -> list[str]:
    """Return the paths of the spooled events that were set aside as damaged."""
    return _files(home, _UNREADABLE)


def _files(home: Home, ending: str) -> list[str]:
    folder = home.data_file(_FOLDER)
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(ending)]
    except OSError:
        return []
