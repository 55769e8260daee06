"""Reads from events what an agent needs to go on: what was asked, what was done, and what was left open."""

import re
from collections.abc import Sequence

from hardwon.learn.handoffs.attempts import attempts_in, commits_in, steps_taken
from hardwon.learn.handoffs.open_ends import cut_off_turn, todo_calls, todos_after
from hardwon.learn.handoffs.requests import requests_in, start_of_work
from hardwon.learn.sessions.prose import is_chatter, passages_in, sentences_in
from hardwon.model.handoffs.handoff import CheckResult, Handoff
from hardwon.model.journal.events import Event
from hardwon.privacy.screening import is_standing_order

_STILL_TO_DO = r"(?i)^(?:next\b|remaining\b|still (?:to|needs?)\b|to ?do\b|i still need\b|what(?:'s| is) left\b)"
_LONGEST_MESSAGE = 6000


def handoff_from(
    events: Sequence[Event], open_ends: Sequence[Event], files: list[str], checks: list[CheckResult]
) -> Handoff:
    """Build the handoff for the work that led to the open ends. What came before it was finished, and is left out."""
    open_ends = sorted(open_ends, key=lambda event: event.time)
    start = start_of_work(open_ends[0], events)
    sessions = list(dict.fromkeys(event.session for event in (*reversed(open_ends), start)))
    return state_of([event for event in events if event.session in sessions], start.time, files, checks)._replace(
        sessions=sessions
    )


def state_of(events: Sequence[Event], since: float, files: list[str], checks: list[CheckResult]) -> Handoff:
    """Return where the work stands that these events did from a time on."""
    work = [event for event in events if event.time >= since]
    calls, turn = todo_calls(events), cut_off_turn(work)
    calls = [call for call in calls if call.session == calls[-1].session and calls[-1].time >= since]
    closing = next((event.text for event in reversed(work) if event.type == "message" and not event.agent), "")
    told, questions, next_steps = _parts_of("" if turn else closing)
    requests = requests_in(events, since)
    last = next((request for request in reversed(requests) if request.event.type != "tool"), None)
    return Handoff(
        sessions=[work[-1].session],
        last=work[-1],
        requests=[each._replace(answers=_without_orders(each.answers if each is last else "")) for each in requests],
        todos=todos_after(calls),
        uncommitted=files,
        commits=list(dict.fromkeys(commits_in(work))),
        checks=[check for check in checks if check.event.time >= since],
        tried=list(dict.fromkeys(attempts_in(work, [check for check in checks if not check.passed]))),
        last_steps=(steps_taken(turn) or ["none yet"]) if turn else [],
        last_words=" ".join(told),
        questions=questions,
        next_steps=next_steps,
    )


def _parts_of(closing: str) -> tuple[list[str], list[str], list[str]]:
    """Return the sentences of a closing message that tell, those that ask, and those that say what is still to do."""
    told, questions, next_steps = [], [], []
    for sentence, heading in _sentences(closing):
        if sentence.endswith("?"):
            questions.append(sentence)
        elif any(re.search(_STILL_TO_DO, text) for text in (heading, sentence)):
            next_steps += [] if sentence.endswith(":") else [sentence]
        elif not (is_chatter(sentence) or is_standing_order(sentence)):
            told.append(_with_a_stop(sentence))
    return told, questions, next_steps


def _without_orders(message: str) -> str:
    """Return an agent's message on one line. An order in it would be read as if someone had given it."""
    return " ".join(_with_a_stop(sentence) for sentence, _ in _sentences(message) if not is_standing_order(sentence))


def _sentences(message: str) -> list[tuple[str, str]]:
    """Return the sentences of a message, each with the heading that it stands under."""
    passages = passages_in(message[-_LONGEST_MESSAGE:])
    return [(sentence, "".join(part.headings[-1:])) for part in passages for sentence in sentences_in(part.text)]


def _with_a_stop(sentence: str) -> str:
    return sentence if sentence.endswith((".", "!", "?", ":", "…", "。")) else f"{sentence}."
