"""Records which transcripts have been read, and how far, so that only what is new is read."""

import json
from typing import Any, NamedTuple

from hardwon.store.connection import Store

_BACKLOG = "backlog\0"  # in place of a path


class ImportState(NamedTuple):
    """A transcript's size and time when it was read, and how many of its rows were skipped."""

    state: str = ""
    skipped: int = 0


class Backlog(NamedTuple):
    """The past transcripts of a checkout that `init` has not got through."""

    root: str
    paths: list[str]  # still to be read, the newest first
    is_read: bool = False  # all that is left is to learn from them


def last_import(store: Store, repository: str, path: str) -> ImportState:
    """Return a transcript's state at its last import, which is blank if there was none."""
    sql = "SELECT state, skipped FROM imports WHERE tenant = :tenant AND repository = :repository AND digest = :digest"
    return next(
        (ImportState(*row) for row in store.rows(sql, repository=repository, digest=store.digest(path))), ImportState()
    )


def note_import(store: Store, repository: str, path: str, imported: ImportState) -> None:
    """Record that a transcript has been read. Its path is kept only as a keyed hash."""
    store.upsert(
        "imports", "repository, digest", repository=repository, digest=store.digest(path), **imported._asdict()
    )


def bookmark(store: Store, repository: str, path: str, terms: str) -> Any:
    """Return what `set_bookmark` was last given for a transcript, if that was on the same terms, or else None."""
    saved = json.loads(last_import(store, repository, f"bookmark\0{path}").state or "{}")
    return saved.get(terms)


def set_bookmark(store: Store, repository: str, path: str, terms: str, place: object) -> None:
    """Record how far a transcript has been read. Erasure does not look here, so `place` must hold no content."""
    note_import(store, repository, f"bookmark\0{path}", ImportState(json.dumps({terms: place})))


def backlogs(store: Store) -> dict[str, Backlog]:
    """Return each repository's backlog."""
    sql = """SELECT repository, state FROM imports WHERE tenant = :tenant AND digest = :digest
             AND repository IN (SELECT id FROM repositories WHERE tenant = :tenant)"""
    return {name: Backlog(*json.loads(state)) for name, state in store.rows(sql, digest=store.digest(_BACKLOG))}


def set_backlog(store: Store, repository: str, backlog: Backlog | None) -> None:
    """Save a repository's backlog, or with None delete it."""
    if backlog:
        note_import(store, repository, _BACKLOG, ImportState(json.dumps(backlog)))
    else:
        sql = "DELETE FROM imports WHERE tenant = :tenant AND repository = :repository AND digest = :digest"
        store.run(sql, repository=repository, digest=store.digest(_BACKLOG))
