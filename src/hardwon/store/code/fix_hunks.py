"""Stores the hunks that fixes put in, as keyed hashes, in the `fix_hunks` table."""

import json
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from hardwon.model.record import Record
from hardwon.store.code.digests import short_digest
from hardwon.store.connection import Store

if TYPE_CHECKING:
    from hardwon.model.workspace.fix_hunks import TokenChange

_MATCHING = """FROM json_each(:wanted) w CROSS JOIN fix_hunks h
               ON h.tenant = :tenant AND h.repository = :repository AND h.{} = w.value"""


class FixHunk(Record):
    """One hunk of a fix, and the memory that tells of that fix."""

    memory: str
    path: str  # as a digest
    change: "TokenChange"


def replace(store: Store, repository: str, memory: str, hunks: Iterable[tuple[str, "TokenChange"]]) -> None:
    """Replace a memory's hunks. Each comes with its file's path."""
    store.run("DELETE FROM fix_hunks WHERE tenant = :tenant AND memory = :memory", memory=memory)
    for position, (path, change) in enumerate(hunks):
        data, probe = "\n".join(" ".join(sorted(part)) for part in change), min(change.put_in, default="")
        place = {"repository": repository, "path": short_digest(store, path), "probe": probe}
        store.insert("fix_hunks", memory=memory, position=position, tokens=data, **place)


def exist(store: Store, repository: str) -> bool:
    sql = "SELECT 1 FROM fix_hunks WHERE tenant = :tenant AND repository = :repository LIMIT 1"
    return bool(store.value(sql, repository=repository))


def size_of(store: Store, memory: str) -> int:
    """Return how many runs of tokens a fix put in and took out, in all of its hunks."""
    rows = store.rows("SELECT tokens FROM fix_hunks WHERE tenant = :tenant AND memory = :memory", memory=memory)
    return sum(len(part.split()) for (tokens,) in rows for part in tokens.split("\n")[:2])


def files_among(store: Store, repository: str, paths: Iterable[str]) -> list[str]:
    """Return those of the files in which a fix was made."""
    named = {short_digest(store, path): path for path in paths}
    sql = f"SELECT DISTINCT h.path {_MATCHING.format('path')}"
    return sorted(named[path] for (path,) in store.rows(sql, repository=repository, wanted=json.dumps(list(named))))


def near(store: Store, repository: str, path: str, runs: Collection[str]) -> list[FixHunk]:
    """Return the hunks of fixes to a file, and those from any file that may consist of these runs of tokens."""
    from hardwon.model.workspace.fix_hunks import TokenChange

    rows = {
        row
        for column, wanted in (("path", [short_digest(store, path)]), ("probe", list(runs)))
        for row in store.rows(
            f"SELECT h.memory, h.path, h.tokens {_MATCHING.format(column)}",
            repository=repository,
            wanted=json.dumps(wanted),
        )
    }
    return [
        FixHunk(memory, file, TokenChange(*(frozenset(part.split()) for part in data.split("\n"))))
        for memory, file, data in sorted(rows)
    ]
