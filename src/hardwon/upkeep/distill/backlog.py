"""Finds the conversations that the model has not read, and packs them into batches."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hardwon.home.folders import Home
from hardwon.hosts import HOSTS
from hardwon.learn.distill.question import SpokenLine, lines_of, size_of
from hardwon.model.errors import BadConfig
from hardwon.model.journal.events import ENTIRE_HOST
from hardwon.model.settings import Settings
from hardwon.store import knowledge
from hardwon.store.connection import Store
from hardwon.store.journal import sessions, timeline
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import model_use
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.core.repository import settings_of

_BAD_ANSWERS = "bad answers"
_MOST_BAD_ANSWERS = 2  # then a session is set aside, so that what a model refuses to read is not paid for every day


class Batch(NamedTuple):
    """Redacted lines from one person's sessions in one repository, for one request."""

    repository: str
    owner: str
    settings: Settings
    lines: list[SpokenLine]
    is_full: bool = False

    @property
    def read_until(self) -> dict[str, float]:
        """The time of each session's last line."""
        return {line.event.session: line.event.time for line in self.lines}


def next_batch(home: Home, store: Store, size: int, skipped: Collection[str], *, retries: bool) -> Batch | None:
    """Return about `size` bytes of the newest unread sessions. With `retries`, those that were set aside count too."""
    batch = None
    for session, settings, lines in unread(home, store, skipped):
        bad_answers = _bad_answers(store, session.repository, session.id)
        if bad_answers >= _MOST_BAD_ANSWERS and not retries:
            continue
        if batch and (bad_answers or (batch.repository, batch.owner) != (session.repository, session.owner)):
            continue
        batch = batch or Batch(session.repository, session.owner, settings, [])
        taken = _first_of(lines, size - size_of(batch.lines), at_least_one=not batch.lines)
        batch.lines.extend(taken)
        if bad_answers or len(taken) < len(lines):  # a suspect goes alone, so that it holds no other session up
            return batch._replace(is_full=True)
    return batch


def unread(
    home: Home, store: Store, skipped: Collection[str] = ()
) -> Iterator[tuple[SessionRecord, Settings, list[SpokenLine]]]:
    """Yield each session with unread lines, the latest first. One that has none is noted as read."""
    for name, read_until in model_use.with_unshown_events(store):
        if name in skipped or (session := sessions.get(store, name)) is None:
            continue
        try:
            settings = settings_of(home, store, session.repository)
        except BadConfig:
            continue  # its rules for redaction are not known
        if not settings.enabled:
            continue
        if lines := _lines_since(store, session, read_until, settings):
            yield session, settings, lines
        else:
            model_use.set_shown(store, name, session.active_at)


def note_answer(store: Store, batch: Batch, *, is_readable: bool) -> None:
    """Mark the batch as read, or count a bad answer against each of its sessions. Call inside a transaction."""
    for session, moment in batch.read_until.items():
        before = _bad_answers(store, batch.repository, session)
        if before or not is_readable:
            count = 0 if is_readable else before + 1
            knowledge.set_mark(store, batch.repository, _BAD_ANSWERS, session, state=str(count))
        if is_readable:
            model_use.set_shown(store, session, moment)


def _bad_answers(store: Store, repository: str, session: str) -> int:
    return int(knowledge.mark(store, repository, _BAD_ANSWERS, session) or 0)


def _lines_since(store: Store, session: SessionRecord, moment: float, settings: Settings) -> list[SpokenLine]:
    if session.host == ENTIRE_HOST:
        return []
    redact = redactor_of(settings).redact  # the rules may be stricter than when it was recorded
    events = (event for event in timeline.latest(store, session.id, since=moment) if event.time > moment)
    lines = lines_of(event._replace(text=redact(event.text)) for event in events)
    if any(host.isolated and host.name == session.host for host in HOSTS):  # a harness wrote its prompts
        return [line._replace(speaker=line.speaker.replace("developer", "task")) for line in lines]
    return lines


def _first_of(lines: list[SpokenLine], room: int, *, at_least_one: bool) -> list[SpokenLine]:
    """Return the first lines that fit. What has been read is known by its time, so lines of one time stay together."""
    for count, line in enumerate(lines):
        room -= size_of([line])
        if room < 0 and (line.event.time > lines[count - 1].event.time if count else not at_least_one):
            return lines[:count]
    return lines
