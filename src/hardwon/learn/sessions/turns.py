"""Splits a session into turns, and says what each was asked to do."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.learn.sessions.prose import title_of
from hardwon.model.journal.events import Event
from hardwon.model.recall.terms import STOP_WORDS, terms_of
from hardwon.model.wording import shorten, word_set

ASSENT = word_set(
    "yes yeah yep ok okay sure please go ahead continue proceed sounds looks good great fine thanks sorry let lets "
    "try again now fix implement add make change one both option first second plan done following "
    "carry keep going resume approve approved confirm confirmed"
)
_LEAD_IN = r"(?i)\A[^\n:]{0,60}\b(?:the following|this feedback|as follows)\b[^\n:]{0,60}:\s+(?=\S)"


class Work(NamedTuple):
    """One turn of a session, with what was asked and the commit that followed."""

    asked: Event | None  # the prompt or the plan that says what it was for
    events: Sequence[Event]  # the last is the closing message
    commit: tuple[str, Event] | None = None


def turns_in(events: Sequence[Event]) -> Iterator[Work]:
    """Yield each finished turn. One that was interrupted is part of the next."""
    asked, start, has_begun = None, 0, False
    for at, event in enumerate(events):
        if event.type == "plan" or (event.type == "prompt" and not has_begun and (not asked or says_what(event.text))):
            asked = event
        has_begun |= event.type == "edit"
        was_cut_off = any(following.type == "interruption" for following in events[at + 1 : at + 2])
        if event.type == "message" and not event.agent and not was_cut_off:
            yield Work(asked, events[start : at + 1])
            start, has_begun = at + 1, False


def says_what(prompt: str) -> bool:
    """Return whether a prompt says what to do. A mere "go ahead" carries on with what was asked before."""
    return any(term not in ASSENT and term not in STOP_WORDS and len(term) > 1 for term in terms_of(prompt[:500]))


def intent_of(asked: Event) -> str:
    """Return what was asked, in short: a plan's title, or else the opening of the text."""
    title = title_of(asked.text) if asked.type == "plan" else ""
    return shorten(title or re.sub(_LEAD_IN, "", asked.text.strip()), 200)
