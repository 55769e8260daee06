"""Appends to the journal, so that each event is there once however many ways it arrives.

An event is spread over the tables `events` (its envelope), `payloads` (its content), `event_aliases` (the ids that it
arrived under) and `readings` (its run result).
"""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby

from hardwon.model.journal.events import CONVERSATION_TOOLS, QUESTION_TOOL, SWITCHED_OFF, Event, Origin
from hardwon.model.journal.run_results import ALGORITHM_VERSION, RunResult
from hardwon.store import artifacts
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import sessions
from hardwon.store.journal.sessions import SessionRecord

ENVELOPE = ("id", "session", "type", "time", "agent", "model", "tool", "exit_code", "duration_ms", "tokens", "risk")
CONVERSATION = ("prompt", "message", "plan", "rejection")
_KEPT_APART = (*ENVELOPE, "command", "output", "changes", "reading")
# A vendor's random call id is the same in a forked session, which copies its parent's history.
_UNIQUE_ID_LENGTH = 24
# A hook fires as the transcript's row is written; any later, and it is a real rerun.
_SAME_MOMENT = 3.0

Entry = tuple[str, Origin, Event]  # with its repository


def recorded_as(store: Store, repository: str, origin: Origin) -> str | None:
    """Return the id of the event that was recorded from this origin, or None."""
    sql = "SELECT event FROM event_aliases WHERE tenant = :tenant AND repository = :repository AND alias = :alias"
    event: str | None = store.value(sql, repository=repository, alias=_alias(store, origin))
    return event


def holder_of(store: Store, repository: str, origin: Origin) -> str | None:
    """Return the host's id of the session that has this origin's event, or a copy of it, or None if none has.

    It is empty if the event has since been let go.
    """
    sql = """SELECT coalesce((SELECT s.host_id FROM events e JOIN sessions s ON s.tenant = e.tenant AND s.id = e.session
                              WHERE e.tenant = :tenant AND e.id = a.event), '')
             FROM event_aliases a WHERE a.tenant = :tenant AND a.repository = :repository AND a.alias = :alias"""
    aliases = _aliases(store, origin) if origin.call or origin.delivery else []
    holders = (store.value(sql, repository=repository, alias=alias) for alias in aliases)
    return next((str(holder) for holder in holders if holder is not None), None)


def copies_in(store: Store, session: str, other: str) -> list[tuple[str, str]]:
    """Return the id of each event of a session that another repository's session has too, with that of its copy."""
    sql = """SELECT e.id, c.id FROM events e
             JOIN event_aliases a ON a.tenant = e.tenant AND a.event = e.id
             JOIN event_aliases b ON b.tenant = a.tenant AND b.alias = a.alias
              AND b.repository = (SELECT repository FROM sessions WHERE tenant = :tenant AND id = :other)
             JOIN events c ON c.tenant = b.tenant AND c.id = b.event
             WHERE e.tenant = :tenant AND e.session = :session
             UNION
             SELECT e.id, c.id FROM events e
             JOIN events c ON c.tenant = e.tenant AND c.session = :other AND c.input_digest = e.input_digest
             WHERE e.tenant = :tenant AND e.session = :session AND e.type IN ('prompt', 'message')"""
    return [(event, copy) for event, copy in store.rows(sql, session=session, other=other)]


def has_event(store: Store, event: str) -> bool:
    return bool(store.value("SELECT 1 FROM events WHERE tenant = :tenant AND id = :id", id=event))


def is_recorded(store: Store, repository: str, origin: Origin) -> bool:
    """Return whether the origin has a call or delivery id that the journal already knows."""
    return bool((origin.call or origin.delivery) and recorded_as(store, repository, origin))


def knows_any(store: Store, entries: Iterable[Entry]) -> bool:
    """Return whether the journal has an event under an id of any of these."""
    sql = """SELECT 1 FROM event_aliases WHERE tenant = :tenant AND repository = :repository
             AND alias IN (SELECT value FROM json_each(:aliases)) LIMIT 1"""
    return any(
        store.value(
            sql, repository=repository, aliases=json.dumps([name for each in run for name in _aliases(store, each[1])])
        )
        for repository, run in groupby(entries, key=lambda entry: entry[0])
    )


def append(store: Store, repository: str, origin: Origin, event: Event) -> Event | None:
    """Append an event and return it as stored, or None if the journal already had it or it has been erased."""
    if not (origin.call or origin.delivery):
        origin = origin._replace(delivery=event.id)
    aliases = _aliases(store, origin)
    marks = (("event", event.id), *(("alias", alias) for alias in aliases), ("session", origin.host, origin.session))
    if holder_of(store, repository, origin) is not None or tombstones.exists(store, marks, event.time):
        return None
    return _insert(
        store, sessions.touch(store, repository, origin, event), origin, event, aliases, _next_sequence(store)
    )


def append_all(store: Store, entries: Sequence[Entry]) -> list[Event]:
    """Do as `append` does with each, and return those that were stored. Call inside a transaction.

    It is faster where all are new, and nothing was ever erased.
    """
    are_named = all(origin.call or origin.delivery for _, origin, _ in entries)
    if not are_named or tombstones.has_any(store) or knows_any(store, entries):
        return [event for entry in entries if (event := append(store, *entry))]
    stored, taken, first = list[Event](), set[tuple[str, str]](), _next_sequence(store)
    for (repository, *_), run in groupby(entries, key=lambda entry: (entry[0], *entry[1][:2])):
        session = None
        for _, origin, event in run:
            aliases = _aliases(store, origin)
            if taken.isdisjoint(names := [(repository, alias) for alias in aliases]):
                taken.update(names)
                session = (
                    sessions.with_event(session, origin, event)
                    if session
                    else sessions.touch(store, repository, origin, event)
                )
                stored += filter(None, [_insert(store, session, origin, event, aliases, first + len(stored))])
        if session:
            sessions.save(store, session)
    return stored


def _next_sequence(store: Store) -> int:
    return int(store.value("SELECT max(sequence) FROM events WHERE tenant = :tenant") or 0) + 1


def _insert(
    store: Store, session: SessionRecord, origin: Origin, event: Event, aliases: list[str], sequence: int
) -> Event | None:
    """Store an event that has no known id, unless it came through another channel under another."""
    repository = session.repository
    event, input_digest = event._replace(session=session.id), digest_of_input(store, event)
    twin = None if origin.call and not session.restored else _twin(store, origin, event, input_digest)
    known_as = {"repository": repository, "event": twin or event.id, "channel": origin.channel}
    for alias in aliases:
        store.insert("event_aliases", alias=alias, **known_as)
    if twin:
        return None
    is_the_agents_prose = event.type in ("message", "plan") or event.tool in CONVERSATION_TOOLS
    if is_the_agents_prose and _has_seen_a_repository_that_is_off(store, origin):
        event = event._replace(text="")  # the agent may tell of what it saw there
    fields = event._asdict()
    retention = "conversation" if event.type in CONVERSATION or event.tool == QUESTION_TOOL else "activity"
    envelope = {name: fields[name] for name in ENVELOPE}
    store.insert("events", sequence=sequence, input_digest=input_digest, retention=retention, **envelope)
    defaults = Event._field_defaults
    data = {name: value for name, value in fields.items() if name not in _KEPT_APART and value != defaults.get(name)}
    store.insert(
        "payloads",
        event=event.id,
        command=event.command,
        data=json.dumps(data, ensure_ascii=False),
        output=artifacts.put(store, repository, event.output),
        changes=artifacts.put(
            store, repository, json.dumps(event.changes, ensure_ascii=False) if event.changes else ""
        ),
    )
    if event.reading:
        save_result(store, event.id, event.reading)
    return event


def save_result(store: Store, event: str, result: RunResult) -> None:
    """Save an event's run result, with the version of the algorithm that produced it."""
    data = json.dumps(result.to_dict(), ensure_ascii=False)
    store.upsert("readings", "event", event=event, version=ALGORITHM_VERSION, verdict=result.verdict, data=data)


def _has_seen_a_repository_that_is_off(store: Store, origin: Origin) -> bool:
    # By its input, for which there is an index.
    sql = "SELECT 1 FROM events WHERE tenant = :tenant AND session = :session AND input_digest = :digest LIMIT 1"
    digest = digest_of_input(store, Event("", "tool", 0.0, "", "", tool=SWITCHED_OFF))
    return any(store.value(sql, session=part.id, digest=digest) for part in sessions.parts_of(store, *origin[:2]))


def _aliases(store: Store, origin: Origin) -> list[str]:
    """Return the origin's alias and, if a fork's copy would not share that, its row's."""
    needs_row = origin.row and len(origin.call) < _UNIQUE_ID_LENGTH
    return [_alias(store, origin), *([store.digest(origin.host, "", "row", origin.row)] if needs_row else [])]


def _alias(store: Store, origin: Origin) -> str:
    name = origin.call or origin.delivery
    session = "" if len(origin.call) >= _UNIQUE_ID_LENGTH else origin.session
    return store.digest(origin.host, session, "call" if origin.call else origin.channel, name)


def digest_of_input(store: Store, event: Event) -> str:
    """Return a digest of an event's input, made only of what a hook and a transcript report alike."""
    text = {"prompt": event.text, "message": event.text[-40:], "tool": event.tool}.get(event.type, "")
    return store.digest(event.type, event.command, text.strip(), *event.paths)


def _twin(store: Store, origin: Origin, event: Event, input_digest: str) -> str | None:
    """Match an event without a call id to the earliest like event that this channel has not yet accounted for."""
    twin: str | None = store.value(
        """SELECT id FROM events e
           WHERE tenant = :tenant AND session = :session AND input_digest = :digest AND time >= :earliest
             AND NOT EXISTS (SELECT 1 FROM event_aliases a
                             WHERE a.tenant = :tenant AND a.event = e.id AND a.channel = :channel)
           ORDER BY sequence LIMIT 1""",
        session=event.session,
        digest=input_digest,
        channel=origin.channel,
        earliest=event.time - _SAME_MOMENT if origin.channel == "hook" else 0,
    )
    return twin
