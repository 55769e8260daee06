"""Builds the parts that all memories drawn from a session's conversation have in common."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from hardwon.model.journal.events import Event
from hardwon.model.kinds import Kind
from hardwon.model.memories.confidence import FIRST
from hardwon.model.memories.details import Details
from hardwon.model.memories.memory import Anchor, Authority, Memory, Source
from hardwon.model.wording import is_masked
from hardwon.model.workspace.languages import language_of
from hardwon.runs.steps import files_touched, steps_of

_MOST_ANCHORS = 12


def drawn_from(
    events: Sequence[Event],
    kind: Kind,
    authority: Authority,
    *,
    title: str,
    text: str,
    details: Details,
    fingerprint: str,
    files: Sequence[str] = (),
) -> Memory:
    """Build a memory that cites these events, and dates from the first.

    `events` must hold every event that it quotes, so that it is erased with them.
    """
    sources = (*(Source("event", event.id) for event in events), Source("session", events[0].session))
    return Memory(
        kind=kind,
        title=title,
        text=text,
        authority=authority,
        details=details,
        fingerprint=fingerprint,
        derived=True,
        confidence=FIRST[authority],
        sources=tuple(dict.fromkeys(sources)),
        anchors=tuple(Anchor("file", path) for path in files[:_MOST_ANCHORS]),
        language=next(filter(None, map(language_of, files)), ""),
        created_at=events[0].time,
    )


def changed_files(events: Iterable[Event]) -> dict[str, Event]:
    """Return the changed files of the repository, each with the first event that changed it.

    One that was then removed is left out.
    """
    changed: dict[str, Event] = {}
    for event in events:
        removed = removed_by(event)
        for path in sorted(filter(is_in_repository, files_touched([event]) - removed)):
            changed.setdefault(path, event)
        for gone in removed:
            changed = {path: first for path, first in changed.items() if not fnmatchcase(f"{path}/", f"{gone}/*")}
    return changed


def removed_by(event: Event) -> set[str]:
    """Return the files and folders that an event removes."""
    by_command = (path for step in steps_of(event) if step.call.name in ("rm", "rmdir") for path in step.writes)
    return {*(change.path for change in event.changes if change.action == "delete"), *by_command}


def is_in_repository(path: str) -> bool:
    """Return whether a path is a literal one inside the worktree, and not under `.git`."""
    return path != "." and not is_masked(path) and not re.search(r"^(?:[/~]|\.\.|\.git/|\w:/)|[$*`]", path)
