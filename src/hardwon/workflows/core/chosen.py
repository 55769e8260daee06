"""Applies the user's choice of what to record to a folder or a checkout, without opening the store."""

import os
from collections.abc import Iterable
from contextlib import suppress

from hardwon.home.folders import Home
from hardwon.home.recording import Recording, load_recording
from hardwon.model.errors import BadConfig
from hardwon.model.workspace.checkouts import Checkout
from hardwon.workspace.locate import locate, marks_of, remotes_at, remotes_of, superproject_of


def checkout_of(home: Home, folder: str) -> Checkout:
    """Return the checkout around a folder. Outside git, its top is where `init`, `on` or `off` was run."""
    checkout = locate(folder)
    with suppress(BadConfig):  # reading the settings reports it
        return with_chosen_top(load_recording(home), checkout)
    return checkout


def with_chosen_top(recording: Recording | None, checkout: Checkout) -> Checkout:
    """Return, for a folder outside git, the nearest chosen folder that holds it, and otherwise the checkout itself.

    The home folder and those above it hold no project together, though `init` is often run there.
    """
    if checkout.identity or not recording:
        return checkout
    folder, users_home = checkout.root, os.path.join(os.path.realpath(os.path.expanduser("~")), "")
    while folder != os.path.dirname(folder) and not users_home.startswith(os.path.join(folder, "")):
        if (mark := os.path.join(folder, ".git")) in recording.marks or mark in recording.off:
            return Checkout(folder, mark)
        folder = os.path.dirname(folder)
    return checkout


def is_switched_off(recording: Recording | None, checkout: Checkout) -> bool:
    """Return whether the user has switched the checkout's repository off."""
    return bool(recording and recording.off and _choice(recording, checkout) is False)


def is_recorded(recording: Recording | None, checkout: Checkout) -> bool:
    """Return whether hooks may record the checkout."""
    if recording is None or recording.everywhere:
        return not is_switched_off(recording, checkout)
    return bool(_choice(recording, checkout))


def _choice(recording: Recording, checkout: Checkout) -> bool | None:
    """Return whether the checkout was switched on or off, or None if neither.

    Without a choice of its own, a submodule has its superproject's, and a clone that of a checkout which now has the
    same remote.
    """
    marks = set(marks_of(checkout))
    if not marks.isdisjoint(recording.off):
        return False
    if not marks.isdisjoint(recording.marks):
        return True
    if (outer := superproject_of(checkout)) and (inherited := _choice(recording, outer)) is not None:
        return inherited
    if remotes := set(remotes_of(checkout)):
        if not remotes.isdisjoint(present_remotes(recording.off)):
            return False
        if not recording.everywhere and not remotes.isdisjoint(present_remotes(recording.marks)):
            return True
    return None


def present_remotes(marks: Iterable[str]) -> list[str]:
    """Return the main remote that each git folder among the marks has now."""
    return [remote for mark in marks if os.path.isabs(mark) for remote in remotes_at(mark)[:1]]
