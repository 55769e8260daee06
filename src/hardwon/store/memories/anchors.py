"""Indexes memories by the files that they are anchored in."""

import json
import posixpath
from collections.abc import Iterable

from hardwon.model.memories.memory import Memory
from hardwon.store.connection import Store
from hardwon.store.memories import memories

_MOST = 60


def index(store: Store, memory: Memory) -> None:
    """Replace a memory's entries with the paths of its anchors and its scope."""
    store.run("DELETE FROM anchors WHERE tenant = :tenant AND memory = :memory", memory=memory.id)
    scoped = [memory.scope.name] if memory.scope.place == "path" else []
    for path in {*scoped, *(anchor.path for anchor in memory.anchors)} - {""}:
        add(store, memory, path)


def add(store: Store, memory: Memory, path: str) -> None:
    """Index a memory under one more path."""
    store.insert("anchors", "DO NOTHING", repository=memory.repository, path=path, memory=memory.id)


def at(store: Store, repository: str, paths: Iterable[str], kinds: Iterable[str]) -> list[Memory]:
    """Return the latest live memories of these kinds that are anchored in the files, or in a folder above one.

    Findings come last, as a busy file has enough to crowd out the rest.
    """
    places: set[str] = set()
    for path in paths:
        while path.strip("/.") and path not in places:
            places.add(path)
            path = posixpath.dirname(path)
    condition = f"""m.id IN (SELECT a.memory FROM json_each(:places) p CROSS JOIN anchors a
                             ON a.tenant = :tenant AND a.repository = :repository AND a.path = p.value)
                    AND {memories.LIVE} AND m.kind IN (SELECT value FROM json_each(:kinds))
                    ORDER BY m.kind = 'finding', m.created_at DESC LIMIT {_MOST}"""
    lists = {"places": json.dumps(sorted(places)), "kinds": json.dumps(list(kinds))}
    return memories.select(store, condition, repository=repository, **lists) if places else []


def paths_ending_in(store: Store, repository: str, name: str) -> list[str]:
    """Return up to four anchored paths that end in `name`, for a file that is named without all of its folders."""
    sql = """SELECT DISTINCT path FROM anchors WHERE tenant = :tenant AND repository = :repository
             AND substr(path, length(rtrim(path, replace(path, '/', ''))) + 1) = :last
             AND substr('/' || path, length(path) + 2 - length(:name)) = :name LIMIT 4"""
    rows = store.rows(sql, repository=repository, last=posixpath.basename(name), name=f"/{name}")
    return [path for (path,) in rows]


def stated_with_files(store: Store, repository: str) -> list[Memory]:
    """Return the live memories that were stated, not derived, and are anchored in a file."""
    condition = f"""m.id IN (SELECT memory FROM anchors WHERE tenant = :tenant AND repository = :repository)
                    AND m.derived = 0 AND {memories.LIVE}"""
    return memories.select(store, condition, repository=repository)
