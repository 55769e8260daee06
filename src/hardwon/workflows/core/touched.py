"""Chooses the repositories that an event belongs to: the one that it touches need not be the session's own."""

import os
from collections.abc import Sequence

from hardwon.home.config import load_settings
from hardwon.home.folders import Home
from hardwon.home.recording import Recording
from hardwon.model.errors import BadConfig
from hardwon.model.journal.events import Observation
from hardwon.model.workspace.checkouts import Checkout
from hardwon.workflows.core.chosen import is_recorded, is_switched_off
from hardwon.workspace.locate import may_be_a_top, read_checkout

_CHANGES_FOLDER = ("cd ", "pushd ", " -C ")
_MOST_PLACES, _MOST_WORDS, _LONGEST_COMMAND = 20, 40, 20_000


def checkouts_for(home: Home, recording: Recording | None, observation: Observation, own: Checkout) -> list[Checkout]:
    """Return the checkouts that an event belongs to, given the one that its session is in.

    That is `own` unless the event lies wholly in one other repository, which is recorded. `own` then still has
    what may bear on a check that is run there, which would otherwise seem to pass by itself, and its guard is asked.
    An event that goes to another has been found to touch no repository that is switched off.
    """
    try:
        other = _other_checkout(observation, own, _places(observation))
        # An argument may be only a tool or its settings, so a repository keeps the commands that were run in it.
        is_shared = other is None and bool(own.identity)
        other = other or _other_checkout(observation, own, _named_places(observation, own))
        if other is None or not _may_move(home, recording, observation, own, other):
            return [own]
    except (BadConfig, OSError, ValueError):  # the last is a path that no file can have
        return [own]
    is_shared = is_shared or observation.type == "guard" or not _only_checks(observation.command)
    return [other, own] if is_shared else [other]


def is_above_a_recorded_one(recording: Recording | None, own: Checkout) -> bool:
    """Return whether a repository that was chosen lies below a checkout, which is not itself switched off."""
    below = os.path.join(own.root, "")
    return bool(recording and any(mark.startswith(below) for mark in recording.marks)) and not is_switched_off(
        recording, own
    )


def _other_checkout(observation: Observation, own: Checkout, folders: list[str]) -> Checkout | None:
    places = {os.path.join(observation.cwd, place) for place in folders}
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


def _named_places(observation: Observation, own: Checkout) -> list[str]:
    """Return the folders of a command's arguments that exist, or its own folder for a call that has none."""
    command, cwd = observation.command, observation.cwd
    words = command.split(maxsplit=_MOST_WORDS)[1:_MOST_WORDS] if len(command) <= _LONGEST_COMMAND else []
    # Most commands name no other repository, and a few looks at the disk show that without parsing them.
    if not any(_has_another_top(folder, own) for folder in _folders_among(words, cwd)):
        return []
    from hardwon.runs.commands.parser import parse_command

    places, below = [], os.path.join(own.root, "")
    for call in parse_command(command):
        if call.directory != ".":
            return []
        if call.name != "echo":
            named = _folders_among(call.words[len(call.launcher) :], cwd)
            is_a_glance = call.only_looks and not all(os.path.realpath(each).startswith(below) for each in named)
            places += named if named and not is_a_glance else ["."]
    return places


def _folders_among(words: Sequence[str], cwd: str) -> list[str]:
    """Return each word that is a folder, and the folder of each that is a file, as in `--file=a.py` or `a.py::test`."""
    names = (word.rpartition("=")[2].partition("::")[0].strip("'\";)") for word in words)
    paths = (os.path.join(cwd, os.path.expanduser(name)) for name in names if name and name[0] != "-")
    return [path if os.path.isdir(path) else os.path.dirname(path) for path in paths if os.path.exists(path)]


def _has_another_top(folder: str, own: Checkout) -> bool:
    folder = os.path.abspath(folder)
    while folder not in (own.root, os.path.dirname(folder)):
        if may_be_a_top(folder):
            return True
        folder = os.path.dirname(folder)
    return False


def _may_move(
    home: Home, recording: Recording | None, observation: Observation, own: Checkout, other: Checkout
) -> bool:
    """Return whether the other is recorded, and the event has nothing to do with a repository that is switched off."""
    if is_switched_off(recording, own) or not is_recorded(recording, other):
        return False
    from hardwon.workflows.core.switched_off import withheld_if_off

    are_enabled = all(load_settings(home, checkout.root).enabled for checkout in (own, other))
    return are_enabled and withheld_if_off(home, observation, own.root) is observation


def _only_checks(command: str) -> bool:
    from hardwon.runs.commands.parser import parse_command

    return bool(command) and all(call.only_looks or call.job in ("test", "lint") for call in parse_command(command))
