"""Stores each occurrence of a failure, and whether its session has got past it, in the `sightings` table."""

import json

from hardwon.model.journal.run_results import FailureOccurrence, Signature
from hardwon.store.connection import Store

_MOST_CONSULTED = 100


def _select(store: Store, condition: str, **parameters: object) -> list[FailureOccurrence]:
    rows = store.rows(
        f"SELECT event, session, data FROM sightings WHERE tenant = :tenant AND {condition}", **parameters
    )
    found = []
    for event, session, data in rows:
        signature, words, despite = json.loads(data)
        found.append(FailureOccurrence(event, session, Signature.from_dict(signature), tuple(words), tuple(despite)))
    return found


def add(store: Store, repository: str, occurrence: FailureOccurrence, moment: float) -> None:
    """Save an occurrence as open, unless it is already stored."""
    store.insert(
        "sightings",
        "DO NOTHING",
        session=occurrence.session,
        event=occurrence.event,
        signature=store.digest(occurrence.signature.exact),
        broad_signature=store.digest(occurrence.signature.broad),
        repository=repository,
        time=moment,
        open=1,
        data=_data(occurrence),
    )


def still_open(store: Store, session: str) -> list[FailureOccurrence]:
    """Return the occurrences that a session has not got past, oldest first."""
    # Without `data`, one run's errors would come in the order of their keyed digests, which differs in every store.
    return _select(store, "session = :session AND open = 1 ORDER BY time, data", session=session)


def of_signature(store: Store, repository: str, signature: Signature) -> list[FailureOccurrence]:
    """Return the repository's latest occurrences with the same broad signature, the latest first."""
    condition = "repository = :repository AND broad_signature = :broad ORDER BY time DESC LIMIT :limit"
    return _select(store, condition, repository=repository, broad=store.digest(signature.broad), limit=_MOST_CONSULTED)


def close(store: Store, session: str, signature: Signature, moment: float) -> None:
    """Note that at this moment a session got past every occurrence of this exact signature."""
    sql = """UPDATE sightings SET open = :closed
             WHERE tenant = :tenant AND session = :session AND signature = :signature AND open = 1"""
    store.run(sql, session=session, signature=store.digest(signature.exact), closed=_closed_at(moment))


def rewind(store: Store, session: str, moment: float) -> None:
    """Put a session's occurrences back as they were at this moment."""
    own = "tenant = :tenant AND session = :session"
    store.run(f"DELETE FROM sightings WHERE {own} AND time > :moment", session=session, moment=moment)
    store.run(
        f"UPDATE sightings SET open = 1 WHERE {own} AND open < :closed", session=session, closed=_closed_at(moment)
    )


def _closed_at(moment: float) -> int:
    """Return `open` for an occurrence that was closed at this moment: the time in microseconds, negated."""
    return -abs(round(moment * 1e6))


def clear(store: Store, session: str) -> None:
    """Delete all of a session's occurrences."""
    store.run("DELETE FROM sightings WHERE tenant = :tenant AND session = :session", session=session)


def drop_earlier_commands(store: Store, session: str) -> None:
    """Remove the earlier commands that a session's occurrences quote.

    All go, since none says which event it is from.
    """
    sql = """UPDATE sightings SET data = :data
             WHERE tenant = :tenant AND session = :session AND event = :event AND signature = :signature"""
    for occurrence in _select(store, "session = :session", session=session):
        if occurrence.despite:
            data, signature = _data(occurrence._replace(despite=())), store.digest(occurrence.signature.exact)
            store.run(sql, data=data, session=session, event=occurrence.event, signature=signature)


def _data(occurrence: FailureOccurrence) -> str:
    return json.dumps([occurrence.signature._asdict(), occurrence.words, occurrence.despite], ensure_ascii=False)
