"""Stores which files each commit changed together, as keyed hashes, in the `co_changes` table."""

from hardwon.model.workspace.checkouts import Commit
from hardwon.store.code.digests import short_digest
from hardwon.store.connection import Store

LATEST = 20  # commits of a file that count: habits change


def add(store: Store, repository: str, commit: Commit, paths: list[str]) -> None:
    """Record, for some of a commit's files, which others it changed."""
    digests = {path: short_digest(store, path) for path in commit.files}
    for path in paths:
        others = " ".join(digest for other, digest in digests.items() if other != path)
        row = {"path": digests[path], "time": commit.time, "hash": commit.hash, "others": others}
        store.insert("co_changes", "DO NOTHING", repository=repository, **row)


def clear(store: Store, repository: str) -> None:
    store.run("DELETE FROM co_changes WHERE tenant = :tenant AND repository = :repository", repository=repository)


def of_file(store: Store, repository: str, path: str) -> dict[str, list[str]]:
    """Map the latest commits that changed a file, the newest first, to the digests of their other files."""
    sql = f"""SELECT hash, others FROM co_changes WHERE tenant = :tenant AND repository = :repository AND path = :path
              ORDER BY time DESC LIMIT {LATEST}"""
    rows = store.rows(sql, repository=repository, path=short_digest(store, path))
    return {commit: others.split() for commit, others in rows}
