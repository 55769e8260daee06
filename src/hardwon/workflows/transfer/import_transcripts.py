"""Reads hosts' transcripts into the journal. Run `rebuild.catch_up` afterwards."""

import math
import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from itertools import chain, islice

from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.hosts import Host
from hardwon.hosts.bookmarks import Bookmark, GrowingTranscript
from hardwon.hosts.transcript_files import Transcript, find_transcripts, is_database, transcripts_at
from hardwon.model.errors import BadConfig, BadInput
from hardwon.model.journal.events import Event, Observation, Origin
from hardwon.model.journal.run_results import ALGORITHM_VERSION
from hardwon.model.workspace.checkouts import Checkout
from hardwon.privacy.text import readable
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import imports, journal, sessions
from hardwon.store.journal.journal import Entry
from hardwon.store.learning import passes
from hardwon.workflows.core.redaction import redacted, with_result, with_risk
from hardwon.workflows.core.repository import repository_of
from hardwon.workflows.core.second_core import shared_out
from hardwon.workflows.transfer.entire import EntireTranscript, as_untrusted
from hardwon.workflows.transfer.forks import ForkTracker
from hardwon.workflows.transfer.reading import (
    Checkouts,
    Destination,
    ReadAhead,
    TranscriptReading,
    is_hook_due,
    observations_in,
    read_ahead,
)

_BATCH = 100  # events in one transaction, so that a hook never waits long
_READY_BATCH = 300  # of events that are redacted already
_WORTH_A_HELPER, _MOST_READ_AHEAD = 8_000_000, 25_000_000  # bytes in all, and in one file
_OPENING = 20  # events, in which a fork is looked for before anything is recorded


def transcripts_in(paths: Sequence[str]) -> list[str]:
    """Return the files that are named, and the transcripts in the folders that are. Raise BadInput if there is none."""
    found = []
    for path in paths:
        if not os.path.lexists(path):
            raise BadInput(f"{path} does not exist.", "Give a transcript, or a folder of them.")
        found += find_transcripts(path) if os.path.isdir(path) else [path]
    if not found:
        raise BadInput(f"There is no transcript in {paths[0]}.", "They end in .jsonl or .json, and may be compressed.")
    return list(dict.fromkeys(found))


def size_of(path: str) -> int:
    """Return a file's size, which is 0 if it has gone."""
    with suppress(OSError):
        return os.path.getsize(path)
    return 0


class ImportCutShort(Exception):
    """An importer's deadline has passed. What it has recorded stays, and the transcript is still to be imported."""


class TranscriptImporter:
    """An importer of hosts' transcripts, which counts what it adds.

    With `into`, all belongs to that checkout's repository. With `only`, just what ran there is taken. With `hooked`,
    what has only just happened is left to the hook that is about to report it, and the session may have begun
    outside `only`; its transcript is read on from where the last such import stopped.
    """

    def __init__(
        self,
        home: Home,
        store: Store,
        *,
        into: Checkout | None = None,
        only: Checkout | None = None,
        hooked: bool = False,
    ) -> None:
        self.home, self.store, self.into, self.only, self.hooked = home, store, into, only, hooked
        self._left_to_hooks = False
        self.has_open_turn = False  # in the last transcript, whose words are to follow its work once it ends
        self.sessions: set[str] = set()  # that gained events
        self.events = self.skipped = 0
        self.deadline = math.inf  # on the monotonic clock; past it, a long transcript is broken off
        self.absent_folders: set[str] = set()  # that transcripts ran in, and that are not on this machine
        self._checkouts = Checkouts(home)
        self._repository = cache(lambda checkout: repository_of(store, checkout))

    def import_files(self, paths: Sequence[str]) -> Generator[BadInput | None, None, None]:
        """Import files in order, and yield for each why it was refused, if it was. Many are read on two cores."""
        work = (partial(read_ahead, self._checkouts, path, self._destination_if_new(path)) for path in paths)
        is_large = sum(map(size_of, paths)) >= _WORTH_A_HELPER and self.deadline == math.inf  # or it may be in vain
        with closing(shared_out(work, is_large=True) if is_large else (lambda: None for _ in paths)) as results:
            for path, result in zip(paths, results, strict=True):
                ahead = None
                with suppress(BadInput, OSError):  # read in the usual way, it gives what came before the fault
                    ahead = result()
                try:
                    self.import_file(path, ahead)
                except BadInput as refusal:
                    yield refusal
                else:
                    yield None

    def _destination_if_new(self, path: str) -> Destination | None:
        """Return where a file goes, if it was never imported and is small enough to be read ahead."""
        with suppress(BadInput, BadConfig, OSError):
            if (
                size_of(path) <= _MOST_READ_AHEAD
                and not is_database(path)
                and (transcript := Transcript(path)).is_plain()
            ):
                first = next(observations_in(transcript, transcript.identify()), None)
                if first and (to := self._destination(path, first.cwd)):
                    last = imports.last_import(self.store, self._repository(to.owner), transcript.edition()[0])
                    return None if last.state else to
        return None

    def import_file(self, path: str, ahead: ReadAhead | None = None) -> None:
        """Import the transcripts in a file. Raise BadInput if it cannot be read or is of no known format."""
        refusals = []
        for transcript in transcripts_at(path):
            try:
                self._import(transcript, ahead)
            except BadInput as refusal:  # a database's other sessions may belong elsewhere
                refusals.append(refusal)
        if refusals:
            raise refusals[0]

    def import_kept(self, transcript: EntireTranscript) -> None:
        """Import a transcript from a repository's refs as untrusted, unless the session is or was this machine's."""
        owner = self.into or self._checkouts.at(transcript.root)
        if not self._checkouts.settings(owner).enabled:
            raise BadInput(f"Hardwon is switched off in {owner.root}.", "Run `hardwon on` there.")
        repository, (name, state) = self._repository(owner), transcript.edition()
        if imports.last_import(self.store, repository, name).state == state:
            return
        host = transcript.identify()
        own = Origin(host.name, readable(transcript.name), "transcript")
        if sessions.find(self.store, repository, own) or tombstones.exists(self.store, [("session", *own[:2])]):
            return
        self._keep_all(self._prepare_untrusted(map(as_untrusted, observations_in(transcript, host)), owner))
        self.skipped += transcript.skipped
        imports.note_import(self.store, repository, name, imports.ImportState(state, transcript.skipped))

    def _prepare_untrusted(self, observations: Iterator[Observation], owner: Checkout) -> Iterator[Entry]:
        """Yield events that belong to no worktree here, whichever folders they name."""
        repository, opening = self._repository(owner), list(islice(observations, _OPENING))
        forks, now = ForkTracker(self.store, repository, (first.origin for first in opening)), time.time()
        for observation in chain(opening, observations):
            if origin := forks.place(observation.origin, observation.time):
                event = redacted(self.home, observation, opening[0].cwd, self._checkouts.redactor(owner))
                event = with_risk(
                    event._replace(worktree="", time=min(event.time, now)), self._checkouts.settings(owner)
                )
                yield repository, origin, with_result(self.home, event)

    def _import(self, transcript: Transcript, ahead: ReadAhead | None) -> None:
        host = transcript.identify()
        observations, (name, state) = observations_in(transcript, host), transcript.edition()
        if (first := next(observations, None)) is None:
            self.skipped += transcript.skipped
            return
        if (to := self._destination(transcript.path, first.cwd)) is None:
            return
        key = self._repository(to.owner), name
        if (last := imports.last_import(self.store, *key)).state == state:
            return
        self._left_to_hooks = False
        if ahead and ahead.state == state:
            self._keep_read(ahead.events)
            transcript.skipped, self.has_open_turn = ahead.skipped, ahead.has_open_turn
        elif self.hooked and not is_database(transcript.path) and transcript.is_plain():
            transcript.skipped = self._read_on(transcript.path, host, to, key)
        else:
            reading = TranscriptReading(self._checkouts, transcript, to)
            self._keep_all(self._prepare(reading, chain([first], observations)))
        self.skipped += max(transcript.skipped - last.skipped, 0)
        state = "" if self._left_to_hooks or self.has_open_turn else state
        imports.note_import(self.store, *key, imports.ImportState(state, transcript.skipped))

    def _destination(self, path: str, first_folder: str) -> Destination | None:
        """Return where a transcript that began in this folder goes, or None if it is not wanted."""
        started_in = self._checkouts.at(first_folder or ".")
        is_visit = bool(self.only and first_folder and started_in.common != self.only.common)
        if is_visit and not self.hooked:
            return None
        if not (self.into or self.only or started_in.identity or os.path.isdir(started_in.root)):
            self.absent_folders.add(first_folder)
        owner = self.into or self.only or started_in
        if not self._checkouts.settings(owner).enabled:
            raise BadInput(f"{path} belongs to {owner.root}, where Hardwon is switched off.", "Run `hardwon on` there.")
        return Destination(owner, first_folder, bool(self.into), bool(self.only), self.hooked, is_visit)

    def _read_on(self, path: str, host: Host, to: Destination, key: tuple[str, str]) -> int:
        """Import what follows the transcript's bookmark, move that on, and return how many rows were ever skipped."""
        # Other readers, or another choice of repositories, could make something else of the rows before it.
        terms = self.store.digest(str(ALGORITHM_VERSION), repr(load_recording(self.home)))
        saved, has_seen_off = imports.bookmark(self.store, *key, terms) or (None, False)
        transcript = GrowingTranscript(path, Bookmark.from_lists(*saved) if saved else Bookmark())
        has_seen_off = has_seen_off and bool(transcript.bookmark.place.offset)
        reading = TranscriptReading(self._checkouts, transcript, to, has_seen_off=has_seen_off)
        self._keep_all(self._prepare(reading, observations_in(transcript, host)))
        if reading.bookmark.place.offset:
            imports.set_bookmark(self.store, *key, terms, (reading.bookmark, reading.turns.has_seen_off()))
        return transcript.skipped

    def _prepare(self, reading: TranscriptReading, observations: Iterator[Observation]) -> Iterator[Entry]:
        found = reading.placed(observations)
        opening = list(islice(found, _OPENING))
        forks = self._fork_trackers([placed.observation.origin for placed in opening])
        for placed in chain(opening, found):
            observation, repository = placed.observation, self._repository(placed.checkout)
            if (origin := forks(repository).place(observation.origin, observation.time)) is None:
                continue
            if self.hooked and is_hook_due(observation):
                self._left_to_hooks = True
            else:
                yield repository, origin, reading.event_of(placed)
        self.has_open_turn = reading.turns.is_waiting()

    def _keep_read(self, events: list[tuple[Checkout, Origin, Event]]) -> None:
        forks = self._fork_trackers([origin for _, origin, _ in events[:_OPENING]])
        for start in range(0, len(events), _READY_BATCH):
            batch = [
                (self._repository(checkout), origin, event)
                for checkout, origin, event in events[start : start + _READY_BATCH]
            ]
            is_a_fork = any(forks(repository).has_parent() for repository in {entry[0] for entry in batch})
            if is_a_fork or journal.knows_any(self.store, batch):
                placed = (
                    (repository, forks(repository).place(origin, event.time), event)
                    for repository, origin, event in batch
                )
                batch = [(repository, origin, event) for repository, origin, event in placed if origin]
            self.keep(batch)

    def _fork_trackers(self, opening: list[Origin]) -> Callable[[str], ForkTracker]:
        return cache(lambda repository: ForkTracker(self.store, repository, opening))

    def _keep_all(self, entries: Iterator[Entry]) -> None:
        while batch := list(islice(entries, _BATCH)):
            self.keep(batch)
            if len(batch) == _BATCH and time.monotonic() > self.deadline:
                raise ImportCutShort

    def keep(self, batch: list[Entry]) -> None:
        """Append a batch of events in one transaction, and mark their sessions to be learned on from the earliest."""
        with self.store.transaction():
            added = journal.append_all(self.store, batch)
            to_learn = sorted((event for event in added if event.type not in ("read", "tool")), key=lambda e: -e.time)
            for session, since in {event.session: event.time for event in to_learn}.items():
                passes.learn_again_from(self.store, session, since)
        self.sessions.update(event.session for event in added)
        self.events += len(added)
