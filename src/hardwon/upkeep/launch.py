"""Starts `hardwon upkeep` apart from the hook that asked for it, so that the host does not wait."""

import os
import sys

from hardwon.home import system
from hardwon.home.folders import TRIAL_PREFIX, Home


def start_upkeep(home: Home) -> None:
    """Start upkeep in a detached process, unless HARDWON_UPKEEP is 0 or the home is an experiment's."""
    if os.environ.get("HARDWON_UPKEEP") == "0" or TRIAL_PREFIX in home.data:  # it would outlive a trial
        return
    import subprocess

    environment = dict(os.environ)
    if environment.get("HARDWON_HOME"):  # it may be relative to the folder that is being left
        environment["HARDWON_HOME"] = os.path.dirname(home.data)
    subprocess.Popen(
        [sys.executable, "-P", "-m", "hardwon", "upkeep", "--background"],
        cwd=home.data,  # never the worktree, which must stay free to be removed
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=system.background_flags(),
    )
