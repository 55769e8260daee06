"""Picks out what the person asked for and corrected in some work, in their own words."""

from collections.abc import Sequence

from hardwon.learn.handoffs.attempts import has_committed
from hardwon.learn.handoffs.open_ends import arguments_of
from hardwon.learn.sessions.corrections import objects
from hardwon.learn.sessions.turns import says_what
from hardwon.model.handoffs.handoff import Request
from hardwon.model.journal.events import QUESTION_TOOL, Event

_NAMES_A_TASK = 25  # bytes; in any language, "continue" is shorter
_MOST_LOOKED_BACK, _MOST_BEHIND = 3, 6


def start_of_work(first_step: Event, events: Sequence[Event]) -> Event:
    """Return the request that a step serves, or the step itself if there is none.

    That is the last one before it that names a task. A session that only carries on has its predecessor's.
    """
    earlier = [event for event in events if event.time <= first_step.time and _is_a_request(event)]
    own = [event for event in earlier if event.session == first_step.session and says_what(event.text)]
    if not own:
        own = [event for event in earlier if says_what(event.text)] if _has_spoken(first_step, earlier) else []
    latest = own[::-1][:_MOST_LOOKED_BACK]
    return next((event for event in latest if len(event.text.encode()) >= _NAMES_A_TASK), [*latest, first_step][0])


def start_of_background(request: Event, events: Sequence[Event]) -> Event:
    """Return the first request since the last commit before this one: a follow-up leans on what led up to it."""
    earlier = [event for event in events if event.session == request.session and event.time < request.time]
    since = max((event.time for event in earlier if has_committed(event)), default=0)
    return [*[event for event in earlier if event.time > since and _is_a_request(event)][-_MOST_BEHIND:], request][0]


def requests_in(events: Sequence[Event], since: float = 0) -> list[Request]:
    """Return the requests and corrections from a time on. A mere "go ahead" counts only for what it agreed to."""
    found: dict[str, Request] = {}
    before: Event | None = None
    for event in (event for event in events if not event.agent):
        if event.time >= since and event.text and (_is_a_request(event) or event.type == "rejection"):
            request = _request(event, before)
            if event.type == "plan":  # it takes the place of the prompt that carried it
                found = {text: each for text, each in found.items() if event.text.strip() not in text}
            is_a_plan_again = any(each.event.type == "plan" and text in event.text for text, each in found.items())
            if (request.answers or says_what(event.text)) and not is_a_plan_again:
                found[event.text.strip()] = request
        elif event.time >= since and event.tool == QUESTION_TOOL and (answers := arguments_of(event).get("answers")):
            found[event.id] = Request(event, _choices(answers))
        if event.type not in ("read", "tool", "guard", "session_start", "session_end", "compaction"):
            before = event
    return sorted(found.values(), key=lambda request: request.event.time)


def _request(event: Event, before: Event | None) -> Request:
    if before is None or before.session != event.session:
        return Request(event, event.text, event.type == "rejection")
    was_stopped = before.type == "interruption" or (before.type == "rejection" and not before.text)
    is_an_answer = before.type == "message" and event.type == "prompt"
    is_a_correction = event.type == "rejection" or (event.type == "prompt" and (was_stopped or objects(event.text)))
    return Request(event, event.text, is_a_correction, before.text if is_an_answer else "")


def _choices(answers: object) -> str:
    pairs = answers.items() if isinstance(answers, dict) else ()
    return " ".join(f'"{answer}", when asked: {question}' for question, answer in pairs)


def _is_a_request(event: Event) -> bool:
    return event.type in ("prompt", "plan") and not event.agent


def _has_spoken(step: Event, requests: Sequence[Event]) -> bool:
    return any(request.session == step.session for request in requests)
