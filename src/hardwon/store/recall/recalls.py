"""Logs what was pushed to whom or read by whom, and what it cost."""

import json
from collections.abc import Collection, Mapping, Sequence

from hardwon.model.journal.events import Event
from hardwon.model.record import Record
from hardwon.store.connection import Store

READ = "read"
_ROWS_AT_ONCE = 100


class Recall(Record):
    """One push or read of one memory."""

    time: float
    memory: str
    moment: str  # what set off a push, or READ
    actor: str = ""
    session: str = ""
    context: str = ""
    event: str = ""
    tokens: int = 0
    delivered: int = 1


class LoggedRecall(Record):
    """A recall with its sequence number, and the digest that the audit log covers."""

    sequence: int
    recall: Recall
    digest: str


BLANK = Recall(0.0, "", "")
_COLUMNS = ", ".join(("tenant", "sequence", "digest", "applicability", *Recall._fields))
# A row with a negative number stands for those that `old_reads.py` deleted. The others are counted from an index.
_COUNT = """CAST(sum(CASE WHEN r.sequence > 0 THEN 1 ELSE (
    SELECT t.tokens FROM recalls t WHERE t.tenant = r.tenant AND t.sequence = r.sequence) END) AS INTEGER)"""
_BLANKING = ", ".join(f"{name} = {value!r}" for name, value in {**BLANK._asdict(), "applicability": ""}.items())


def last(store: Store) -> int:
    """Return the sequence number of the latest recall, or 0."""
    return store.value("SELECT max(sequence) FROM recalls WHERE tenant = :tenant") or 0


def log(
    store: Store, *recalls: Recall, applicability: Mapping[str, str] | None = None, after: int | None = None
) -> None:
    """Append recalls in few statements, since a team's readers all wait for the lock that this is called under.

    `after` is what `last` returned, if this transaction has asked already.
    """
    entries = (recall._replace(time=float(recall.time), delivered=int(recall.delivered)) for recall in recalls)
    rows = [
        (sequence, digest_of(store, sequence, recall), (applicability or {}).get(recall.memory, ""), *recall)
        for sequence, recall in enumerate(entries, (last(store) if after is None else after) + 1)
    ]
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[start : start + _ROWS_AT_ONCE]
        # What a row has in common with the first is sent once.
        named = [
            {f"v{0 if value == batch[0][column] else at}_{column}": value for column, value in enumerate(row)}
            for at, row in enumerate(batch)
        ]
        values = ", ".join(f"(:tenant, :{', :'.join(row)})" for row in named)
        sql = f"INSERT INTO recalls ({_COLUMNS}) VALUES {values}"
        store.run(sql, **{name: value for row in named for name, value in row.items()})


def digest_of(store: Store, sequence: int, recall: Recall) -> str:
    """Return the digest by which the audit log covers a recall."""
    return store.digest("recall", json.dumps([sequence, *recall]))


def select(store: Store, condition: str, **parameters: object) -> list[LoggedRecall]:
    """Return the logged recalls that meet an SQL condition."""
    sql = f"SELECT sequence, digest, {', '.join(Recall._fields)} FROM recalls WHERE tenant = :tenant AND {condition}"
    return [LoggedRecall(row[0], Recall(*row[2:]), row[1]) for row in store.rows(sql, **parameters)]


def between(store: Store, first: int, last: int) -> list[LoggedRecall]:
    """Return the recalls from one sequence number to another, both included, in order."""
    return select(store, "sequence BETWEEN :first AND :last ORDER BY sequence", first=first, last=last)


def of_session(store: Store, session: str) -> list[dict[str, object]]:
    """Return a session's recalls as dictionaries, oldest first."""
    names = ("memory", "event", "moment", "tokens", "applicability")
    sql = f"""SELECT sequence, delivered, {", ".join(names)} FROM recalls
              WHERE tenant = :tenant AND session = :session"""
    return [
        {**dict(zip(names, row, strict=True)), "delivered": bool(delivered)}
        for _, delivered, *row in sorted(store.rows(sql, session=session))
    ]


def has_any(store: Store, session: str) -> bool:
    """Return whether any recall is logged for the session."""
    return bool(store.value("SELECT 1 FROM recalls WHERE tenant = :tenant AND session = :id LIMIT 1", id=session))


def context_of(store: Store, event: Event) -> str:
    """Return a name for the context window that the event's agent has now. A compaction begins a new one."""
    sql = "SELECT count(*) FROM events WHERE tenant = :tenant AND session = :session AND type = 'compaction'"
    return f"{event.agent}/{store.value(sql, session=event.session)}"


def already_pushed(store: Store, session: str, context: str) -> dict[tuple[str, str], float]:
    """Map each memory pushed in this context window, and the moment at which it was, to when it last was."""
    sql = """SELECT memory, moment, max(time) FROM recalls
             WHERE tenant = :tenant AND session = :session AND context = :context GROUP BY memory, moment"""
    return {(memory, moment): at for memory, moment, at in store.rows(sql, session=session, context=context)}


def was_stopped_for(store: Store, session: str, memories: Collection[str], moment: str) -> bool:
    """Return whether the session has already had one of these memories at this kind of moment."""
    sql = "SELECT memory FROM recalls WHERE tenant = :tenant AND session = :session AND moment = :moment"
    return any(memory in memories for (memory,) in store.rows(sql, session=session, moment=moment))


def first_pushes(store: Store, session: str) -> dict[str, float]:
    """Map each memory that reached the session to when it first did."""
    sql = """SELECT memory, min(time) FROM recalls
             WHERE tenant = :tenant AND session = :session AND delivered = 1 GROUP BY memory"""
    return dict(store.rows(sql, session=session))


def was_pushed(store: Store, session: str, identity: str, before: float) -> bool:
    """Return whether the memory with this identity reached the session before a time."""
    sql = """SELECT 1 FROM recalls r JOIN memories m ON m.tenant = r.tenant AND m.id = r.memory
             WHERE r.tenant = :tenant AND r.session = :session AND m.identity = :identity
               AND r.time < :before AND r.delivered = 1"""
    return bool(store.value(sql, session=session, identity=identity, before=before))


def counts(store: Store, names: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Map each of these memory ids to how often it was pushed, and how often read."""
    sql = f"""SELECT memory, moment, {_COUNT} FROM recalls r WHERE tenant = :tenant
              AND memory IN (SELECT value FROM json_each(:names)) AND delivered = 1 GROUP BY memory, moment"""
    found = dict.fromkeys(names, (0, 0))
    for name, moment, count in store.rows(sql, names=json.dumps(names)):
        pushes, reads = found[name]
        found[name] = (pushes, count) if moment == READ else (pushes + count, reads)
    return found


def blank(store: Store, column: str, value: str) -> None:
    """Blank the recalls that have this value in a column. The digests stay, so that the audit log still verifies."""
    store.run(f"UPDATE recalls SET {_BLANKING} WHERE tenant = :tenant AND {column} = :value", value=value)
