"""Finds the files of past turns and commits, without loading their memories."""

import json
from collections import defaultdict
from collections.abc import Collection

from hardwon.model.memories.memory import Authority
from hardwon.store.connection import Store
from hardwon.store.recall.search import SearchScope


def files_of(store: Store, names: Collection[str]) -> dict[str, list[str]]:
    """Map each of these memories that is anchored in files to their paths."""
    sql = """SELECT a.memory, a.path FROM json_each(:names) n CROSS JOIN anchors a
             ON a.tenant = :tenant AND a.memory = n.value"""
    files = defaultdict(list)
    for memory, path in store.rows(sql, names=json.dumps(list(names))):
        files[memory].append(path)
    return dict(files)


def latest(store: Store, where: SearchScope, authority: Authority, limit: int) -> list[str]:
    """Return the ids of the latest summaries, the newest first: of turns ("agent") or of commits ("review")."""
    sql = f"""SELECT m.id FROM memories m WHERE {where.sql} AND m.kind = 'summary' AND m.authority = :level
              ORDER BY m.created_at DESC LIMIT :limit"""
    return [name for (name,) in store.rows(sql, level=authority, limit=limit, **where.parameters)]
