"""Finds memories by what no index holds: a name among their details, or the error that they answer."""

import json

from hardwon.model.journal.run_results import Signature
from hardwon.model.memories.memory import Memory
from hardwon.store.connection import Store
from hardwon.store.journal.event_search import json_holding
from hardwon.store.memories import memories

_MOST_MEMORIES, _MOST_EPISODES = 2000, 5000


def may_name(store: Store, repository: str, name: str) -> list[Memory]:
    """Return the memories of any status that cite a file or a commit, or have its name in their details or anchors."""
    cited = "SELECT memory FROM memory_links WHERE tenant = :tenant AND target = :name AND relation = 'source'"
    condition = f"""m.repository = :repository AND (m.id IN ({cited}) OR v.data LIKE :like ESCAPE '!')
                    ORDER BY m.kind = 'summary', m.created_at DESC, m.id LIMIT {_MOST_MEMORIES}"""
    return memories.select(store, condition, repository=repository, name=name, like=json_holding(name))


def errors_answered(store: Store, repository: str) -> list[tuple[str, Signature]]:
    """Return the error of each of the latest episodes, with the identity of the memory that it supports."""
    sql = f"""SELECT identity, data FROM episodes WHERE tenant = :tenant AND repository = :repository
              ORDER BY time DESC LIMIT {_MOST_EPISODES}"""
    rows = store.rows(sql, repository=repository)
    return [(identity, Signature.from_dict(json.loads(data)["signature"])) for identity, data in rows]
