"""Runs the background jobs that nobody waits for, indexing and embedding, behind everything else on the machine."""

from contextlib import suppress

from hardwon.home import system
from hardwon.home.folders import Home
from hardwon.model.errors import StoreLocked
from hardwon.store.locks import exclusively
from hardwon.store.opening import open_store
from hardwon.workflows.knowledge.indexing import index_recorded


def index_at_low_priority(home: Home) -> int:
    """Lower this process's priority for good, index a slice, and return how many memories changed.

    On a busy machine that is slow, so it has a lock apart from the other jobs', and leaves the work to whoever has it.
    """
    system.lower_priority()
    with suppress(StoreLocked), exclusively(home, "indexing", 0), open_store(home) as store:
        store.gives_way = True
        return index_recorded(home, store)
    return 0
