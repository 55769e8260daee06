"""Tells whether there is any unfinished task, without loading what reads one. Every session's start asks."""

from hardwon.store.connection import Store


def exist(store: Store, repository: str) -> bool:
    """Return whether the repository has a task that has not ended."""
    sql = """SELECT 1 FROM tasks WHERE tenant = :tenant AND repository = :repository
             AND status IN ('running', 'waiting') LIMIT 1"""
    return bool(store.value(sql, repository=repository))
