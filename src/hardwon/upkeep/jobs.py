"""Does the work that a hook leaves undone. One process does it at a time, and then ends."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from hardwon.govern import lifecycle
from hardwon.govern.erasure import retention
from hardwon.home.config import load_settings
from hardwon.home.files import is_temporary, remove
from hardwon.home.folders import Home
from hardwon.home.hook_log import log_error
from hardwon.home.recording import load_recording
from hardwon.model.clock import DAY, HOUR
from hardwon.model.errors import BadConfig, BadInput, HardwonError, ModelMissing, StoreLocked
from hardwon.model.settings import Settings
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.admin import copies
from hardwon.store.connection import Store
from hardwon.store.journal import sessions
from hardwon.store.keys import STORE_FILE
from hardwon.store.learning import dirty_files
from hardwon.store.locks import exclusively
from hardwon.store.memories import hook_flags
from hardwon.store.opening import open_store
from hardwon.tasks import effects
from hardwon.upkeep.embedding import embed
from hardwon.upkeep.low_priority import index_at_low_priority
from hardwon.upkeep.moves import follow_moves
from hardwon.upkeep.splits import join_splits
from hardwon.workflows.core import audit
from hardwon.workflows.core.chosen import is_recorded
from hardwon.workflows.install.recording import follow_remotes
from hardwon.workflows.knowledge.indexing import index_recorded
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.learning.session_pass import reflect
from hardwon.workflows.startup.finish_erasure import finish_erasing
from hardwon.workflows.startup.open_context import drain_spool
from hardwon.workflows.sync import client
from hardwon.workflows.transfer import backlog
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter
from hardwon.workflows.transfer.reading import HOOK_DUE_SECONDS
from hardwon.workspace.heads import forget_heads
from hardwon.workspace.locate import locate


class UpkeepReport(NamedTuple):
    """The counts of what one run of upkeep did."""

    spooled: int
    from_transcripts: int
    sessions_learned: int
    expired: int
    dropped: int  # outputs and events, by retention
    indexed: int  # memories from documents and commits that are new, changed or withdrawn


def upkeep(
    home: Home,
    current: Checkout | None = None,
    *,
    rebuild: bool = False,
    in_background: bool = False,
    whole: bool = False,
) -> UpkeepReport:
    """Run each background job but embedding. `rebuild` learns from every session again.

    It indexes a slice of each repository's documents, or with `whole` all of them.
    """
    with open_store(home) as store:  # outside the lock, since it may take minutes
        from_backlog = backlog.finish(home, store, may_wait=not in_background)
    with open_store(home) as store, exclusively(home, "upkeep", 2 if in_background else 60):
        clear_leftovers(home)  # first, since they may be what fills the disk
        with suppress(StoreLocked):
            store.use_log()  # a rotation or a restore that was cut off has left it without one
        spooled = drain_spool(home, store)
        follow_remotes(home)
        join_splits(home, store)
        from_transcripts = from_backlog.events + _read_hooked_transcripts(home, store)
        if rebuild:
            sessions.unlearn_all(store)
        learned = from_backlog.sessions + catch_up(home, store)
        reflect(home, store)
        indexed = 0 if in_background else index_recorded(home, store, current, whole=whole)
        settings = load_settings(home, "")
        with store.transaction():
            expired = lifecycle.expire(store, settings)
            hook_flags.refresh(store)
            dirty_files.drop_older_than(store, time.time() - 2 * DAY)
        dropped = make_room(store, settings)
        _sync(home, store)
        finish_erasing(home, store)
        follow_moves(store)
        audit.seal(home, store)
        _sweep_dead_workers_locks(home)
        forget_heads(home)
    if in_background:  # last, since the next hook may need what the jobs above do
        indexed = index_at_low_priority(home)
    if settings.distills:  # outside the lock, since a model may take minutes
        from hardwon.upkeep.distill.run import distill_in_upkeep

        distill_in_upkeep(home, in_background=in_background)
    return UpkeepReport(spooled, from_transcripts, learned, expired, dropped, indexed)


def upkeep_in_background(home: Home) -> None:
    """Run upkeep and then embedding, as a hook starts them. Nobody is watching, so a failure is left for `doctor`."""
    try:
        upkeep(home, in_background=True)
        with suppress(StoreLocked):  # an earlier upkeep is still at it
            embed(home, in_background=True)
    except ModelMissing:
        return  # `doctor` and `recall` say so
    except Exception as error:
        log_error(home, "upkeep", error)


def make_room(store: Store, settings: Settings) -> int:
    """Apply the retention settings, give the space back, and return how many outputs and events were dropped."""
    if dropped := retention.apply(store, settings):
        with suppress(StoreLocked):
            store.give_back_space()
    return dropped


def _sync(home: Home, store: Store) -> None:
    if client.has_work(store):
        with suppress(HardwonError):  # a laptop is often offline, and `doctor` tells of the last failure
            client.sync(home, store, timeout=2)


def _read_hooked_transcripts(home: Home, store: Store) -> int:
    """Import what is new in hooked sessions' transcripts, and return how many events that added.

    No hook fires when a person rejects a tool call or interrupts; only the transcript shows that. It also has the
    words of a turn that began in another folder, and stays unread until that turn has ended.
    """
    added, recording = 0, load_recording(home)
    for session in sessions.with_unread_transcript(store):
        checkout = locate(session.worktree)
        if is_recorded(recording, checkout) and os.path.isfile(session.transcript) and os.path.isdir(session.worktree):
            importer = TranscriptImporter(home, store, only=checkout, hooked=True)
            with suppress(BadInput, BadConfig, FileNotFoundError):  # a new session's transcript has no messages yet
                importer.import_file(session.transcript)
                if importer.has_open_turn and time.time() - os.path.getmtime(session.transcript) < HOOK_DUE_SECONDS:
                    time.sleep(HOOK_DUE_SECONDS)  # only then is its last message known to be the closing one
                    importer.import_file(session.transcript)
            added += importer.events
            if importer.has_open_turn:
                continue
        sessions.set_transcript_read(store, session)
    return added


def _sweep_dead_workers_locks(home: Home) -> None:
    with suppress(OSError):
        for entry in os.scandir(home.data_file(effects.LOCKS)):
            is_old = entry.stat().st_mtime < time.time() - HOUR
            if is_old and not effects.holds_its_lock(home, entry.name.removesuffix(".lock")):
                remove(entry.path)


def clear_leftovers(home: Home) -> None:
    """Remove the files left by processes that were killed while writing. Some hold a key. Call under upkeep's lock."""
    if os.path.exists(home.data_file(STORE_FILE)):
        with exclusively(home, "create", 30):
            for path in copies.unfinished(home):
                remove(path)
    for folder, _, names in (*os.walk(home.data), *os.walk(home.config)):
        for path in (os.path.join(folder, name) for name in names if is_temporary(name)):
            with suppress(OSError):
                if abs(time.time() - os.path.getmtime(path)) > HOUR:
                    remove(path)
