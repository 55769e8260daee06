"""Finds events across a repository's sessions: by their words, by an error, by a file, or by the rule that they broke.

Each query takes an `owner`, to whose sessions it keeps. With none, it reads everyone's.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from hardwon.model.journal.run_results import RunResult, Signature
from hardwon.store.connection import Store

_SESSIONS = "SELECT id FROM sessions WHERE tenant = :tenant AND repository = :repository AND :owner IN ('', owner)"
_EVENTS = f"""FROM events e JOIN payloads p ON p.tenant = e.tenant AND p.event = e.id
              LEFT JOIN readings r ON r.tenant = e.tenant AND r.event = e.id
              WHERE e.tenant = :tenant AND e.session IN ({_SESSIONS})"""
_MOST_READ = 20_000


class EventPlace(NamedTuple):
    """Where and when an event happened."""

    event: str
    session: str
    time: float


class FileUse(NamedTuple):
    """One edit or read of a file."""

    place: EventPlace
    path: str
    is_edit: bool


def may_hold(store: Store, repository: str, owner: str, words: Sequence[str]) -> list[EventPlace]:
    """Return the commands and prompts that may hold every word, the latest first. On a server, only one's own prompts.

    The caller must check each: the match is on stored JSON, and SQL folds the case of ASCII letters alone.
    """
    parts = (part for word in words if word.isascii() for part in word.replace("\\", '"').split('"'))
    patterns = {f"word{at}": f"%{_escaped(part.lower())}%" for at, part in enumerate(parts)}
    held = "lower(CASE WHEN e.type = 'command' THEN p.command || coalesce(r.data, '') ELSE p.data END)"
    spoken = "SELECT id FROM sessions WHERE tenant = :tenant AND repository = :repository AND :speaker IN ('', owner)"
    conditions = [
        f"(e.type = 'command' OR e.type IN ('prompt', 'plan') AND e.session IN ({spoken}))",
        *(f"{held} LIKE :{name} ESCAPE '!'" for name in patterns),
    ]
    sql = (
        f"SELECT e.id, e.session, e.time {_EVENTS} AND {' AND '.join(conditions)} ORDER BY e.time DESC, e.sequence DESC"
    )
    speaker = store.visibility.user if store.visibility else ""
    return [
        EventPlace(*row) for row in store.rows(sql, repository=repository, owner=owner, speaker=speaker, **patterns)
    ]


def errors_met(store: Store, repository: str, owner: str, key: str = "") -> list[tuple[EventPlace, Signature]]:
    """Return the errors of failed runs whose exact or broad signature is `key`, or with none all. The latest is first.

    They come from the runs' results, as the stats' do: not every error is kept as an occurrence.
    """
    sql = f"""SELECT e.id, e.session, e.time, r.data {_EVENTS} AND e.type = 'command' AND r.verdict = 'failed'
              AND r.data LIKE :like ESCAPE '!' ORDER BY e.time DESC, e.sequence DESC LIMIT {_MOST_READ}"""
    return [
        (EventPlace(*place), error)
        for *place, data in store.rows(sql, repository=repository, owner=owner, like=json_holding(key))
        for error in RunResult.from_dict(json.loads(data)).signatures
        if not error.vague and key in ("", error.exact, error.broad)
    ]


def file_uses(store: Store, repository: str, owner: str, path: str = "") -> list[FileUse]:
    """Return the edits and reads of a file or, with no path, the edits of any. The latest comes first."""
    types = "'edit', 'read'" if path else "'edit'"
    sql = f"""SELECT e.id, e.session, e.time, e.type, p.data {_EVENTS}
              AND e.type IN ({types}) AND p.data LIKE :like ESCAPE '!' ORDER BY e.time DESC LIMIT {_MOST_READ}"""
    return [
        FileUse(EventPlace(*place), name, event_type == "edit")
        for *place, event_type, data in store.rows(sql, repository=repository, owner=owner, like=json_holding(path))
        for name in json.loads(data).get("paths", ())
        if path in ("", name)
    ]


def stopped_by(store: Store, repository: str, owner: str, rule: str) -> list[EventPlace]:
    """Return the calls that a rule's check stopped, and the edits that it caught once made. The latest comes first."""
    sql = f"""SELECT DISTINCT event, session, time FROM recalls
              WHERE tenant = :tenant AND memory = :rule AND delivered = 1 AND moment IN ('check', 'violation')
                AND session IN ({_SESSIONS}) ORDER BY time DESC"""
    return [EventPlace(*row) for row in store.rows(sql, repository=repository, owner=owner, rule=rule)]


def json_holding(text: str) -> str:
    """Return the pattern for `LIKE … ESCAPE '!'` that matches stored JSON which has the text in a string."""
    return f"%{_escaped(json.dumps(text, ensure_ascii=False)[1:-1])}%"


def _escaped(text: str) -> str:
    return text.replace("!", "!!").replace("%", "!%").replace("_", "!_")
