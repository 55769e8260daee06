"""Finds corrections: how a person said things should be done, when they rejected a tool call or stopped the agent."""

import re
from collections.abc import Iterator, Sequence

from hardwon.learn.sessions.sources import drawn_from, is_in_repository
from hardwon.model.ids import fingerprint
from hardwon.model.journal.events import Event
from hardwon.model.memories.memory import Memory, Scope, title_from
from hardwon.model.wording import shorten

_LONGEST = 600  # anything longer is a new task, or something pasted
_OPENING = r"(?:^|[.!?:;,] +|\n|\b(?:but|and|just|please|wait) )"
# A permission, a matter of timing, or a request to talk: none outlasts the moment.
_OF_THE_MOMENT = (
    r"\b(?:this (?:one )?time|(?:just|this) once|for now|for today|right now|not now|yet|later|go ahead|carry on"
    r"|you (?:can|may)|feel free|it's (?:ok|okay|fine) to|i(?:'ll| will)|let me|i guess|never ?mind|hold on|my bad"
    r"|by (?:mistake|accident))\b|\bfirst\W*$|^the user "
    rf"|{_OPENING}(?:let's |can you |could you )?"
    r"(?:continue|proceed|retry|try again|discuss|explain|show me|tell me|summari[sz]e|write down)\b"
)
# Sets one way against another.
_OBJECTS = (
    r"\b(?:instead|rather than|i'd (?:\w+ )?(?:rather|prefer)|prefer|not as|why not|not just|shouldn't|should not"
    r"|must not|can't (?:we|you)|(?:can|could) (?:we|you) (?:please )?(?:not|use)|we don't (?:want|use)"
    r"|not (?:expected|supposed|meant|allowed))\b"
    rf"|{_OPENING}(?:don't|do not|never|always|avoid|use|we use|stop \w+ing)\b(?! (?:know|worry|think|understand))"
    r"|^no\b(?! (?:problem|worries|idea|wait))\W+\w+ \w+"
)
_FILLER = (
    r"\W*(?:(?:no|nope|ok|okay|yes|wait|stop|cancel|skip|sorry|thanks|please|it|this|that|not|do|don't|hmm+)\b\W*)*"
)


def corrections_in(events: Sequence[Event]) -> Iterator[Memory]:
    """Yield a memory for each correction in a session, scoped to the person who gave it."""
    return (_correction(objection, acted) for objection, acted in _corrected(events))


def stops_in(events: Sequence[Event]) -> list[tuple[Event, Event]]:
    """Return each objection that a person made, with the step that it was against.

    A bare rejection counts, unless it was of the moment.
    """
    found = list(_corrected(events))
    for at, event in enumerate(events):
        if event.type == "rejection" and not event.text:
            reply = next((later.text for later in events[at:] if later.type == "prompt"), "")
            if not re.search(_OF_THE_MOMENT, _plain(reply)):
                found.append((event, event))
    return sorted(found, key=lambda pair: pair[0].time)


def objects(prompt: str) -> bool:
    """Return whether a short prompt sets one way against another, whether or not that is meant to last."""
    return len(prompt) <= _LONGEST and bool(re.search(_OBJECTS, _plain(prompt)))


def _plain(text: str) -> str:
    return text.strip().lower().replace("’", "'")


def _corrected(events: Sequence[Event]) -> Iterator[tuple[Event, Event]]:
    acted: Event | None = None  # the last thing that the agent did, or tried to, since the person last spoke
    was_stopped = False
    for event in events:
        if event.type == "rejection" and _corrects(event.text, is_a_reason=True):
            yield event, event
        elif event.type == "prompt" and was_stopped and acted and _corrects(event.text, is_a_reason=False):
            yield event, acted
        if event.type in ("command", "edit", "rejection"):
            acted = event
        elif event.type in ("prompt", "plan"):
            acted = None
        if event.type != "message":
            was_stopped = event.type == "interruption" or (event.type == "rejection" and not event.text)


def _corrects(text: str, *, is_a_reason: bool) -> bool:
    """Return whether the text is a lasting correction.

    A reason for a rejection is about what was rejected. A prompt may be about anything, so it must object.
    """
    plain = _plain(text)
    if len(plain) > _LONGEST or re.fullmatch(_FILLER, plain) or re.search(_OF_THE_MOMENT, plain):
        return False
    return bool(re.search(_OBJECTS, plain)) or (is_a_reason and not re.search(r"[?\uff1f](?!\w)", plain))


def _correction(objection: Event, acted: Event) -> Memory:
    files, text = list(filter(is_in_repository, acted.paths)), objection.text.strip()
    command = shorten(acted.command.partition("\n")[0], 120)
    about = next(iter(files), "") or command or ("a plan" if "plan" in acted.tool.lower() else acted.tool)
    return drawn_from(
        [objection, acted],
        "correction",
        "chat",
        title=title_from(text),
        text=text,
        details={"about": about},
        # A forked session repeats its parent's words, at the same times.
        fingerprint=fingerprint("correction", text, str(int(objection.time))),
        files=files,
    )._replace(scope=Scope("user"))
