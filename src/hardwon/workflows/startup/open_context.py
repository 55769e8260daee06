"""Opens and upgrades the store, and takes in what hooks have spooled. Every command but a hook begins here."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from hardwon.home.files import remove
from hardwon.home.folders import Home, find_home
from hardwon.hosts import actors
from hardwon.model.actors import Actor
from hardwon.model.errors import BadInput, StoreLocked, StoreUnwritable
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.admin import copies
from hardwon.store.connection import Store
from hardwon.store.journal import journal, sessions, spool
from hardwon.store.opening import open_store
from hardwon.workflows.core.chosen import checkout_of
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import with_result
from hardwon.workflows.core.repository import repository_of, settings_for
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.startup.finish_erasure import finish_erasing

# Opens a context for one call, as `open_context` does.
ContextFactory = Callable[[], AbstractContextManager[AppContext]]


@contextmanager
def open_context(folder: str = ".", actor: Actor | None = None) -> Iterator[AppContext]:
    """Open the store, and yield the context for a folder. By default the actor is whoever is at the command line."""
    home = find_home()
    checkout_at(folder)
    with open_store(home) as store:
        yield build_context(home, store, folder, actor or actors.at_the_command_line())


def build_context(home: Home, store: Store, folder: str, actor: Actor) -> AppContext:
    """Return the context for a folder, after taking in the spool and finishing any erasure.

    Call for each request to a store that stays open: the branch and the configuration may have changed.
    """
    checkout = checkout_at(folder)
    settings = settings_for(home, checkout)
    # What is stored can still be read where nothing can be written, as in an agent's sandbox.
    with suppress(StoreLocked, StoreUnwritable):
        drain_spool(home, store)
        if copies.has_marked(home):
            finish_erasing(home, store)
    repository = repository_of(store, checkout, create=False)
    return AppContext(home, store, checkout, repository, settings, actor, os.path.realpath(folder))


def checkout_at(folder: str) -> Checkout:
    """Return the checkout around a folder. Raise BadInput if there is no such folder."""
    if not os.path.isdir(folder):
        raise BadInput(f"{folder} is not a folder.", "Give the path of a checkout.")
    return checkout_of(find_home(), folder)


def drain_spool(home: Home, store: Store) -> int:
    """Move the spooled events into the journal and learn from them. Return how many were waiting."""
    waiting = spool.waiting(home)
    for path in waiting:
        if entry := spool.read(home, path):
            repository = repository_of(store, entry.checkout)
            event = entry.event if entry.event.reading else with_result(home, entry.event)
            with store.transaction():
                if stored := journal.append(store, repository, entry.origin, event):
                    sessions.set_learned(store, stored.session, learned=False)
            remove(path)
    if waiting:
        catch_up(home, store)
    return len(waiting)
