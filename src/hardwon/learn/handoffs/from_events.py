"""Reads from events what the next agent needs: what was asked, what was tried, and what was left open."""

import re
from collections.abc import Iterator, Sequence

from hardwon.learn.sessions.prose import passages_in, sentences_in
from hardwon.learn.sessions.summaries import outcome_of
from hardwon.learn.sessions.turns import intent_of, says_what
from hardwon.model.handoffs.handoff import CheckResult, Handoff
from hardwon.model.journal.events import Event
from hardwon.model.wording import shorten
from hardwon.model.workspace.diffs import parse_hunks
from hardwon.runs.steps import steps_of

_STILL_TO_DO = r"(?i)^(?:next\b|remaining\b|still (?:to|needs?)\b|to ?do\b|i still need\b|what(?:'s| is) left\b)"


def handoff_from(
    events: Sequence[Event], edits: Sequence[Event], files: list[str], checks: list[CheckResult]
) -> Handoff:
    """Build the handoff for the work that is still open.

    `edits` are those still uncommitted. Work that came before them, and was finished, is left out.
    """
    failures = [check for check in checks if not check.passed]
    open_ends = sorted([*edits, *(check.event for check in failures)], key=lambda event: event.time)
    sessions = list(dict.fromkeys(event.session for event in reversed(open_ends)))
    asked, own = _open_work(open_ends, [event for event in events if event.session in sessions])
    last = _last_in_conversation(own)
    closing = last.text if last and last.type == "message" else ""
    if last and last.type == "prompt" and says_what(last.text):  # it was never answered
        asked.append(last)
    questions, next_steps = _questions_and_next_steps(closing)
    return Handoff(
        sessions=sessions,
        last=own[-1],
        asked=list(dict.fromkeys(map(intent_of, asked))),
        uncommitted=files,
        checks=[check for check in checks if check.event.time >= own[0].time],
        tried=list(dict.fromkeys(_tried(own, {check.command for check in failures}))),
        last_words=_last_words(closing, next_steps),
        questions=questions,
        next_steps=next_steps,
    )


def _open_work(open_ends: Sequence[Event], events: Sequence[Event]) -> tuple[list[Event], list[Event]]:
    """Return the requests that led to the open ends, and the events since that work began."""
    asked = list({request.id: request for event in open_ends if (request := _asked_before(event, events))}.values())
    return asked, [event for event in events if event.time >= (asked or open_ends)[0].time]


def _asked_before(event: Event, events: Sequence[Event]) -> Event | None:
    earlier = [other for other in events if other.session == event.session and other.time <= event.time]
    asked = [other for other in earlier if other.type in ("prompt", "plan") and not other.agent]
    return next((request for request in reversed(asked) if says_what(request.text)), None)


def _last_in_conversation(events: Sequence[Event]) -> Event | None:
    """Return the last prompt, message, edit or command that is not a subagent's."""
    spoken = [event for event in events if event.type in ("prompt", "message", "edit", "command") and not event.agent]
    return spoken[-1] if spoken else None


def _questions_and_next_steps(closing: str) -> tuple[list[str], list[str]]:
    """Return the sentences of a closing message that ask something, and those that say what is still to do."""
    sentences = [
        (sentence, any(re.search(_STILL_TO_DO, text) for text in (*passage.headings[-1:], sentence)))
        for passage in passages_in(closing[-6000:])
        for sentence in sentences_in(passage.text)
    ]
    questions = [sentence for sentence, _ in sentences if sentence.endswith("?")]
    next_steps = [sentence for sentence, is_to_do in sentences if is_to_do and not sentence.endswith((":", "?"))]
    return questions, next_steps


def _last_words(closing: str, next_steps: Sequence[str]) -> str:
    return " ".join(sentence for sentence in sentences_in(outcome_of(closing)) if sentence not in next_steps)


def _tried(events: Sequence[Event], failing: set[str]) -> Iterator[str]:
    """Yield what was done before each run of a check that still fails, and what the person refused."""
    since_the_last_run: list[str] = []
    for event in events:
        steps = steps_of(event)
        if event.type == "rejection":
            reason = f": {shorten(event.text, 100)}" if event.text else ""
            yield f"{shorten(event.command or ' '.join((event.tool, *event.paths)), 80)}, refused by the user{reason}"
        for change in event.changes if event.type == "edit" else ():
            line = next((added for hunk in parse_hunks(change.diff) for added in hunk.added if added.strip()), "")
            since_the_last_run.append(f"`{shorten(line, 70)}` in {change.path}" if line else f"editing {change.path}")
        since_the_last_run += [f"`{shorten(step.command, 70)}`" for step in steps if step.job in ("setup", "edit")]
        if event.reading and any(step.command in failing for step in steps):
            if event.reading.verdict == "failed" and since_the_last_run:
                yield f"{', '.join(since_the_last_run[-2:])}, and the check failed"
            since_the_last_run = []
