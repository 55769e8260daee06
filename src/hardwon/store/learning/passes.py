"""Records how far each session has been learned from, so that a pass can leave its earlier turns alone.

The marks are in `index_marks`, and hold only ids and times. A session without one is gone over whole.
"""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from hardwon.model.journal.run_results import ALGORITHM_VERSION
from hardwon.store import knowledge
from hardwon.store.connection import Store
from hardwon.store.journal import sessions
from hardwon.store.journal.sessions import SessionRecord

_PARTLY = -1  # as a session's `learned`: its mark says from when on it is not
_LEARNING, _REFLECTION = "learning", "reflection"


class ReflectionMark(NamedTuple):
    """What the next pass over a session needs of the last one."""

    sequence: int  # of the last event to have been recorded
    committed_at: float  # the last commit in a finished turn, or 0
    bearing: Sequence[str]  # the events that bear on turns after their own


def learn_again_from(store: Store, name: str, moment: float) -> None:
    """Note that a session has gained an event of this time, which has not been learned from."""
    session = sessions.get(store, name)
    if session and moment < (math.inf if session.learned == ALGORITHM_VERSION else unlearned_since(store, session)):
        _set_mark(store, session, _LEARNING, moment)
        sessions.save(store, session._replace(learned=_PARTLY))


def unlearned_since(store: Store, session: SessionRecord) -> float:
    """Return the time from which an unlearned session is to be learned again, which is 0 for all of it."""
    return (_mark(store, session, _LEARNING) or 0.0) if session.learned == _PARTLY else 0.0


def last_reflection(store: Store, session: SessionRecord) -> ReflectionMark | None:
    """Return the mark of the last pass over a session, or None if the next must go over all of it."""
    sql = "SELECT reflected FROM sessions WHERE tenant = :tenant AND id = :id"
    fields = _mark(store, session, _REFLECTION) if store.value(sql, id=session.id) and not session.thinned else None
    return ReflectionMark(*fields) if fields else None


def note_reflection(store: Store, session: SessionRecord, mark: ReflectionMark) -> None:
    _set_mark(store, session, _REFLECTION, mark)


def drop(store: Store, session: str) -> None:
    """Delete a session's marks, as when it has lost an event."""
    store.run(
        """DELETE FROM index_marks WHERE tenant = :tenant AND digest IN (:learning, :reflection)
           AND repository = (SELECT repository FROM sessions WHERE tenant = :tenant AND id = :session)""",
        session=session,
        learning=store.digest(_LEARNING, session),
        reflection=store.digest(_REFLECTION, session),
    )


def _mark(store: Store, session: SessionRecord, subject: str) -> Any:
    return json.loads(knowledge.mark(store, session.repository, subject, session.id) or "{}").get(
        str(ALGORITHM_VERSION)
    )


def _set_mark(store: Store, session: SessionRecord, subject: str, value: object) -> None:
    knowledge.set_mark(store, session.repository, subject, session.id, state=json.dumps({ALGORITHM_VERSION: value}))
