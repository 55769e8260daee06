"""Stores repositories, the checkouts that belong to them, and the remotes and commits that they are known by."""

import os
import time
from collections.abc import Iterable

from hardwon.model.ids import new_id
from hardwon.model.record import Record
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.connection import Store

_KEYED_BY_REPOSITORY = ("repository_aliases", "event_aliases", "imports", "index_marks", "shares", "co_changes")
_MOVABLE = (
    "checkouts",
    "stashes",
    "sessions",
    "artifacts",
    "sightings",
    "episodes",
    "memories",
    "anchors",
    "fix_hunks",
    "vectors",
    "tasks",
    "graph_checkpoints",
    "graph_writes",
)


class Registration(Record):
    """A checkout's row in the `checkouts` table. Its path is git's common folder."""

    path: str
    repository: str
    identity: str
    revision: str


class KnownRepository(Record):
    """A repository with its checkouts, and the remotes and commits that it is known by."""

    id: str
    checkouts: list[Registration]
    remotes: set[str]
    commits: set[str]


def registration(store: Store, path: str) -> Registration | None:
    """Return the registration of the checkout with this git common folder, or None."""
    sql = "SELECT path, repository, identity, revision FROM checkouts WHERE tenant = :tenant AND path = :path"
    return next((Registration(*row) for row in store.rows(sql, path=path)), None)


def roots_of(store: Store, repository: str) -> list[str]:
    """Return the main worktree of each of a repository's checkouts that is still there."""
    sql = "SELECT path FROM checkouts WHERE tenant = :tenant AND repository = :repository ORDER BY path"
    folders = (os.path.split(path) for (path,) in store.rows(sql, repository=repository))
    return [root for root, name in folders if name == ".git" and os.path.isdir(root)]


def known(store: Store) -> list[KnownRepository]:
    """Return every repository, oldest first."""
    ids = store.rows("SELECT id FROM repositories WHERE tenant = :tenant ORDER BY created_at")
    found = {row[0]: KnownRepository(row[0], [], set(), set()) for row in ids}
    for row in store.rows("SELECT path, repository, identity, revision FROM checkouts WHERE tenant = :tenant"):
        found[row[1]].checkouts.append(Registration(*row))
    for repository, kind, value in store.rows(
        "SELECT repository, kind, value FROM repository_aliases WHERE tenant = :tenant"
    ):
        (found[repository].remotes if kind == "remote" else found[repository].commits).add(value)
    return list(found.values())


def with_remote(store: Store, remote: str) -> str:
    """Return the id of the repository that is known by this remote, or ""."""
    sql = (
        "SELECT min(repository) FROM repository_aliases WHERE tenant = :tenant AND kind = 'remote' AND value = :remote"
    )
    return str(store.value(sql, remote=remote) or "")


def add_remote(store: Store, repository: str, remote: str) -> None:
    store.insert("repository_aliases", "DO NOTHING", repository=repository, kind="remote", value=remote)


def remotes(store: Store, repository: str) -> list[str] | None:
    """Return a repository's remotes, or None if there is no such repository."""
    sql = """SELECT a.value FROM repositories r LEFT JOIN repository_aliases a
             ON a.tenant = r.tenant AND a.repository = r.id AND a.kind = 'remote'
             WHERE r.tenant = :tenant AND r.id = :id"""
    rows = store.rows(sql, id=repository)
    return [remote for (remote,) in rows if remote] if rows else None


def create(store: Store, repository: str = "") -> str:
    """Add a repository, under a new id unless one is given, and return its id."""
    repository = repository or new_id("r", 10)
    store.insert("repositories", id=repository, created_at=time.time())
    return repository


def register(store: Store, repository: str, checkout: Checkout, remotes: Iterable[str], commits: Iterable[str]) -> None:
    """Assign a checkout to a repository, and add the remotes and commits that it is known by."""
    entry = Registration(checkout.common, repository, checkout.identity, checkout.revision)
    store.upsert("checkouts", "path", **entry._asdict())
    for kind, values in (("remote", remotes), ("commit", commits)):
        for value in values:
            store.insert("repository_aliases", "DO NOTHING", repository=repository, kind=kind, value=value)


def move_all(store: Store, source: str, target: str) -> None:
    """Give every row of one repository to another, and delete the first."""
    condition = "WHERE tenant = :tenant AND repository = :source"
    for table in (*_MOVABLE, *_KEYED_BY_REPOSITORY):
        store.run(f"UPDATE OR IGNORE {table} SET repository = :target {condition}", source=source, target=target)
    for table in _KEYED_BY_REPOSITORY:
        store.run(f"DELETE FROM {table} {condition}", source=source)
    store.run("DELETE FROM repositories WHERE tenant = :tenant AND id = :source", source=source)


def delete(store: Store, repository: str) -> None:
    """Delete a repository and its rows. Its sessions and memories must have gone first."""
    for table in (*_MOVABLE, *_KEYED_BY_REPOSITORY):
        store.run(f"DELETE FROM {table} WHERE tenant = :tenant AND repository = :id", id=repository)
    store.run("DELETE FROM repositories WHERE tenant = :tenant AND id = :id", id=repository)


def drop_names(store: Store, names: Iterable[str]) -> None:
    """Forget checkouts and remotes by their path or address."""
    for name in names:
        store.run("DELETE FROM checkouts WHERE tenant = :tenant AND path = :name", name=name)
        store.run("DELETE FROM repository_aliases WHERE tenant = :tenant AND value = :name", name=name)
