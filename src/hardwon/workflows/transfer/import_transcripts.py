"""Reads hosts' transcripts into the journal. Run `rebuild.catch_up` afterwards."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice

from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.hosts.transcript_files import Transcript, find_transcripts, transcripts_at
from hardwon.model.errors import BadConfig, BadInput
from hardwon.model.journal.events import Event, Observation, Origin
from hardwon.model.workspace.checkouts import Checkout
from hardwon.privacy.text import readable
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import imports, journal, sessions
from hardwon.workflows.core.chosen import checkout_of
from hardwon.workflows.core.redaction import redacted, redactor_of, with_result, with_risk
from hardwon.workflows.core.repository import repository_of, settings_for
from hardwon.workflows.core.touched import checkouts_for
from hardwon.workflows.transfer.entire import EntireTranscript, as_untrusted
from hardwon.workflows.transfer.forks import ForkTracker
from hardwon.workflows.transfer.turns import TurnTracker
from hardwon.workspace.locate import with_real_paths

_BATCH = 100  # events in one transaction, so that a hook never waits long
HOOK_DUE_SECONDS = 5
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


class TranscriptImporter:
    """An importer of hosts' transcripts, which counts what it adds.

    With `into`, all belongs to that checkout's repository. With `only`, just what ran there is taken. With `hooked`,
    what has only just happened is left to the hook that is about to report it, and the session may have begun
    outside `only`.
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
        self.absent_folders: set[str] = set()  # that transcripts ran in, and that are not on this machine
        self._locate = cache(lambda folder: checkout_of(home, folder))
        self._repository = cache(lambda checkout: repository_of(store, checkout))
        self._settings = cache(lambda checkout: settings_for(home, checkout))
        self._redactor = cache(lambda checkout: redactor_of(self._settings(checkout)))

    def import_file(self, path: str) -> None:
        """Import the transcripts in a file. Raise BadInput if it cannot be read or is of no known format."""
        refusals = []
        for transcript in transcripts_at(path):
            try:
                self._import(transcript)
            except BadInput as refusal:  # a database's other sessions may belong elsewhere
                refusals.append(refusal)
        if refusals:
            raise refusals[0]

    def import_kept(self, transcript: EntireTranscript) -> None:
        """Import a transcript from a repository's refs as untrusted, unless the session is or was this machine's."""
        owner = self.into or self._locate(transcript.root)
        if not self._settings(owner).enabled:
            raise BadInput(f"Hardwon is switched off in {owner.root}.", "Run `hardwon on` there.")
        repository, (name, state) = self._repository(owner), transcript.edition()
        if imports.last_import(self.store, repository, name).state == state:
            return
        host = transcript.identify()
        own = Origin(host.name, readable(transcript.name), "transcript")
        if sessions.find(self.store, repository, own) or tombstones.exists(self.store, [("session", *own[:2])]):
            return
        observations = map(as_untrusted, map(_with_usable_names, host.transcripts().read(transcript)))
        prepared = self._prepare_untrusted(observations, owner)
        while batch := list(islice(prepared, _BATCH)):
            self.keep(batch)
        self.skipped += transcript.skipped
        imports.note_import(self.store, repository, name, imports.ImportState(state, transcript.skipped))

    def _prepare_untrusted(
        self, observations: Iterator[Observation], owner: Checkout
    ) -> Iterator[tuple[str, Origin, Event]]:
        """Yield events that belong to no worktree here, whichever folders they name."""
        repository, opening = self._repository(owner), list(islice(observations, _OPENING))
        forks, now = ForkTracker(self.store, repository, opening), time.time()
        for observation in chain(opening, observations):
            if origin := forks.place(observation):
                event = redacted(self.home, observation, opening[0].cwd, self._redactor(owner))
                event = with_risk(event._replace(worktree="", time=min(event.time, now)), self._settings(owner))
                yield repository, origin, with_result(self.home, event)

    def _import(self, transcript: Transcript) -> None:
        observations = map(_with_usable_names, transcript.identify().transcripts().read(transcript))
        path, (name, state) = transcript.path, transcript.edition()
        if (first := next(observations, None)) is None:
            self.skipped += transcript.skipped
            return
        started_in = self._locate(first.cwd or ".")
        is_visit = bool(self.only and first.cwd and started_in.common != self.only.common)
        if is_visit and not self.hooked:
            return
        if not (self.into or self.only or started_in.identity or os.path.isdir(started_in.root)):
            self.absent_folders.add(first.cwd)
        owner = self.into or self.only or started_in
        if not self._settings(owner).enabled:
            raise BadInput(f"{path} belongs to {owner.root}, where Hardwon is switched off.", "Run `hardwon on` there.")
        key = self._repository(owner), name
        if (last := imports.last_import(self.store, *key)).state == state:
            return
        self._left_to_hooks = False
        placed = self._placed(chain([first], observations))
        if is_visit:
            placed = ((observation, local) for observation, local in placed if local and local.common == owner.common)
        prepared = self._prepare(placed, owner)
        while batch := list(islice(prepared, _BATCH)):
            self.keep(batch)
        self.skipped += max(transcript.skipped - last.skipped, 0)
        state = "" if self._left_to_hooks or self.has_open_turn else state
        imports.note_import(self.store, *key, imports.ImportState(state, transcript.skipped))

    def _prepare(
        self, placed: Iterator[tuple[Observation, Checkout | None]], owner: Checkout
    ) -> Iterator[tuple[str, Origin, Event]]:
        root, opening = "", list(islice(placed, _OPENING))
        forks = cache(lambda repository: ForkTracker(self.store, repository, (first for first, _ in opening)))
        for observation, local in chain(opening, placed):
            # Paths start at the top of the checkout or, where that is not here, at the session's first folder.
            root = root or observation.cwd
            checkout = owner
            if local and local.identity and not self.into and local.common != owner.common:
                if (self.only and local == self._locate(observation.cwd)) or not self._settings(local).enabled:
                    continue
                checkout = local
            repository = self._repository(checkout)
            if (origin := forks(repository).place(observation)) is None:
                continue
            if self.hooked and _is_hook_due(observation):
                self._left_to_hooks = True
                continue
            if local and local.identity:
                observation, top = with_real_paths(observation), local.root
            else:
                top = root
            event = redacted(self.home, observation, top, self._redactor(checkout))
            yield repository, origin, with_result(self.home, with_risk(event, self._settings(checkout)))

    def _placed(self, observations: Iterator[Observation]) -> Iterator[tuple[Observation, Checkout | None]]:
        """Yield each observation with every checkout that a hook would file it under, or with None if none is here.

        A turn's prompts and closing message come again at its end, with each other checkout that it worked in.
        """
        recording = load_recording(self.home)
        turns = TurnTracker(self.home, recording, self._is_enabled)
        for observation in observations:
            own = self._locate(observation.cwd) if os.path.isdir(observation.cwd) else None
            if self.into or not own:
                yield observation, own
                continue
            checkouts = checkouts_for(self.home, recording, observation, own)
            yield from ((observation, local) for local in checkouts)
            if not (self.hooked and observation.type == "message" and _is_hook_due(observation)):
                yield from turns.follow(observation, own, checkouts)
        yield from turns.finish()
        self.has_open_turn = turns.is_waiting()

    def _is_enabled(self, checkout: Checkout) -> bool:
        try:
            return self._settings(checkout).enabled
        except BadConfig:  # it may be trying to say so
            return False

    def keep(self, batch: list[tuple[str, Origin, Event]]) -> None:
        """Append a batch of events in one transaction, and mark their sessions to be learned again."""
        with self.store.transaction():
            added = [event for entry in batch if (event := journal.append(self.store, *entry))]
            for session in {event.session for event in added if event.type not in ("read", "tool")}:
                sessions.set_learned(self.store, session, learned=False)
        self.sessions.update(event.session for event in added)
        self.events += len(added)


def _is_hook_due(observation: Observation) -> bool:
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
    session, call, delivery, row = map(readable, (origin.session, origin.call, origin.delivery, origin.row))
    origin = origin._replace(session=session, call=call, delivery=delivery, row=row)
    return observation._replace(origin=origin, cwd=readable(observation.cwd))
