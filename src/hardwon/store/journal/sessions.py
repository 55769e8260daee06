"""Stores sessions. A session is one run of one host in one repository, subagents included."""

import time

from hardwon.home.user import user_name
from hardwon.model.ids import new_id
from hardwon.model.journal.events import Event, Origin
from hardwon.model.journal.run_results import ALGORITHM_VERSION
from hardwon.model.record import Record
from hardwon.store.connection import Store


class SessionRecord(Record):
    """A session's row in the `sessions` table."""

    id: str
    repository: str
    host: str
    host_id: str
    worktree: str
    transcript: str
    started_at: float
    active_at: float
    learned: int
    owner: str
    recorded_at: float = 0.0
    thinned: bool = False
    restored: bool = False
    holdout_share: float = 0.0  # 0 if it is in neither group of a holdout
    held_out: bool = False


def _select(store: Store, condition: str, **parameters: object) -> list[SessionRecord]:
    sql = f"SELECT {', '.join(SessionRecord._fields)} FROM sessions WHERE tenant = :tenant AND {condition}"
    return [SessionRecord(*row) for row in store.rows(sql, **parameters)]


def find(store: Store, repository: str, origin: Origin) -> SessionRecord | None:
    """Return the session that the origin's host and session id name, or None."""
    condition = "repository = :repository AND host = :host AND host_id = :id"
    return next(iter(_select(store, condition, repository=repository, host=origin.host, id=origin.session)), None)


def parts_of(store: Store, host: str, host_id: str) -> list[SessionRecord]:
    """Return the sessions that one run of a host has, one in each repository that it touched."""
    condition = """repository IN (SELECT id FROM repositories WHERE tenant = :tenant)
                   AND host = :host AND host_id = :id ORDER BY started_at"""
    return _select(store, condition, host=host, id=host_id)


def touch(store: Store, repository: str, origin: Origin, event: Event) -> SessionRecord:
    """Note that the event's session was active, making it if it is new, and return it."""
    now, name, owner = event.time, event.session or new_id("s"), origin.owner or user_name()
    session = find(store, repository, origin) or SessionRecord(
        name, repository, origin.host, origin.session, event.worktree, "", now, now, ALGORITHM_VERSION, owner
    )
    save(store, session := with_event(session, origin, event))
    return session


def with_event(session: SessionRecord, origin: Origin, event: Event) -> SessionRecord:
    """Return a session as it is once this event has come in."""
    return session._replace(
        transcript=origin.transcript or session.transcript,
        started_at=min(session.started_at, event.time),
        active_at=max(session.active_at, event.time),
        recorded_at=time.time(),
        restored=session.restored or origin.channel == "export",
    )


def save(store: Store, session: SessionRecord) -> None:
    store.upsert("sessions", "id", **session._asdict())


def get(store: Store, session: str) -> SessionRecord | None:
    return next(iter(_select(store, "id = :id", id=session)), None)


def recent(store: Store, repository: str, limit: int) -> list[SessionRecord]:
    """Return a repository's most recently active sessions, the latest first."""
    condition = "repository = :repository ORDER BY active_at DESC LIMIT :limit"
    return _select(store, condition, repository=repository, limit=limit)


def page_of(store: Store, repository: str, owner: str, offset: int, limit: int) -> list[SessionRecord]:
    """Return a page of one owner's sessions, the latest first. With no `owner`, everyone's are included."""
    condition = "repository = :repository AND :owner IN ('', owner) ORDER BY active_at DESC, id"
    window = {"limit": limit, "offset": offset}
    return _select(store, f"{condition} LIMIT :limit OFFSET :offset", repository=repository, owner=owner, **window)


def of_repository(store: Store, repository: str) -> list[SessionRecord]:
    """Return a repository's sessions, oldest first."""
    return _select(store, "repository = :repository ORDER BY started_at, host_id", repository=repository)


def named(store: Store, repository: str, name: str) -> list[SessionRecord]:
    """Return the sessions whose id, or whose host's id for them, begins with `name`."""
    condition = (
        "repository = :repository AND :name IN (substr(id, 1, length(:name)), substr(host_id, 1, length(:name)))"
    )
    return _select(store, condition, repository=repository, name=name)


def alongside(store: Store, repository: str, event: Event, since: float) -> list[SessionRecord]:
    """Return the other sessions that were active in the event's worktree between `since` and the event."""
    condition = "repository = :repository AND active_at >= :since AND started_at <= :until AND worktree = :worktree"
    found = _select(store, condition, repository=repository, since=since, until=event.time, worktree=event.worktree)
    return [session for session in found if session.id != event.session]


def everywhere(store: Store) -> list[SessionRecord]:
    """Return every repository's sessions, oldest first."""
    return _select(store, "TRUE ORDER BY started_at")


def unlearned(store: Store) -> list[SessionRecord]:
    """Return the sessions that the current algorithm has not learned from, except those that have lost events."""
    return _select(store, "learned < :version AND thinned = 0 ORDER BY started_at", version=ALGORITHM_VERSION)


def unreflected(store: Store) -> list[SessionRecord]:
    """Return the sessions that have changed since they were last gone over as a whole."""
    return _select(store, "reflected != recorded_at ORDER BY repository, started_at")


def set_reflected(store: Store, session: str, recorded_at: float) -> None:
    """Note that a session was gone over as it stood at `recorded_at`. With 0, it is gone over again."""
    store.run("UPDATE sessions SET reflected = :at WHERE tenant = :tenant AND id = :id", at=recorded_at, id=session)


def with_unread_transcript(store: Store) -> list[SessionRecord]:
    """Return the sessions for which a hook named a transcript that upkeep has yet to read."""
    return _select(store, "transcript != ''")


def set_learned(store: Store, session: str, *, learned: bool) -> None:
    """Note whether the current algorithm has learned from all of a session's events."""
    version = ALGORITHM_VERSION if learned else 0
    store.run("UPDATE sessions SET learned = :version WHERE tenant = :tenant AND id = :id", version=version, id=session)


def set_group(store: Store, session: SessionRecord) -> None:
    """Save a session's holdout group, unless it already has one."""
    sql = """UPDATE sessions SET holdout_share = :share, held_out = :held_out
             WHERE tenant = :tenant AND id = :id AND holdout_share = 0"""
    store.run(sql, id=session.id, share=session.holdout_share, held_out=session.held_out)


def set_transcript_read(store: Store, session: SessionRecord) -> None:
    """Mark a session's transcript as read, unless the session has been active since it was looked up."""
    sql = "UPDATE sessions SET transcript = '' WHERE tenant = :tenant AND id = :id AND active_at = :active_at"
    store.run(sql, id=session.id, active_at=session.active_at)


def unlearn_all(store: Store) -> None:
    """Mark every run to be parsed again, and every session to be learned from again."""
    store.run("UPDATE readings SET version = 0 WHERE tenant = :tenant")
    store.run("UPDATE sessions SET learned = 0 WHERE tenant = :tenant")
