"""Learns from a checkout's past transcripts in two steps: the newest while `init` waits, and the rest in upkeep.

Once all are read, every session is learned from again in order of time, as one import would have done.
"""

import os
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

from hardwon.home.folders import Home
from hardwon.home.hook_log import log_error
from hardwon.model.errors import BadConfig, BadInput, DamagedTranscript, StoreLocked, UnknownFormat
from hardwon.model.progress import Progress, unseen
from hardwon.model.wording import plural
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.connection import Store
from hardwon.store.journal import imports, sessions
from hardwon.store.journal.imports import Backlog
from hardwon.store.locks import exclusively
from hardwon.store.opening import open_store, store_exists
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.repository import repository_of, settings_for
from hardwon.workflows.transfer.entire import entire_transcripts
from hardwon.workflows.transfer.import_files import ImportReport, learn, read_all, report_of
from hardwon.workflows.transfer.import_transcripts import ImportCutShort, TranscriptImporter, size_of
from hardwon.workspace.locate import locate, worktrees_of

FIRST_SECONDS = 10.0  # of reading. Learning takes a little less again
_NOTED_EVERY, _LONGEST_WAIT = 2, 3600  # seconds


class Finished(NamedTuple):
    """How much finishing a backlog added."""

    events: int = 0
    sessions: int = 0  # learned from


def begin(ctx: AppContext, transcripts: Sequence[str], progress: Progress) -> ImportReport:
    """Learn from as many of the newest transcripts as can be read in a few seconds, and leave the rest to `finish`."""
    store, importer = ctx.store, TranscriptImporter(ctx.home, ctx.store, only=ctx.checkout)
    paths, kept = sorted(transcripts, key=_written_at, reverse=True), entire_transcripts([ctx.checkout.root])
    repository = repository_of(store, ctx.checkout)  # the context has none until something is recorded
    was_begun, backlog = repository in imports.backlogs(store), Backlog(_lasting_root(ctx.checkout), paths)
    imports.set_backlog(store, repository, backlog)
    importer.deadline, outcomes = time.monotonic() + FIRST_SECONDS, []
    with store.in_bulk():
        with suppress(ImportCutShort), closing(read_all(importer, paths, progress, kept)) as reading:
            for refusal in reading:
                outcomes.append(refusal)
                if time.monotonic() > importer.deadline:
                    break
        is_done = len(outcomes) == len(paths) + len(kept) and not was_begun
        imports.set_backlog(store, repository, None if is_done else backlog._replace(paths=paths[len(outcomes) :]))
        learn(ctx.home, store, progress)
    return report_of(importer, list(filter(None, outcomes)))


def finish(home: Home, store: Store, progress: Progress = unseen, *, may_wait: bool = True) -> Finished:
    """Read and learn from what `begin` left, in any repository.

    If another process is at it, wait for that, or without `may_wait` leave it to that.
    """
    if not imports.backlogs(store):
        return Finished()
    with ExitStack() as held:
        try:
            held.enter_context(exclusively(home, "backlog", _LONGEST_WAIT if may_wait else 0))
        except StoreLocked:
            if may_wait:
                raise
            return Finished()
        with store.in_bulk():
            done = [_finish(home, store, *each, progress) for each in imports.backlogs(store).items()]
    return Finished(sum(each.events for each in done), sum(each.sessions for each in done))


def left(home: Home, checkout: Checkout) -> str:
    """Return a sentence on what is left of the checkout's past transcripts, or "" if nothing is."""
    if not store_exists(home):
        return ""
    with open_store(home, timeout=2) as store:
        repository = repository_of(store, checkout, create=False)
        if not (backlog := imports.backlogs(store).get(repository)):
            return ""
        to_learn = sum(session.repository == repository for session in sessions.unreflected(store))
    if backlog.paths:
        megabytes = sum(map(size_of, backlog.paths)) / 1e6
        return f"Not read yet: {plural(len(backlog.paths), 'older transcript')}, {megabytes:,.0f} MB."
    return f"Not learned from yet: {plural(to_learn, 'past session') if to_learn else 'some past sessions'}."


def _finish(home: Home, store: Store, repository: str, backlog: Backlog, progress: Progress) -> Finished:
    try:
        added = 0 if backlog.is_read else _read(home, store, repository, backlog, progress)
    except BadConfig as error:  # it waits until that is mended, and holds up no other repository
        log_error(home, "configuration", error)
        return Finished()
    learned = len(sessions.unlearned(store))
    learn(home, store, progress)
    imports.set_backlog(store, repository, None)
    return Finished(added, learned)


def _lasting_root(checkout: Checkout) -> str:
    """Return the top of the main worktree, since a linked one may be removed before its backlog is read."""
    return next(filter(os.path.isdir, worktrees_of(checkout.common) if checkout.common else ()), checkout.root)


def _read(home: Home, store: Store, repository: str, backlog: Backlog, progress: Progress) -> int:
    checkout = locate(backlog.root)

    def is_wanted() -> bool:  # it may have been removed, switched off or erased meanwhile
        return (
            os.path.isdir(backlog.root)
            and settings_for(home, checkout).enabled
            and repository in imports.backlogs(store)
        )

    if not is_wanted():
        return 0
    importer, noted_at = TranscriptImporter(home, store, only=checkout), time.monotonic()
    with closing(read_all(importer, backlog.paths, progress, entire_transcripts([backlog.root]))) as reading:
        for count, refusal in enumerate(reading, 1):
            _log(home, refusal)
            if time.monotonic() > noted_at + _NOTED_EVERY:
                if not is_wanted():
                    return importer.events
                imports.set_backlog(store, repository, backlog._replace(paths=backlog.paths[count:]))
                noted_at = time.monotonic()
    # An upkeep that is going over these sessions now would then mark them as done.
    with exclusively(home, "upkeep", _LONGEST_WAIT), store.transaction():
        for session in sessions.of_repository(store, repository):
            if not session.thinned:
                sessions.set_learned(store, session.id, learned=False)
                sessions.set_reflected(store, session.id, 0)
        imports.set_backlog(store, repository, Backlog(backlog.root, [], is_read=True))
    return importer.events


def _log(home: Home, refusal: BadInput | None) -> None:
    # Hosts keep empty sessions, and other files, among them.
    if isinstance(refusal, DamagedTranscript) or (refusal and not isinstance(refusal, UnknownFormat)):
        log_error(home, "import", refusal)


def _written_at(path: str) -> float:
    with suppress(OSError):
        return os.path.getmtime(path)
    return 0.0
