"""Finds where Hardwon keeps its files. The key is under `config`, so that a copy of `data` alone is unreadable."""

import os
from contextlib import suppress

from hardwon.home import system
from hardwon.home.files import require_utf8
from hardwon.model.record import Record

TRIAL_VARIABLE, TRIAL_PREFIX, TRIAL_NOTE = "HARDWON_TRIAL", "hardwon-trial-", "trial"
DISTILLING_VARIABLE = "HARDWON_DISTILLING"  # set for the program that `distill` asks, so that it is not recorded
CHECKS_FLAG, ADVICE_FLAG = "has-checks", "has-advice"  # empty files beside the store: see store/memories/hook_flags.py
HELD_FOLDER = "held"  # see store/journal/held_pushes.py


class Home(Record):
    """The paths of Hardwon's data folder and configuration folder."""

    data: str
    config: str

    def data_file(self, name: str) -> str:
        return os.path.join(self.data, name)

    def config_file(self, name: str) -> str:
        return os.path.join(self.config, name)

    def has_checks(self) -> bool:
        """Return whether a rule in any repository may have a check."""
        return os.path.exists(self.data_file(CHECKS_FLAG))

    def has_advice(self) -> bool:
        """Return whether any repository may have a rule or a remedy to give before a command."""
        return os.path.exists(self.data_file(ADVICE_FLAG))


def find_home() -> Home:
    """Return the user's home or, inside a trial of `eval run`, the trial's own."""
    home = _users_home()
    require_utf8(home.data, "Set HARDWON_HOME to another folder.")
    return home_in(trial) if (trial := os.environ.get(TRIAL_VARIABLE) or _trial_around(home)) else home


def home_in(base: str) -> Home:
    """Return the home whose two folders are both under `base`."""
    return Home(os.path.join(base, "data"), os.path.join(base, "config"))


def noted_trial(home: Home) -> str:
    """Return the folder of the trial that is running, or that was when `eval run` was killed, or an empty string.

    The experiment's other trials lie beside it.
    """
    with suppress(FileNotFoundError), open(home.data_file(TRIAL_NOTE), "rb") as note:
        return os.fsdecode(note.read())
    return ""


def _trial_around(home: Home) -> str:
    """Return the trial whose folder this process is running in, or an empty string.

    Some hosts withhold HARDWON_TRIAL from hooks and servers. The user's own note vouches for the folder.
    """
    with suppress(OSError):
        if TRIAL_PREFIX in (cwd := os.getcwd()) and (trial := noted_trial(home)):
            return trial if os.path.join(cwd, "").startswith(os.path.join(trial, "")) else ""
    return ""


def _users_home() -> Home:
    # platformdirs would do this, at the price of pathlib in every hook.
    if chosen := os.environ.get("HARDWON_HOME"):
        base = os.path.abspath(os.path.expanduser(chosen))
    elif applications := system.application_folder():
        base = os.path.join(applications, "hardwon")
    else:
        data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
        config = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        return Home(os.path.join(data, "hardwon"), os.path.join(config, "hardwon"))
    return home_in(base)
