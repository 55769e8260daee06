"""Keeps what an agent worked out: from closing messages, plans, subagents' reports and compactions' summaries."""

import posixpath
from collections.abc import Collection, Iterator, Sequence

from hardwon.learn.relevance import is_code
from hardwon.learn.sessions.explanations import Quotation, answer_in, causes_and_warnings, speaks_of_trouble
from hardwon.learn.sessions.sources import changed_files, drawn_from, is_in_repository
from hardwon.learn.sessions.turns import Work, intent_of, turns_in
from hardwon.model.ids import fingerprint
from hardwon.model.journal.events import COMPACTOR, Event
from hardwon.model.memories.memory import Memory
from hardwon.model.wording import shorten
from hardwon.model.workspace.mentions import paths_named_in
from hardwon.runs.commands.programs import CHECKS
from hardwon.runs.steps import steps_in, steps_of

_MOST_FROM_A_TEXT, _MOST_FILES = 3, 6
_RETOLD_PROMPTS = "All user messages"  # from this heading on, a compaction's summary is the person's words and plans


def findings_in(events: Sequence[Event]) -> Iterator[Memory]:
    """Yield the findings of each finished turn, whether or not it changed anything."""
    seen: dict[str, None] = {}  # the files that the session has opened, by which a bare name is placed
    for work in turns_in(events):
        seen.update(dict.fromkeys(path for event in work.events for path in opened_by(event)))
        changed = changed_files(work.events)
        for event in work.events:
            if event.type in ("message", "plan"):
                about, quotations = _subject_of(event, work), _quotations(event, work, changed)
                yield from filter(None, (_finding(each, event, about, changed, seen) for each in quotations))


def reasons_for(work: Work) -> dict[str, Event]:
    """Return the cause and the warning that came with a turn's change, each with the message or plan that gave it."""
    texts = [work.events[-1], *(event for event in (work.asked, *work.events) if event and event.type == "plan")]
    changed = changed_files(work.events)
    first: dict[str, tuple[str, Event]] = {}
    for event in texts:
        for role, text in _quotations(event, work, changed):
            first.setdefault(role, (text, event))
    return dict(first[role] for role in ("cause", "warning") if role in first)


def _quotations(event: Event, work: Work, changed: Collection[str]) -> list[Quotation]:
    after_trouble = not event.agent and bool(work.asked and speaks_of_trouble(work.asked.text))
    # A "do not" that comes with no change to the code is advice for the work in hand.
    if event.type == "plan" or event.agent or not any(map(is_code, changed)):
        text = event.text.partition(_RETOLD_PROMPTS)[0]
        found = [each for each in causes_and_warnings(text, after_trouble=False) if each.role == "cause"]
    else:
        found = causes_and_warnings(event.text, after_trouble=after_trouble)
    if not found and event.type == "message" and _has_only_looked(event.agent, work):
        return list(filter(None, [answer_in(event.text, after_trouble=after_trouble)]))
    return found[:_MOST_FROM_A_TEXT]


def _has_only_looked(agent: str, work: Work) -> bool:
    """Return whether an agent looked or ran checks, and did nothing that its message could be an account of.

    A subagent's calls are not in its parent's transcript, so one with none is taken to have looked.
    """
    own = [event for event in work.events if event.agent == agent]
    if agent == COMPACTOR or any(event.type == "edit" for event in own):
        return False
    has_looked = agent or any(event.type in ("read", "command") for event in own)
    return bool(has_looked) and all(step.call.only_looks or step.job in CHECKS for step in steps_in(own))


def opened_by(event: Event) -> list[str]:
    """Return the repository's files that an event reads or edits."""
    paths = (*event.paths, *(step.path_of(path) for step in steps_of(event) for path in step.call.reads))
    return [path for path in paths if is_in_repository(path) and "." in posixpath.basename(path)]


def _subject_of(event: Event, work: Work) -> Event | None:
    """Return the event that says what a text is about: for a report, the delegation that it ends, if that shows."""
    if event.agent == COMPACTOR:
        return None
    ended = (each for each in work.events if each.type == "delegation" and abs(event.time - each.time) < 2)
    return min(ended, key=lambda each: abs(event.time - each.time), default=work.asked) if event.agent else work.asked


def _finding(
    quotation: Quotation, event: Event, about: Event | None, changed: dict[str, Event], seen: Collection[str]
) -> Memory | None:
    files = _placed(quotation.text, event, seen)
    if not event.agent:
        files = files or list(filter(is_code, changed))
    if event.agent != COMPACTOR and (not files or quotation.role == "explanation"):
        files = list(dict.fromkeys((*files, *_placed(event.text, event, seen))))
    is_a_diagnosis = quotation.role == "cause" or bool(about and not event.agent and speaks_of_trouble(about.text))
    if not (files := files[:_MOST_FILES]) and not is_a_diagnosis:
        return None
    return drawn_from(
        [event, *filter(None, (about, *map(changed.get, files)))],
        "finding",
        "agent",
        title=shorten(intent_of(about) if about else quotation.text, 100),
        text=quotation.text,
        details={"finding": quotation.role},
        fingerprint=fingerprint("finding", quotation.text),
        files=files,
    )


def _placed(text: str, event: Event, seen: Collection[str]) -> list[str]:
    """Return the repository's files that a text names: by their whole path, or as one that the session has opened."""
    top, found = event.worktree.replace("\\", "/") + "/", []
    for named in paths_named_in(text[:20_000]):
        alike = [path for path in seen if f"/{path}".endswith(f"/{named}")]
        path = alike[-1] if alike else named.removeprefix(top)
        if (alike or "/" in path or path != named) and is_in_repository(path):
            found.append(posixpath.normpath(path))
    return list(dict.fromkeys(found))
