"""Works out which repository a checkout belongs to, and what is configured for it."""

import os
from collections.abc import Callable
from contextlib import suppress

from hardwon.home.config import load_settings
from hardwon.home.files import require_utf8
from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.model.errors import BadConfig, GitUnanswered, StoreUnwritable
from hardwon.model.settings import Settings
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store import repositories
from hardwon.store.connection import Store
from hardwon.store.repositories import KnownRepository
from hardwon.workflows.core.chosen import is_switched_off
from hardwon.workflows.core.context import AppContext
from hardwon.workspace.locate import has_git, read_checkout, remotes_at, remotes_of


def repository_of(
    store: Store, checkout: Checkout, *, create: bool = True, git_seconds: float = 10.0, can_wait: bool = False
) -> str:
    """Return the id of the checkout's repository, and register the checkout if need be.

    A checkout of no known repository gets a new one if `create`, and otherwise the id is empty. Git runs only when the
    checkout is new or has changed. If it does not answer, a caller that `can_wait` gets GitUnanswered; for any other,
    upkeep later joins what is split.
    """
    require_utf8(checkout.common, "Rename the folder.")
    entry = repositories.registration(store, checkout.common)
    if entry and (entry.identity, entry.revision) == (checkout.identity, checkout.revision):
        return entry.repository
    from hardwon.workspace.git import landmark_commits

    remotes = remotes_of(checkout)
    commits = landmark_commits(_where_git_runs(checkout), git_seconds) if checkout.identity else []
    commits = commits or [checkout.commit] * bool(checkout.commit)
    if entry and entry.identity == checkout.identity:
        repository = entry.repository
    else:
        candidates = sorted(repositories.known(store), key=lambda known: not entry or known.id != entry.repository)
        repository, is_in_doubt = "", False
        for candidate in candidates:
            if belongs := _belongs(checkout, remotes, commits, candidate, git_seconds):
                repository = candidate.id
                break
            is_in_doubt |= belongs is None
        if can_wait and is_in_doubt and not repository:
            raise GitUnanswered("git did not say in time which repository a new checkout belongs to.")
    if not repository and not create:
        return ""
    # A reader needs only the id, and may be in a sandbox.
    with suppress(*(() if create else (StoreUnwritable,))), store.transaction():
        if (latest := repositories.registration(store, checkout.common)) and latest != entry:
            return latest.repository  # another hook got there first
        repository = repository or repositories.create(store)
        repositories.register(store, repository, checkout, remotes, commits)
    return repository


def _belongs(
    checkout: Checkout, remotes: list[str], commits: list[str], known: KnownRepository, git_seconds: float
) -> bool | None:
    """Return whether a checkout is one of a known repository, or None if it may be and git does not say."""
    from hardwon.workspace.git import holds_any

    paths = [registration.path for registration in known.checkouts]
    gone = [
        registration
        for registration in known.checkouts
        if registration.identity and not os.path.exists(registration.path)
    ]
    if checkout.identity and any(registration.identity == checkout.identity for registration in gone):
        return True  # moved
    same_place = checkout.common in paths
    if same_place and not known.commits:
        return True  # it has become a git repository, or gained its first commit
    others = [path for path in paths if path != checkout.common and os.path.isdir(path)]
    # A remote may have changed since a hook last ran there.
    addresses = known.remotes.union(paths, *map(remotes_at, others))
    same_remote = not addresses.isdisjoint(remotes) or checkout.common in known.remotes
    # Two projects made from one template share a root commit, so that counts only where the other has vanished.
    relocated = len(gone) == len(paths) and not known.remotes and not remotes
    if not (same_place or same_remote or relocated):
        return False
    if not known.commits.isdisjoint(commits):
        return True
    if holds := checkout.identity and holds_any(_where_git_runs(checkout), known.commits, git_seconds):
        return True
    # A shallow clone has none of the old commits, but a checkout that we know may have its one.
    answers = [holds_any(path, commits, git_seconds) for path in others if same_remote]
    return any(answers) or (None if None in (holds, *answers) else False)


def _where_git_runs(checkout: Checkout) -> str:
    return checkout.root if has_git(checkout) else checkout.common


def settings_for(home: Home, checkout: Checkout) -> Settings:
    """Return a checkout's settings, with `enabled` false if the user has switched its repository off."""
    settings = load_settings(home, checkout.root)
    return settings._replace(enabled=False) if is_switched_off(load_recording(home), checkout) else settings


def settings_of(home: Home, store: Store, repository: str) -> Settings:
    """Return a repository's settings by its id, for work that starts in no checkout."""
    roots = repositories.roots_of(store, repository)
    return settings_for(home, read_checkout(roots[0])) if roots else load_settings(home, "")


def lenders(ctx: AppContext) -> Callable[[str], bool] | None:
    """Return a test of whether a repository lends its lessons about the machine; None if this one borrows none."""

    def lends(repository: str) -> bool:
        try:
            settings = settings_of(ctx.home, ctx.store, repository)
        except BadConfig:
            return False
        return settings.enabled and bool(settings.machine_lessons)

    return lends if ctx.settings.machine_lessons and ctx.has_checkout else None


def registered(ctx: AppContext) -> AppContext:
    """Return the context with its repository, which is created if nothing has been recorded in it yet."""
    return ctx._replace(repository=ctx.repository or repository_of(ctx.store, ctx.checkout))
