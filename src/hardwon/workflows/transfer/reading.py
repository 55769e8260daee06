"""Turns a transcript into redacted events, each with the checkout that it belongs to. It needs no store."""

import os
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.hosts import Host
from hardwon.hosts.bookmarks import Bookmark, GrowingTranscript
from hardwon.hosts.transcript_files import Transcript
from hardwon.model.errors import BadConfig
from hardwon.model.journal.events import Event, Observation, Origin
from hardwon.model.workspace.checkouts import Checkout
from hardwon.privacy.text import readable
from hardwon.workflows.core.chosen import checkout_of
from hardwon.workflows.core.redaction import redacted, redactor_of, with_result, with_risk
from hardwon.workflows.core.repository import settings_for
from hardwon.workflows.core.touched import checkouts_for
from hardwon.workflows.transfer.turns import TurnTracker
from hardwon.workspace.locate import with_real_paths

HOOK_DUE_SECONDS = 5


class Checkouts:
    """Finds the checkouts that transcripts name, with their settings and their redactors, once each."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.at = cache(lambda folder: checkout_of(home, folder))
        self.settings = cache(lambda checkout: settings_for(home, checkout))
        self.redactor = cache(lambda checkout: redactor_of(self.settings(checkout)))

    def __reduce__(self) -> tuple[Callable[[Home], "Checkouts"], tuple[Home]]:
        return _checkouts_of_a_helper, (self.home,)

    def is_enabled(self, checkout: Checkout) -> bool:
        try:
            return self.settings(checkout).enabled
        except BadConfig:  # it may be trying to say so
            return False


@cache
def _checkouts_of_a_helper(home: Home) -> Checkouts:
    return Checkouts(home)


class Destination(NamedTuple):
    """Where one transcript's events go. `TranscriptImporter` explains the flags."""

    owner: Checkout
    first_folder: str
    into: bool
    only: bool
    hooked: bool
    is_visit: bool  # the session began outside the owner


class Placed(NamedTuple):
    """An observation with its checkout, and the folder that its paths are to start from."""

    observation: Observation
    checkout: Checkout
    top: str
    is_here: bool  # its folder is in a repository on this machine


class TranscriptReading:
    """One reading of one transcript. `bookmark` is the latest place from which another would miss nothing."""

    def __init__(
        self, checkouts: Checkouts, transcript: Transcript, to: Destination, *, has_seen_off: bool = False
    ) -> None:
        self._checkouts, self._transcript, self._to = checkouts, transcript, to
        self._recording = load_recording(checkouts.home)
        self.turns = TurnTracker(checkouts.home, self._recording, checkouts.is_enabled, has_seen_off=has_seen_off)
        self.bookmark = transcript.bookmark if isinstance(transcript, GrowingTranscript) else Bookmark()

    def placed(self, observations: Iterator[Observation]) -> Iterator[Placed]:
        """Yield what is to be recorded, once for each checkout that gets it."""
        to, checkouts = self._to, self._checkouts
        root = "" if to.is_visit else to.first_folder
        for observation, local in self._routed(self._new(observations)):
            if to.is_visit and not (local and local.common == to.owner.common):
                continue
            # Paths start at the top of the checkout or, where that is not here, at the session's first folder.
            root = root or observation.cwd
            if not (local and local.identity):
                yield Placed(observation, to.owner, root, False)
            elif to.into or local.common == to.owner.common:
                yield Placed(observation, to.owner, local.root, True)
            elif not (to.only and local == checkouts.at(observation.cwd)) and checkouts.settings(local).enabled:
                yield Placed(observation, local, local.root, True)

    def event_of(self, placed: Placed) -> Event:
        """Return the redacted event, with its run result."""
        checkouts, home = self._checkouts, self._checkouts.home
        observation = with_real_paths(placed.observation) if placed.is_here else placed.observation
        event = redacted(home, observation, placed.top, checkouts.redactor(placed.checkout))
        return with_result(home, with_risk(event, checkouts.settings(placed.checkout)))

    def _new(self, observations: Iterator[Observation]) -> Iterator[Observation]:
        """Yield the observations from the bookmark on, and move it up to each turn before which nothing is waiting."""
        if not isinstance(transcript := self._transcript, GrowingTranscript):
            yield from observations
            return
        offered, is_held_back = self.bookmark, False
        for observation in observations:
            if transcript.is_recalling:
                continue
            if transcript.bookmark is not offered:
                offered = transcript.bookmark
                self.bookmark = offered if self.turns.is_between_turns() and not is_held_back else self.bookmark
            is_held_back |= is_hook_due(observation)
            yield observation

    def _routed(self, observations: Iterator[Observation]) -> Iterator[tuple[Observation, Checkout | None]]:
        """Yield each observation with every checkout that a hook would file it under, or with None if none is here.

        A turn's prompts and closing message come again at its end, with each other checkout that it worked in.
        """
        for observation in observations:
            own = self._checkouts.at(observation.cwd) if os.path.isdir(observation.cwd) else None
            if self._to.into or not own:
                yield observation, own
                continue
            checkouts = checkouts_for(self._checkouts.home, self._recording, observation, own)
            yield from ((observation, local) for local in checkouts)
            if not (self._to.hooked and observation.type == "message" and is_hook_due(observation)):
                yield from self.turns.follow(observation, own, checkouts)
        yield from self.turns.finish()


class ReadAhead(NamedTuple):
    """All that a transcript held, ready to be recorded."""

    state: str  # of the file, before it was read
    events: list[tuple[Checkout, Origin, Event]]
    skipped: int
    has_open_turn: bool


def read_ahead(checkouts: Checkouts, path: str, to: Destination | None) -> ReadAhead | None:
    """Read a whole transcript into memory. With no destination, it is left to be read in its turn."""
    if to is None:
        return None
    transcript = Transcript(path)
    state, reading = transcript.edition()[1], TranscriptReading(checkouts, transcript, to)
    found = reading.placed(observations_in(transcript, transcript.identify()))
    events = [(placed.checkout, placed.observation.origin, reading.event_of(placed)) for placed in found]
    return ReadAhead(state, events, transcript.skipped, reading.turns.is_waiting())


def observations_in(transcript: Transcript, host: Host) -> Iterator[Observation]:
    """Return a transcript's observations, with ids and folders that can be used."""
    return map(_with_usable_names, host.transcripts().read(transcript))


def is_hook_due(observation: Observation) -> bool:
    """Return whether an event is so recent that its hook may still be coming.

    Codex writes a run's row before it calls the hook, and a hook that finds its event recorded pushes nothing. The
    latest message, too, may be no closing one: the next row can be a tool call.
    """
    return observation.type in ("command", "message") and abs(time.time() - observation.time) < HOOK_DUE_SECONDS


def _with_usable_names(observation: Observation) -> Observation:
    """Clean the observation's ids and folder.

    JSON can hold a NUL or a lone surrogate; a path or a database key cannot.
    """
    origin = observation.origin
    if "".join((origin.session, origin.call, origin.delivery, origin.row, observation.cwd)).isprintable():
        return observation
    session, call, delivery, row = map(readable, (origin.session, origin.call, origin.delivery, origin.row))
    origin = origin._replace(session=session, call=call, delivery=delivery, row=row)
    return observation._replace(origin=origin, cwd=readable(observation.cwd))
