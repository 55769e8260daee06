"""Reads from events what an agent needs to go on: what was asked, what was done, and what was left open."""

import re
from collections.abc import Sequence

from hardwon.learn.handoffs.attempts import attempts_in, commits_in, steps_taken
from hardwon.learn.handoffs.open_ends import cut_off_turn, todo_calls, todos_after
from hardwon.learn.handoffs.requests import requests_in, start_of_background, start_of_work
from hardwon.learn.sessions.prose import passages_in, sentences_in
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
    start = start_of_background(start, events)
    sessions = list(dict.fromkeys(event.session for event in (*reversed(open_ends), start)))
    return state_of([event for event in events if event.session in sessions], start.time, files, checks)._replace(
        sessions=sessions
    )


def state_of(events: Sequence[Event], since: float, files: list[str], checks: list[CheckResult]) -> Handoff:
    """Return where the work stands that these events did from a time on."""
    work = [event for event in events if event.time >= since]
    calls, turn = todo_calls(events), cut_off_turn(work)
    calls = [call for call in calls if call.session == calls[-1].session and calls[-1].time >= since]
    closings = [event for event in work if event.type == "message" and not event.agent]
    is_answered = any(event.type == "prompt" for event in turn)  # its words are then shown before that prompt
    closing = closings[-1].text[-_LONGEST_MESSAGE:] if closings and not is_answered else ""
    questions, next_steps = _questions_and_next_steps(closing)
    requests = requests_in(events, since)
    last = next((request for request in reversed(requests) if request.event.type != "tool"), None)
    return Handoff(
        sessions=[work[-1].session],
        last=work[-1],
        requests=[each._replace(answers=_without_orders(each.answers if each is last else "")) for each in requests],
        todos=todos_after(calls),
        is_list_old=bool(calls) and sum(event.time > calls[-1].time for event in closings) > 1,
        uncommitted=files,
        commits=list(dict.fromkeys(commits_in(work))),
        checks=[check for check in checks if check.event.time >= since],
        tried=list(dict.fromkeys(attempts_in(work, [check for check in checks if not check.passed]))),
        last_steps=(steps_taken(turn) or ["none yet"]) if turn else [],
        last_words=_without_orders(closing),
        questions=questions,
        next_steps=next_steps,
    )


def _questions_and_next_steps(closing: str) -> tuple[list[str], list[str]]:
    """Return the sentences of a closing message that ask something, and those that say what is still to do."""
    sentences = [
        (sentence, any(re.search(_STILL_TO_DO, text) for text in (*passage.headings[-1:], sentence)))
        for passage in passages_in(closing)
        for sentence in sentences_in(passage.text)
    ]
    questions = [sentence for sentence, _ in sentences if sentence.endswith("?")]
    next_steps = [sentence for sentence, is_to_do in sentences if is_to_do and not sentence.endswith((":", "?"))]
    return questions, next_steps


def _without_orders(message: str) -> str:
    """Return an agent's message without the sentences that give orders, which would be read as someone else's."""
    lines = (sentences_in(line[:2000]) for line in message[-_LONGEST_MESSAGE:].splitlines())
    return "\n".join(" ".join(part for part in line if not is_standing_order(part)) for line in lines).strip()
