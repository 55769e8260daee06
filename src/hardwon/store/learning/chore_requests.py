"""Stores what was asked in each session and what was done for it, so that chores are found without reading it again.

The rows are in the `trials` table, under the outcome "asked", and so go with their events. A prompt has one row, with
its terms as the `form`, and one more for each action, which is the `program`.
"""

import json
from collections.abc import Collection, Iterable
from typing import Any

from hardwon.model.learning.chores import ChoreRequest
from hardwon.store import knowledge
from hardwon.store.connection import Store

_MARK = "procedures"


def replace(store: Store, session: str, requests: Iterable[ChoreRequest], since: float) -> None:
    """Replace a session's requests from a time on."""
    sql = "DELETE FROM trials WHERE tenant = :tenant AND session = :id AND outcome = 'asked' AND time >= :since"
    store.run(sql, id=session, since=since)
    for request in requests:
        row: dict[str, Any] = {
            "session": session,
            "time": request.time,
            "outcome": "asked",
            "instead_event": request.prompt,
        }
        row |= {"job": "", "directory": "", "instead": ""}
        store.insert(
            "trials", **row, command=request.prompt, event=request.prompt, program="", form=" ".join(request.terms)
        )
        for action, event in request.actions.items():
            store.insert("trials", **row, command=f"{request.prompt} {action}", event=event, program=action, form="")


def of_sessions(store: Store, sessions: Collection[str], since: float = 0.0) -> list[ChoreRequest]:
    """Return the requests of these sessions, oldest first."""
    sql = """SELECT instead_event, session, time, form, program, event FROM trials
             WHERE tenant = :tenant AND session IN (SELECT value FROM json_each(:sessions)) AND outcome = 'asked'
               AND time >= :since ORDER BY time, program"""
    found: dict[str, ChoreRequest] = {}
    for prompt, session, time, terms, action, event in store.rows(
        sql, sessions=json.dumps(list(sessions)), since=since
    ):
        request = found.setdefault(prompt, ChoreRequest(prompt, session, time, tuple(terms.split()), {}))
        request.actions.update({action: event} if action else {})
    return list(found.values())


def has_news(store: Store, repository: str) -> bool:
    """Return whether the repository's procedures are to be drawn again."""
    return bool(knowledge.mark(store, repository, _MARK))


def set_news(store: Store, repository: str, *, has_news: bool) -> None:
    """Note that the repository's procedures are to be drawn again, or that they have been."""
    knowledge.set_mark(store, repository, _MARK, state="due" if has_news else "")
