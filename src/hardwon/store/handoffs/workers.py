"""Finds who has lately worked in a worktree, from the `sessions` and `events` tables."""

from hardwon.model.journal.events import TODO_TOOLS
from hardwon.model.record import Record
from hardwon.store.connection import Store, sql_list

_OF_THE_SESSION = "FROM events e WHERE e.tenant = :tenant AND e.session = s.id"


class Worker(Record):
    """A session that has planned, edited or run something in a worktree."""

    session: str
    host: str
    active_at: float
    has_ended: bool


def in_worktree(store: Store, repository: str, worktree: str, since: float, limit: int) -> list[Worker]:
    """Return the sessions active since `since` that worked in the worktree, the latest first."""
    rows = store.rows(
        f"""SELECT id, host, active_at,
                   (SELECT type {_OF_THE_SESSION} AND type IN ('session_start', 'session_end', 'prompt')
                    ORDER BY time DESC, sequence DESC LIMIT 1)
            FROM sessions s
            WHERE tenant = :tenant AND repository = :repository AND active_at >= :since AND worktree = :worktree
              AND (EXISTS (SELECT 1 {_OF_THE_SESSION} AND type IN ('plan', 'edit', 'command'))
                   OR EXISTS (SELECT 1 {_OF_THE_SESSION} AND type = 'tool' AND tool IN ({sql_list(TODO_TOOLS)})))
            ORDER BY active_at DESC LIMIT :limit""",
        repository=repository,
        worktree=worktree,
        since=since,
        limit=limit,
    )
    return [Worker(name, host, active_at, last == "session_end") for name, host, active_at, last in rows]
