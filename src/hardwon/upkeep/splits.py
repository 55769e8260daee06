"""Finds repositories that are really one, as a slow git or an earlier release left them, and joins them."""

import os
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import NamedTuple

from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store import repositories
from hardwon.store.connection import Store
from hardwon.store.repositories import KnownRepository
from hardwon.store.sync import shares
from hardwon.workflows.core.chosen import checkout_of, is_switched_off
from hardwon.workflows.core.repository import repository_of
from hardwon.workflows.install.link import join
from hardwon.workspace.git import holds_any, landmark_commits
from hardwon.workspace.locate import has_git, identity_at, remotes_at

_GIT_SECONDS = 10.0


class Split(NamedTuple):
    """A repository that is part of another."""

    part: KnownRepository
    whole: KnownRepository


def join_splits(home: Home, store: Store) -> None:
    """Join the repositories that are one. Where either is shared with a team, that is left to a person."""
    for known in repositories.known(store):
        if holder := _holder_of(home, known):
            repository_of(store, holder)  # nothing may have been recorded there yet
    while split := next((each for each in find_splits(home, store) if not is_shared(store, each)), None):
        join(store, split.part.id, split.whole.id)


def is_shared(store: Store, split: Split) -> bool:
    return any(shares.get(store, repository.id) for repository in split)


def find_splits(home: Home, store: Store) -> Iterator[Split]:
    """Yield each pair of repositories that are one. Git runs only for a pair that looks it."""
    known = repositories.known(store)
    by_id, addresses = {each.id: each for each in known}, {each.id: _addresses(each) for each in known}
    for part in known:
        holder = _holder_of(home, part)
        if holder and (whole := by_id.get(repository_of(store, holder, create=False))) and whole is not part:
            yield Split(part, whole)
    for older, newer in combinations(known, 2):
        # A repository has no checkout left when another took its folder.
        was_displaced = older.commits and not (older.checkouts or older.remotes or newer.remotes)
        if (was_displaced or addresses[older.id] & addresses[newer.id]) and _share_history(older, newer):
            yield Split(newer, older)


def _holder_of(home: Home, known: KnownRepository) -> Checkout | None:
    """Return the jj workspace or the chosen folder that a folder outside git has proved to be in."""
    if len(known.checkouts) != 1 or known.checkouts[0].identity:
        return None
    if not os.path.isdir(folder := os.path.dirname(known.checkouts[0].path)):
        return None
    checkout = checkout_of(home, folder)
    if checkout.common == known.checkouts[0].path or has_git(checkout):
        return None
    return None if is_switched_off(load_recording(home), checkout) else checkout


def _git_folders(known: KnownRepository) -> list[str]:
    """Return the git folders that are still the ones that were registered."""
    return [each.path for each in known.checkouts if each.identity and identity_at(each.path) == each.identity]


def _addresses(known: KnownRepository) -> set[str]:
    """Return where a repository is, and its main remotes. Any other may be a template's, which many projects have."""
    if folders := _git_folders(known):
        return {*folders, *(remote for folder in folders for remote in remotes_at(folder)[:1])}
    return known.remotes if len(known.remotes) == 1 else set()


def _share_history(one: KnownRepository, other: KnownRepository) -> bool:
    if not one.commits.isdisjoint(other.commits):
        return True
    for first, second in permutations((one, other)):
        commits = first.commits.union(*(landmark_commits(folder, _GIT_SECONDS) for folder in _git_folders(first)))
        if any(holds_any(folder, commits, _GIT_SECONDS) for folder in _git_folders(second)):
            return True
    return False
