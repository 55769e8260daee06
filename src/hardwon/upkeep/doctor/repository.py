"""Checks that git answers a hook in time here, and that the repository's memory is indexed and in one piece."""

import os
import shlex
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress

from hardwon.home.folders import Home
from hardwon.model.errors import HardwonError
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.opening import open_store, store_exists
from hardwon.upkeep.doctor.check import HealthCheck
from hardwon.upkeep.splits import find_splits, is_shared
from hardwon.workflows.core.repository import repository_of
from hardwon.workflows.knowledge.indexing import describe_unindexed
from hardwon.workflows.transfer.backlog import left as transcripts_left
from hardwon.workspace.dirty_files import MAX_SECONDS, STATUS_FLAGS
from hardwon.workspace.git import complaint
from hardwon.workspace.locate import has_git

_COST = "so edits made through the shell go unseen"


def check_git(checkout: Checkout) -> HealthCheck:
    """Check that git is installed, accepts this checkout, and lists its changed files within a hook's time."""
    if not (path := shutil.which("git")):
        return HealthCheck("git", "warning", f"git is not on PATH, {_COST}.", "Install git.")
    started = time.monotonic()
    refusal = complaint(checkout.root, "status", *STATUS_FLAGS, seconds=10) if has_git(checkout) else ""
    seconds = time.monotonic() - started
    if "safe.directory" in refusal:
        detail = f"git refuses this checkout, which another user owns, {_COST} and fixes stay unverified."
        remedy = f"If you trust it, run `git config --global --add safe.directory {shlex.quote(checkout.root)}`."
        return HealthCheck("git", "warning", detail, remedy)
    if refusal:
        detail = f"`git status` fails here, {_COST} and fixes stay unverified: {refusal.splitlines()[0]}"
        return HealthCheck("git", "warning", detail, "Run `git status`, and put right what it reports.")
    if seconds > MAX_SECONDS:
        detail = (
            f"`git status` took {seconds:.2f} s and a hook waits {MAX_SECONDS} s, {_COST} and fixes stay unverified."
        )
        remedy = "Run `git status` once to refresh its index, and add large untracked folders to .gitignore."
        return HealthCheck("git", "warning", detail, remedy)
    return HealthCheck("git", "ok", f"{path}.")


def check_indexing(home: Home, checkout: Checkout) -> Iterator[HealthCheck]:
    """Yield how many documents wait to be indexed, if any do. That is no fault."""
    with suppress(HardwonError):  # the store has its own check
        if left := describe_unindexed(home, checkout):
            yield HealthCheck("documents", "ok", left)


def check_backlog(home: Home, checkout: Checkout) -> Iterator[HealthCheck]:
    """Yield how much is left of the past transcripts that `init` began on, if any is. That is no fault."""
    with suppress(HardwonError):  # the store has its own check
        if left := transcripts_left(home, checkout):
            yield HealthCheck("transcripts", "ok", f"{left} Upkeep goes on with them; `hardwon upkeep` finishes now.")


def check_splits(home: Home, checkout: Checkout) -> Iterator[HealthCheck]:
    """Yield a warning for each other repository in the store that is really this one."""
    if not store_exists(home):
        return
    with suppress(HardwonError), open_store(home, timeout=2) as store:  # the store has its own check
        here = repository_of(store, checkout, create=False)
        for split in find_splits(home, store):
            if here in (split.part.id, split.whole.id):
                other = split.whole if here == split.part.id else split.part
                folder = next((each.path.removesuffix(f"{os.sep}.git") for each in other.checkouts), "")
                remedy = f"Run `hardwon link {shlex.quote(folder)}`, which shares both." if folder else ""
                detail = f"Part of this repository's memory is kept apart, under {folder or other.id}."
                yield HealthCheck(
                    "repository", "warning", detail, remedy if is_shared(store, split) else "Run `hardwon upkeep`."
                )
