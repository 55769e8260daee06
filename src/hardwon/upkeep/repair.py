"""Salvages a damaged store and rebuilds all that is derived, for `doctor --repair`."""

import os
from typing import NamedTuple

from hardwon.govern import records
from hardwon.home.folders import Home
from hardwon.model.actors import SYSTEM
from hardwon.model.errors import StoreDamaged
from hardwon.model.paging import batches
from hardwon.model.wording import plural
from hardwon.store import sidecar
from hardwon.store.admin import audit, copies
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import sessions, spool
from hardwon.store.learning import derived
from hardwon.store.locks import exclusively
from hardwon.store.opening import check_health, open_store, settle_key, store_exists
from hardwon.store.recall import search
from hardwon.upkeep.jobs import clear_leftovers
from hardwon.upkeep.moves import follow_moves
from hardwon.upkeep.salvage import salvage
from hardwon.workflows.erasure.forget import erase_again
from hardwon.workflows.knowledge.indexing import reset_code_index
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.learning.session_pass import reflect
from hardwon.workflows.startup.finish_erasure import finish_erasing
from hardwon.workflows.startup.open_context import drain_spool

_BATCH = 100  # so that no hook waits long for the store


class RepairReport(NamedTuple):
    """What a repair rebuilt, and what it could not save."""

    spooled: int = 0
    sessions: int = 0  # learned again
    memories: int = 0  # indexed again
    damaged_store: str | None = None  # where it has been put
    bad_pages: int = 0
    lost: tuple[str, ...] = ()  # in sentences


def repair(home: Home) -> RepairReport:
    """Salvage the store if it is damaged, and rebuild what is derived.

    Run `embedding.embed` afterwards. A repair lets nothing expire, and does not use the network.
    """
    if not store_exists(home) and not spool.waiting(home):
        return RepairReport()
    settle_key(home)
    with exclusively(home, "upkeep", 60):
        clear_leftovers(home)
        aside, bad_pages, lost = (None, 0, []) if _is_whole(home) else salvage(home)
        with open_store(home) as store:
            store.use_log()
            lost += _accept_lost_writes(home, store)
            with store.transaction():
                derived.drop_strays(store)
                sessions.unlearn_all(store)
            learned = len(sessions.unlearned(store))
            spooled = drain_spool(home, store)
            lost += _set_unreadable_events_aside(home)
            catch_up(home, store)
            reflect(home, store)
            indexed = _reindex(store)
            finish_erasing(home, store)
    return RepairReport(spooled, learned, indexed, aside, bad_pages, tuple(lost))


def _is_whole(home: Home) -> bool:
    try:
        with open_store(home) as store:
            check_health(store, indexes_too=True)
    except StoreDamaged:
        return False
    return True


def _accept_lost_writes(home: Home, store: Store) -> list[str]:
    """Log any lost writes, repeat the erasures among them, and return what to tell the user.

    A store whose write-ahead log was lost is whole, but older than what is noted outside it.
    """
    with store.transaction():
        if missing := sidecar.audit_entries_missing(home, store):
            audit.append(store, SYSTEM, "found cut short", str(missing))
        if sidecar.noted_tombstones(home).keys() - tombstones.everything(store).keys():
            erase_again(home, store, SYSTEM)
    if not missing:
        return []
    sidecar.note_audit_length(home, store, audit.head(store).sequence)
    return [f"The latest writes are lost, with {plural(missing, 'entry', 'entries')} of the audit log."]


def _set_unreadable_events_aside(home: Home) -> list[str]:
    found = spool.unreadable(home)
    for path in found:
        os.replace(path, copies.new_managed_path(home, "unreadable"))
    return [f"{plural(len(found), 'spooled event')} could not be read."] if found else []


def _reindex(store: Store) -> int:
    names = derived.memory_ids(store)
    for batch in batches(names, _BATCH):
        with store.transaction():
            records.reindex(store, batch)
    search.rebuild(store)
    with store.transaction():
        reset_code_index(store)
    follow_moves(store)
    return len(names)
