"""Finds the request that a session carries on with, when it was only told to continue."""

from collections.abc import Sequence

from hardwon.learn.handoffs.requests import start_of_work
from hardwon.learn.sessions.turns import says_what, turns_in
from hardwon.model.clock import DAY
from hardwon.model.journal.events import Event
from hardwon.runs.steps import files_touched
from hardwon.store.connection import Store
from hardwon.store.journal import sessions, timeline

_WITHIN, _MOST_SESSIONS, _MOST_EVENTS = 14 * DAY, 3, 300


def request_carried_on(store: Store, repository: str, events: Sequence[Event]) -> Event | None:
    """Return an earlier session's request, if this one was told nothing more and went on with the same files."""
    first = next(turns_in(events), None)
    if not (first and first.asked) or says_what(first.asked.text) or not (files := files_touched(first.events)):
        return None
    return request_before(store, repository, first.asked, files)


def request_before(store: Store, repository: str, told: Event, files: set[str]) -> Event | None:
    """Return the request behind the latest edit that an earlier session made here: to one of the files, if any."""
    others = sessions.alongside(store, repository, told, told.time - _WITHIN)
    for other in sorted(others, key=lambda session: -session.active_at)[:_MOST_SESSIONS]:
        earlier = [event for event in timeline.work_of(store, other.id, _MOST_EVENTS, 0) if event.time < told.time]
        if edits := [event for event in earlier if (own := files_touched([event])) and (own & files or not files)]:
            request = start_of_work(edits[-1], earlier)
            if request.type in ("prompt", "plan"):
                return request
    return None
