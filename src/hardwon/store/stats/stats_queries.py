"""Reads what measurement needs of memories and tracked tasks. Memories that the caller may not see do not count."""

import json
import time
from collections import Counter
from collections.abc import Iterable

from hardwon.model.memories.signals import SAID
from hardwon.store.connection import Row, Store
from hardwon.store.memories.memories import LIVE, viewer, visible_to

_SIGNALS = "FROM memories m JOIN signals s ON s.tenant = m.tenant AND s.memory = m.id"
_VERSIONS = "FROM memories m JOIN memory_versions v ON v.tenant = m.tenant AND v.memory = m.id"
_REVISED = "m.version > 1 AND v.version > 1 AND v.author != 'system'"


def _of_memories(store: Store, repository: str, select: str, condition: str, **parameters: object) -> list[Row]:
    visible = visible_to(store.visibility)
    sql = f"{select} WHERE m.tenant = :tenant AND m.repository = :repository AND {visible} AND {condition}"
    return store.rows(sql, repository=repository, viewer=viewer(store.visibility), **parameters)


def active_memories(store: Store, repository: str) -> int:
    """Count a repository's live memories."""
    return int(_of_memories(store, repository, "SELECT count(*) FROM memories m", LIVE, now=time.time())[0][0])


def span(store: Store, repository: str) -> tuple[float, float] | None:
    """Return the times of the first and the last thing that can be measured, or None if there is nothing."""
    own = "FROM {} WHERE tenant = :tenant AND repository = :repository".format
    found = [
        *store.rows(f"SELECT min(started_at), max(active_at) {own('sessions')}", repository=repository),
        *store.rows(f"SELECT min(updated_at), max(updated_at) {own('tasks')}", repository=repository),
        *_of_memories(store, repository, f"SELECT min(s.time), max(s.time) {_SIGNALS}", "TRUE"),
        *_of_memories(store, repository, f"SELECT min(v.created_at), max(v.created_at) {_VERSIONS}", _REVISED),
    ]
    times = [moment for pair in found for moment in pair if moment is not None]
    return (min(times), max(times)) if times else None


def signals(store: Store, repository: str, since: float) -> list[Row]:
    """Return the signals on a repository's memories since a time, each as its kind and its time."""
    return _of_memories(store, repository, f"SELECT s.kind, s.time {_SIGNALS}", "s.time >= :since", since=since)


def instructions_given(store: Store, repository: str) -> list[tuple[float, bool]]:
    """Return when each instruction was first given, and when again, each with whether it was a repeat."""
    said = "m.kind IN ('preference', 'correction') AND m.authority = 'chat'"
    first = _of_memories(store, repository, "SELECT m.created_at FROM memories m", said)
    again = _of_memories(store, repository, f"SELECT s.time {_SIGNALS}", f"s.source LIKE '{SAID} %'")
    return [(moment, rows is again) for rows in (first, again) for (moment,) in rows]


def times_said_again(store: Store, repository: str) -> Counter[str]:
    """Return how often each active instruction was repeated after it was first given, if it ever was."""
    condition = f"s.source LIKE '{SAID} %' AND m.status = 'active'"
    return Counter(name for (name,) in _of_memories(store, repository, f"SELECT m.id {_SIGNALS}", condition))


def revisions(store: Store, repository: str, since: float) -> list[Row]:
    """Return the edits that people and agents made to memories, each as when, and whether it restored older words."""
    same = """SELECT 1 FROM memory_versions o WHERE o.tenant = :tenant AND o.memory = v.memory
              AND o.title = v.title AND o.text = v.text AND o.version"""
    select = f"""SELECT v.created_at, EXISTS ({same} < v.version) AND NOT EXISTS ({same} = v.version - 1)
                 {_VERSIONS}"""
    return _of_memories(store, repository, select, f"{_REVISED} AND v.created_at >= :since", since=since)


def fixes_filed_under(store: Store, repository: str, signatures: Iterable[str]) -> list[tuple[str, bool, bool]]:
    """Return the fixes for these signatures, best confirmed first: each as its id, whether live, whether visible."""
    sql = f"""SELECT m.id, {LIVE}, {visible_to(store.visibility)} FROM memories m
              WHERE m.tenant = :tenant AND m.repository = :repository AND m.kind = 'fix' AND m.identity IN (
                  SELECT identity FROM episodes
                  WHERE tenant = :tenant AND repository = :repository
                  AND filed_under IN (SELECT value FROM json_each(:digests)))
              ORDER BY m.confirmations DESC, m.created_at"""
    digests = json.dumps([store.digest(signature) for signature in signatures])
    rows = store.rows(sql, repository=repository, now=time.time(), viewer=viewer(store.visibility), digests=digests)
    return [(name, bool(is_active), bool(is_visible)) for name, is_active, is_visible in rows]


def ended_tasks(store: Store, repository: str, since: float) -> list[Row]:
    """Return each ended task's last time, whether it is done, and whether it met an error or a failed effect."""
    sql = """SELECT t.updated_at, t.status = 'done', EXISTS (
                 SELECT 1 FROM task_events e WHERE e.tenant = :tenant AND e.task = t.id
                 AND (e.data LIKE '["error",%' OR e.data LIKE '["effect",%"status":"failed"},%'
                      OR e.data LIKE '["effect",%"status":"in_doubt"},%'))
             FROM tasks t WHERE t.tenant = :tenant AND t.repository = :repository
             AND t.status NOT IN ('running', 'waiting') AND t.updated_at >= :since"""
    return store.rows(sql, repository=repository, since=since)
