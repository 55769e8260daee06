"""Starts upkeep, or the rest of a late hook's work, apart from the hook, so that the host does not wait."""

import os
import sys

from hardwon.home import system
from hardwon.home.folders import TRIAL_PREFIX, Home


def start_upkeep(home: Home) -> bool:
    """Start upkeep in a detached process and return True, unless HARDWON_UPKEEP is 0 or the home is an experiment's."""
    if os.environ.get("HARDWON_UPKEEP") == "0" or TRIAL_PREFIX in home.data:  # it would outlive a trial
        return False
    moved = {"HARDWON_HOME": os.path.dirname(home.data)} if os.environ.get("HARDWON_HOME") else {}  # it may be relative
    start_detached(["upkeep", "--background"], folder=home.data, variables=moved)  # a worktree must stay removable
    return True


def start_detached(arguments: list[str], *, variables: dict[str, str], folder: str = ".", stdin: bytes = b"") -> None:
    """Start `hardwon` in a process that outlives this one, unseen."""
    import subprocess

    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "hardwon", *arguments],
        cwd=folder,
        env={**os.environ, **variables},
        stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=system.background_flags(),
    )
    if process.stdin:
        with process.stdin:
            process.stdin.write(stdin)
