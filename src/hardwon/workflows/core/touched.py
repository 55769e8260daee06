"""Chooses the repositories that an event belongs to: the one that it touches need not be the session's own."""

import os

from hardwon.home.config import load_settings
from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.model.errors import BadConfig
from hardwon.model.journal.events import Observation
from hardwon.model.workspace.checkouts import Checkout
from hardwon.workflows.core.chosen import is_recorded, is_switched_off
from hardwon.workspace.locate import read_checkout

_CHANGES_FOLDER = ("cd ", "pushd ", " -C ")  # without one of these, a command is not parsed
_MOST_PLACES, _LONGEST_COMMAND = 20, 20_000


def checkouts_for(home: Home, observation: Observation, own: Checkout) -> list[Checkout]:
    """Return the checkouts that an event belongs to, given the one that its session is in.

    That is `own` unless the event lies wholly in one other repository, which is recorded. `own` then still has
    what may bear on a check that is run there, which would otherwise seem to pass by itself, and its guard is asked.
    """
    try:
        other = _other_checkout(observation, own)
        if other is None or not _may_move(home, observation, own, other):
            return [own]
    except (BadConfig, OSError, ValueError):  # the last is a path that no file can have
        return [own]
    is_shared = observation.type == "guard" or not _only_checks(observation.command)
    return [other, own] if is_shared else [other]


def _other_checkout(observation: Observation, own: Checkout) -> Checkout | None:
    places = {os.path.join(observation.cwd, place) for place in _places(observation)}
    if len(places) > _MOST_PLACES or places <= {os.path.join(own.root, ".")}:
        return None
    if observation.command:  # a folder that is not there was never entered, or the host reports where the command ended
        places = {place if os.path.isdir(place) else observation.cwd for place in places}
    found = {checkout.root: checkout for checkout in map(read_checkout, places)}
    other = found.popitem()[1]
    if found or not other.identity or other.common == own.common:
        return None
    # Package managers and dotfiles are repositories too, and to look into one is not to work on it.
    is_a_glance = observation.type == "read" and not other.root.startswith(os.path.join(own.root, ""))
    return None if is_a_glance or other.root == os.path.realpath(os.path.expanduser("~")) else other


def _places(observation: Observation) -> list[str]:
    """Return the folders in which a command runs, or those of the files that a tool reads or edits."""
    if len(observation.command) > _LONGEST_COMMAND or not any(cue in observation.command for cue in _CHANGES_FOLDER):
        paths = (*observation.paths, *(change.path for change in observation.changes))
        return [os.path.dirname(path) or "." for path in paths] or ["."]
    from hardwon.runs.commands.parser import parse_command

    places = []
    for call in parse_command(observation.command):
        # Claude Code's hook reports the folder that a command ended in, so `cd ..` must not be taken a second time.
        folder = os.path.expanduser(call.directory) if call.directory.strip("./") else "."
        is_redirected = call.name.startswith("git ") and "-C" in call.words[:-1]
        if call.name != "echo":
            places.append(os.path.join(folder, call.words[call.words.index("-C") + 1]) if is_redirected else folder)
    return places


def _may_move(home: Home, observation: Observation, own: Checkout, other: Checkout) -> bool:
    """Return whether the other is recorded, and the event has nothing to do with a repository that is switched off."""
    recording = load_recording(home)
    if is_switched_off(recording, own) or not is_recorded(recording, other):
        return False
    from hardwon.workflows.core.switched_off import withheld_if_off

    are_enabled = all(load_settings(home, checkout.root).enabled for checkout in (own, other))
    return are_enabled and withheld_if_off(home, observation, own.root) is observation


def _only_checks(command: str) -> bool:
    from hardwon.runs.commands.parser import parse_command

    return bool(command) and all(call.only_looks or call.job in ("test", "lint") for call in parse_command(command))
