"""Reads events from the journal: the tables `events`, `payloads` and, for run results, `readings`."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon.model.journal.events import CONVERSATION_TOOLS, Event, EventType, FileChange
from hardwon.model.journal.run_results import ALGORITHM_VERSION, RunResult
from hardwon.store import artifacts
from hardwon.store.connection import Row, Store, sql_list
from hardwon.store.journal.journal import ENVELOPE

if TYPE_CHECKING:
    from hardwon.model.memories.memory import Memory

_ALL = 2**31  # as a limit; PostgreSQL refuses a negative one
_CONSEQUENTIAL = "e.type NOT IN ('read', 'tool', 'session_start', 'compaction', 'guard')"


def _select(store: Store, condition: str, *, outputs: bool = False, **parameters: object) -> list[Event]:
    artifact = "(SELECT content FROM artifacts WHERE tenant = :tenant AND digest = p.{})".format
    rows = store.rows(
        f"""SELECT e.{", e.".join(ENVELOPE)}, p.command, p.data, r.data,
                   {artifact("changes")}, {artifact("output") if outputs else "NULL"}
            FROM events e
            JOIN payloads p ON p.tenant = e.tenant AND p.event = e.id
            LEFT JOIN readings r ON r.tenant = e.tenant AND r.event = e.id
            WHERE e.tenant = :tenant AND {condition}""",
        **parameters,
    )
    return [_event(store, row) for row in rows]


def _event(store: Store, row: Row) -> Event:
    command, data, result, changes, output = row[len(ENVELOPE) :]
    return Event.from_dict({**dict(zip(ENVELOPE, row, strict=False)), **json.loads(data)})._replace(
        command=command,
        output=artifacts.read(store, output),
        changes=tuple(FileChange(*change) for change in json.loads(artifacts.read(store, changes) or "[]")),
        reading=RunResult.from_dict(json.loads(result)) if result else None,
    )


def get(store: Store, event: str) -> Event | None:
    return next(iter(_select(store, "e.id = :id", outputs=True, id=event)), None)


def cited_by(store: Store, memory: "Memory") -> list[Event]:
    """Return the events that a memory cites and that are still kept, oldest first."""
    events = (get(store, name) for name in memory.cited("event"))
    return sorted(filter(None, events), key=lambda event: event.time)


def of_session(store: Store, session: str, *, outputs: bool = False) -> list[Event]:
    """Return a session's events, oldest first. Their outputs are loaded only with `outputs`."""
    return _select(store, "e.session = :session ORDER BY e.time, e.sequence", outputs=outputs, session=session)


def page_of(store: Store, session: str, offset: int, limit: int, *, failed: bool, conversation: bool) -> list[Event]:
    """Return a page of a session's events. `failed` keeps only failed runs; `conversation` includes what was said."""
    condition = f"{_among(failed, conversation)} ORDER BY e.time, e.sequence LIMIT :limit OFFSET :offset"
    return _select(store, condition, outputs=True, session=session, offset=offset, limit=limit)


def position_of(store: Store, session: str, event: str, *, conversation: bool) -> int:
    """Return how many events come before this one in `page_of`'s pages, when they are not limited to failures."""
    sql = f"""SELECT count(*) FROM events e JOIN payloads p ON p.tenant = e.tenant AND p.event = e.id
              JOIN events t ON t.tenant = e.tenant AND t.id = :event
              WHERE e.tenant = :tenant AND {_among(False, conversation)}
                AND (e.time < t.time OR e.time = t.time AND e.sequence < t.sequence)"""
    return int(store.value(sql, session=session, event=event))


def _among(failed: bool, conversation: bool) -> str:
    conditions = ["e.session = :session"]
    if failed:
        conditions.append("r.verdict = 'failed'")
    if not conversation:
        conditions.append("e.retention = 'activity'")
    return " AND ".join(conditions)


def first_of(store: Store, session: str, *types: EventType) -> Event | None:
    """Return a session's first event of these types. At one moment, a plan comes before the prompt that carried it."""
    among = sql_list(types)
    condition = f"e.session = :session AND e.type IN ({among}) ORDER BY e.time, e.type, e.sequence LIMIT 1"
    return next(iter(_select(store, condition, session=session)), None)


def last_of(store: Store, session: str) -> Event | None:
    """Return the last event of a session's main agent, or None."""
    condition = "e.session = :session AND e.agent = '' ORDER BY e.time DESC, e.sequence DESC LIMIT 1"
    return next(iter(_select(store, condition, session=session)), None)


def last_before(store: Store, session: str, event_type: EventType, moment: float) -> Event | None:
    """Return the main agent's last event of a type that is earlier than a moment, or None."""
    condition = """e.session = :session AND e.time < :moment AND e.type = :type AND e.agent = ''
                   ORDER BY e.time DESC, e.sequence DESC LIMIT 1"""
    return next(iter(_select(store, condition, session=session, type=event_type, moment=moment)), None)


def among(store: Store, events: Sequence[str]) -> list[Event]:
    """Return these events, oldest first, without their outputs."""
    found = _select(
        store, "e.id IN (SELECT value FROM json_each(:ids)) ORDER BY e.sequence + 0", ids=json.dumps(events)
    )
    return sorted(found, key=lambda event: event.time)


def recorded_after(store: Store, session: str, sequence: int) -> tuple[int, float]:
    """Return the sequence number of a session's last event, and the earliest time of those after `sequence`.

    With none of those, they are `sequence` itself and infinity.
    """
    sql = "SELECT max(sequence), min(time) FROM events WHERE tenant = :tenant AND session = :id AND sequence > :after"
    [(last, earliest)] = store.rows(sql, id=session, after=sequence)
    return last or sequence, float("inf" if earliest is None else earliest)


def latest(store: Store, session: str, limit: int = _ALL, *, since: float = 0, until: float = 1e18) -> list[Event]:
    """Return the session's last events that could bear on a failure, oldest first."""
    condition = f"""e.session = :session AND e.time BETWEEN :since AND :until AND {_CONSEQUENTIAL}
                    ORDER BY e.time DESC, e.sequence DESC LIMIT :limit"""
    return _select(store, condition, session=session, limit=limit, since=since, until=until)[::-1]


def with_reads(
    store: Store, session: str, limit: int = _ALL, *, since: float = -1e18, until: float = 1e18
) -> list[Event]:
    """Return the events of a session that `latest` would, and the files that it read, oldest first."""
    condition = f"""e.session = :session AND e.time BETWEEN :since AND :until AND ({_CONSEQUENTIAL} OR e.type = 'read')
                    ORDER BY e.time DESC, e.sequence DESC LIMIT :limit"""
    return _select(store, condition, session=session, limit=limit, since=since, until=until)[::-1]


def work_of(store: Store, session: str, limit: int, since: float) -> list[Event]:
    """Return what `latest` does, with the requests and the changes to the to-do list that came before, oldest first."""
    within = "e.session = :session AND e.time >= :since"
    requests = f"{within} AND e.type IN ('prompt', 'plan', 'rejection', 'interruption') ORDER BY e.time"
    tools = sql_list(CONVERSATION_TOOLS)
    todos = f"{within} AND e.type = 'tool' AND e.tool IN ({tools}) ORDER BY e.time DESC, e.sequence DESC LIMIT 200"
    steps = latest(store, session, limit, since=since)
    others = (todos, f"{requests} LIMIT 3", f"{requests} DESC LIMIT 40") if len(steps) == limit else (todos,)
    found = [event for condition in others for event in _select(store, condition, session=session, since=since)[::-1]]
    found += with_commits_output(store, steps)
    return sorted({event.id: event for event in found}.values(), key=lambda event: event.time)


def with_commits_output(store: Store, events: Sequence[Event]) -> list[Event]:
    """Return the events, with the output of any that may be a commit, which tells whether one was made."""
    return [(get(store, event.id) if "commit" in event.command else None) or event for event in events]


def last_opening(store: Store, session: str) -> Event | None:
    """Return the event at which the main agent's context was last started, resumed, compacted or cleared."""
    condition = """e.session = :session AND e.agent = '' AND e.type IN ('session_start', 'compaction')
                   ORDER BY e.time DESC, e.sequence DESC LIMIT 1"""
    return next(iter(_select(store, condition, session=session)), None)


def cleared_at(store: Store, session: str) -> float:
    """Return when the person last cleared the session's context, or 0."""
    compactions = _select(store, "e.session = :session AND e.type = 'compaction'", session=session)
    return max((event.time for event in compactions if event.text == "clear"), default=0)


def said_in(store: Store, session: str) -> list[Event]:
    """Return a session's prompts and rejections, the latest first."""
    condition = "e.session = :session AND e.type IN ('prompt', 'rejection') ORDER BY e.time DESC"
    return _select(store, condition, session=session)


def has_edited(store: Store, session: str) -> bool:
    """Return whether the session has edited a file since it began, or since its context was last cleared."""
    sql = """SELECT type FROM events WHERE tenant = :tenant AND session = :session AND type IN ('edit', 'compaction')
             ORDER BY time DESC LIMIT 1"""
    return bool(store.value(sql, session=session) == "edit")


def still_has(store: Store, events: list[Event]) -> bool:
    """Return whether none of these events has been erased since it was read."""
    names = list({event.id for event in events})
    sql = "SELECT count(*) FROM payloads WHERE tenant = :tenant AND event IN (SELECT value FROM json_each(:ids))"
    return bool(store.value(sql, ids=json.dumps(names)) == len(names))


def read_by_older_algorithm(store: Store, session: str) -> list[Event]:
    """Return a session's runs whose result is missing or from an older algorithm, unless their output was dropped."""
    condition = """e.session = :session AND e.type = 'command' AND coalesce(r.version, 0) < :version
                   AND coalesce(p.output, 'none') != '' """
    return _select(store, condition, outputs=True, session=session, version=ALGORITHM_VERSION)


def search(store: Store, repository: str, words: list[str], *, failed: bool, limit: int, risky: bool) -> list[Event]:
    """Return the latest commands that hold every word, oldest first."""
    patterns = {f"word{at}": "%" + _escape(word) + "%" for at, word in enumerate(words)}
    conditions = [
        "e.session IN (SELECT id FROM sessions WHERE tenant = :tenant AND repository = :repository)",
        "e.risk != ''" if risky else "e.type = 'command'",
        *(["r.verdict = 'failed'"] if failed else []),
        *(f"lower(p.command) LIKE lower(:{name}) ESCAPE '!'" for name in patterns),
    ]
    condition = " AND ".join(conditions) + " ORDER BY e.time DESC, e.sequence DESC LIMIT :limit"
    return _select(store, condition, outputs=False, repository=repository, limit=limit, **patterns)[::-1]


def recent_runs(store: Store, repository: str, word: str) -> list[Event]:
    """Return the commands that hold the word, from the repository's last few sessions, oldest first."""
    latest = (
        "SELECT id FROM sessions WHERE tenant = :tenant AND repository = :repository ORDER BY active_at DESC LIMIT 30"
    )
    condition = f"""e.session IN ({latest}) AND e.type = 'command' AND p.command LIKE :word ESCAPE '!'
                    ORDER BY e.time DESC LIMIT 300"""
    return _select(store, condition, repository=repository, word=f"%{_escape(word)}%")[::-1]


def hazardous_runs(store: Store, repository: str, input_digest: str, since: float) -> list[Event]:
    """Return the recent runs of one command that carried a risk, the latest first."""
    condition = """e.risk != '' AND e.input_digest = :digest AND e.time >= :since
                   AND (SELECT repository FROM sessions WHERE tenant = :tenant AND id = e.session) = :repository
                   ORDER BY e.time DESC LIMIT 20"""
    return _select(store, condition, repository=repository, digest=input_digest, since=since)


def counts(store: Store, session: str) -> tuple[int, int]:
    """Return how many events the session has, and how many are failed runs."""
    [(events, failures)] = store.rows(
        """SELECT count(*), count(r.event) FROM events e
           LEFT JOIN readings r ON r.tenant = e.tenant AND r.event = e.id AND r.verdict = 'failed'
           WHERE e.tenant = :tenant AND e.session = :session""",
        session=session,
    )
    return events, failures


def _escape(word: str) -> str:
    return word.replace("!", "!!").replace("%", "!%").replace("_", "!_")
