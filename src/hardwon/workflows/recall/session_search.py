"""Finds past events, and the sessions that they are in, by an error, a command or a prompt."""

from collections.abc import Container, Iterator
from itertools import islice
from typing import NamedTuple

from hardwon.model import paging
from hardwon.model.journal.events import Event
from hardwon.model.journal.run_results import Signature
from hardwon.model.paging import Page
from hardwon.privacy.text import readable
from hardwon.store.journal import event_search, sessions, timeline
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.recall import timelines
from hardwon.workflows.recall.printed_errors import likeness_to
from hardwon.workflows.recall.timelines import SESSIONS_ON_A_PAGE, SessionOutline

_MOST_WORDS, _LEAD_IN = 20, 40


class SessionMatch(NamedTuple):
    """A session, with the event by which it was found."""

    outline: SessionOutline
    event: str = ""
    words: str = ""  # of that event: an error, a command, or a part of a prompt


class ErrorSessions(NamedTuple):
    """A page of the sessions that met one error."""

    page: Page[SessionMatch]
    error: Signature | None  # None if no session that the user may open has met it
    total: int


def events_holding(ctx: AppContext, query: str, *, failed: bool, risky: bool, limit: int) -> list[Event]:
    """Return the latest commands and prompts that hold every word, oldest first. A command holds its errors."""
    words = query.split()[:_MOST_WORDS]
    if risky or not words:
        return timeline.search(ctx.store, ctx.repository, words, failed=failed, risky=risky, limit=limit)
    found = (event._replace(output="") for event, _ in _matches(ctx, query, ""))
    return list(islice((each for each in found if not failed or _has_failed(each)), limit))[::-1]


def sessions_holding(
    ctx: AppContext, query: str, number: int, *, everyone_s: bool, size: int = SESSIONS_ON_A_PAGE
) -> Page[SessionMatch]:
    """Return one page of the sessions with an event that `events_holding` would find, the latest match first."""
    found: dict[str, tuple[str, str]] = {}
    for event, words in _matches(ctx, query, timelines.owner_shown(ctx, everyone_s), skip=found):
        found[event.session] = event.id, words
        if len(found) > number * size:
            break
    return _page(ctx, found, number, size)


def sessions_that_met(ctx: AppContext, signature: str, number: int, *, everyone_s: bool) -> ErrorSessions:
    """Return the sessions that met an exact or a broad signature, the latest first, each where it first did."""
    met = event_search.errors_met(
        ctx.store, ctx.repository, timelines.owner_shown(ctx, everyone_s), readable(signature)
    )
    found = {place.session: (place.event, error.headline) for place, error in met}
    return ErrorSessions(_page(ctx, found, number, SESSIONS_ON_A_PAGE), met[0][1] if met else None, len(found))


def _page(ctx: AppContext, found: dict[str, tuple[str, str]], number: int, size: int) -> Page[SessionMatch]:
    names = paging.cut_from(list(found), number, size)
    kept = filter(None, (sessions.get(ctx.store, name) for name in names.items))
    return Page([SessionMatch(timelines.outline(ctx, each), *found[each.id]) for each in kept], number, names.has_more)


def _matches(ctx: AppContext, query: str, owner: str, skip: Container[str] = ()) -> Iterator[tuple[Event, str]]:
    """Yield each matching event outside the sessions in `skip`, the latest first, with the words that matched."""
    store, query = ctx.store, readable(query)
    words, likeness = query.casefold().split()[:_MOST_WORDS], likeness_to(ctx, query)
    # A line that a tool printed has more in it than the error that was read from it.
    met = event_search.errors_met(store, ctx.repository, owner)
    printed = {place: error.headline for place, error in met if likeness(error)}
    places = dict.fromkeys([*event_search.may_hold(store, ctx.repository, owner, words), *printed])
    for place in sorted(places, key=lambda place: -place.time):
        event = None if place.session in skip else timeline.get(store, place.event)
        if event and (matched := printed.get(place) or _part_holding(event, words)):
            yield event, matched


def _part_holding(event: Event, words: list[str]) -> str:
    """Return the part of an event that has most of the words, or nothing if the event lacks any of them."""
    parts = [*(error.headline for error in event.signatures), event.command, event.text]
    whole = "\n".join([*parts, *(f"{error.code} {error.file}" for error in event.signatures)]).casefold()
    if not all(word in whole for word in words):
        return ""
    best = max(filter(None, parts), key=lambda part: sum(word in part.casefold() for word in words), default="")
    start = best.rfind(" ", 0, max(best.casefold().find(words[0]) - _LEAD_IN, 0)) + 1
    return f"…{best[start:]}" if start else best


def _has_failed(event: Event) -> bool:
    return bool(event.reading and event.reading.verdict == "failed")
