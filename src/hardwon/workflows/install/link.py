"""Joins two checkouts that a person knows to be one repository, where their remotes and commits do not show it."""

from hardwon.govern.repositories import merge_repositories
from hardwon.govern.review import require_person
from hardwon.model.errors import NotFound
from hardwon.store import repositories
from hardwon.store.connection import Store
from hardwon.store.journal import sessions
from hardwon.store.sync import shares
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.repository import repository_of
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workspace.locate import locate


def link(ctx: AppContext, other_folder: str) -> str:
    """Merge this repository with another folder's, and return the id that both then have.

    The other folder need not exist any longer.
    """
    store, other = ctx.store, locate(other_folder)
    registered = repositories.registration(store, other.common)
    if not registered and not other.identity:
        raise NotFound(
            f"{other_folder} is no checkout, and nothing was recorded there.", "Give the other checkout's path."
        )
    target = repository_of(store, other) if other.identity or not registered else registered.repository
    source = repository_of(store, ctx.checkout)
    if source != target:
        if shares.get(store, source) or shares.get(store, target):  # the other's memories would go to the team
            require_person(ctx.actor, "link a shared repository")
        join(store, source, target)
        catch_up(ctx.home, store)
    return target


def join(store: Store, source: str, target: str) -> None:
    """Give everything of one repository to another. Run `rebuild.catch_up` afterwards."""
    with store.transaction():
        for session in sessions.recent(store, source, limit=-1):
            sessions.set_learned(store, session.id, learned=False)
        merge_repositories(store, source, target)
