"""Stores episodes, and finds them by the signature that they answer or by the memory that they support."""

import json
from collections.abc import Sequence

from hardwon.model.ids import fingerprint
from hardwon.model.journal.run_results import Signature
from hardwon.model.learning.episodes import Episode, family_of
from hardwon.model.memories.memory import Memory
from hardwon.store.connection import Store

_MOST_CONSULTED = 200
_FILED = "filed_under IN (:exact, :broad, :family)"
Keyed = list[tuple[str, Episode]]  # each with its memory's identity


def _select(store: Store, condition: str, **parameters: object) -> Keyed:
    rows = store.rows(f"SELECT identity, data FROM episodes WHERE tenant = :tenant AND {condition}", **parameters)
    return [(identity, Episode.from_dict(json.loads(data))) for identity, data in rows]


def save(store: Store, repository: str, episode: Episode) -> str:
    """Save an episode over any earlier one about the same failure. Return the identity of the memory it supports."""
    identity = store.digest(fingerprint(episode.lesson))
    store.upsert(
        "episodes",
        "session, event, signature",
        session=episode.session,
        event=episode.events[0],
        signature=store.digest(episode.signature.exact),
        repository=repository,
        filed_under=store.digest(episode.filed_under),
        identity=identity,
        time=episode.time,
        data=json.dumps(episode.to_dict(), ensure_ascii=False),
    )
    return identity


def everywhere(store: Store) -> Keyed:
    """Return every repository's episodes, oldest first."""
    return _select(store, "TRUE ORDER BY time")


def of_session(store: Store, session: str, *, after: float = -1e18) -> Keyed:
    """Return a session's episodes, oldest first."""
    return _select(store, "session = :session AND time > :after ORDER BY time", session=session, after=after)


def of_failure(store: Store, session: str, event: str) -> list[Episode]:
    """Return the episodes that began with this failed run, oldest first."""
    found = _select(store, "session = :session AND event = :event ORDER BY time", session=session, event=event)
    return [episode for _, episode in found]


def is_concluded(store: Store, session: str, signature: Signature) -> bool:
    """Return whether a session has an episode about this exact error."""
    sql = "SELECT 1 FROM episodes WHERE tenant = :tenant AND session = :session AND signature = :exact LIMIT 1"
    return bool(store.value(sql, session=session, exact=store.digest(signature.exact)))


def first_failure_ending_after(store: Store, session: str, moment: float) -> float:
    """Return when the earliest of the session's episodes that ended after a moment began, or infinity."""
    sql = """SELECT min(e.time) FROM episodes p CROSS JOIN events e ON e.tenant = p.tenant AND e.id = p.event
             WHERE p.tenant = :tenant AND p.session = :session AND p.time > :moment"""
    return float(store.value(sql, session=session, moment=moment) or "inf")


def of_memory(store: Store, repository: str, identity: str, limit: int = _MOST_CONSULTED) -> list[Episode]:
    """Return the earliest episodes that support the memory with this identity, oldest first."""
    condition = "repository = :repository AND identity = :identity ORDER BY time LIMIT :limit"
    found = _select(store, condition, repository=repository, identity=identity, limit=limit)
    # Ids and keyed digests differ from store to store, and must not decide which episode speaks for a memory.
    return sorted((episode for _, episode in found), key=lambda episode: (episode.time, episode.signature.exact))


def answering(store: Store, repository: str, signature: Signature) -> Keyed:
    """Return the repository's episodes that may bear on the error, the latest first."""
    condition = f"repository = :repository AND {_FILED} ORDER BY time DESC LIMIT :limit"
    return _select(store, condition, repository=repository, limit=_MOST_CONSULTED, **_keys(store, signature))


def repositories_answering(store: Store, signature: Signature) -> list[str]:
    """Return the repositories that have an episode that may bear on the error."""
    sql = f"""SELECT r.id FROM repositories r WHERE r.tenant = :tenant
              AND EXISTS (SELECT 1 FROM episodes WHERE tenant = :tenant AND repository = r.id AND {_FILED})"""
    return [repository for (repository,) in store.rows(sql, **_keys(store, signature))]


def _keys(store: Store, signature: Signature) -> dict[str, str]:
    keys = {"exact": signature.exact, "broad": signature.broad, "family": family_of(signature)}
    return {name: store.digest(key) for name, key in keys.items()}


def session_counts(store: Store, fixes: Sequence[Memory]) -> dict[str, int]:
    """Return for each memory's identity how many sessions needed it, with those that were told it."""
    sql = """SELECT count(DISTINCT session) FROM (SELECT session FROM episodes
             WHERE tenant = :tenant AND repository = :repository AND identity = :identity LIMIT 50) AS sample"""
    return {fix.identity: store.value(sql, repository=fix.repository, identity=fix.identity) for fix in fixes}


def repository_of(store: Store, episode: Episode) -> str:
    """Return the repository in which an episode is stored, or ""."""
    sql = "SELECT repository FROM episodes WHERE tenant = :tenant AND session = :session AND event = :event"
    return store.value(sql, session=episode.session, event=episode.events[0]) or ""


def remove(store: Store, episode: Episode) -> None:
    store.run(
        "DELETE FROM episodes WHERE tenant = :tenant AND session = :session AND event = :event AND signature = :exact",
        session=episode.session,
        event=episode.events[0],
        exact=store.digest(episode.signature.exact),
    )


def clear(store: Store, session: str) -> None:
    """Delete all of a session's episodes."""
    store.run("DELETE FROM episodes WHERE tenant = :tenant AND session = :session", session=session)
