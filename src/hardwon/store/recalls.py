"""The log of what was pushed to whom, and what it cost."""

from hardwon.model.events import Event
from hardwon.store.connection import Store


def context_of(store: Store, event: Event) -> str:
    """Names the context window that the event's agent has now. A compaction begins a new one."""
    sql = "SELECT count(*) FROM events WHERE tenant = :tenant AND session = :session AND type = 'compaction'"
    return f"{event.agent}/{store.value(sql, session=event.session)}"


def already_pushed(store: Store, session: str, context: str) -> set[str]:
    sql = "SELECT memory FROM recalls WHERE tenant = :tenant AND session = :session AND context = :context"
    return {memory for (memory,) in store.rows(sql, session=session, context=context)}


def was_pushed(store: Store, session: str, key: str, before: float) -> bool:
    sql = """SELECT 1 FROM recalls r JOIN memories m ON m.tenant = r.tenant AND m.id = r.memory
             WHERE r.tenant = :tenant AND r.session = :session AND m.key = :key AND r.time < :before"""
    return bool(store.value(sql, session=session, key=key, before=before))


def log_push(store: Store, event: Event, context: str, memory: str, tokens: int) -> None:
    store.insert(
        "recalls",
        session=event.session,
        context=context,
        memory=memory,
        time=event.time,
        moment="failure",
        event=event.id,
        tokens=tokens,
    )


def of_session(store: Store, session: str) -> list[dict[str, object]]:
    names = ("memory", "event", "moment", "tokens")
    sql = f"SELECT {', '.join(names)} FROM recalls WHERE tenant = :tenant AND session = :session ORDER BY time"
    return [dict(zip(names, row, strict=True)) for row in store.rows(sql, session=session)]
