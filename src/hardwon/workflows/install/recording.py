"""Chooses the repositories that hooks record."""

from hardwon.home.folders import Home
from hardwon.home.recording import Recording, load_recording, save_recording
from hardwon.model.workspace.checkouts import Checkout
from hardwon.workflows.core.chosen import present_remotes
from hardwon.workspace.locate import marks_of


def is_everywhere(home: Home) -> bool:
    """Return whether the user has chosen to record every repository."""
    recording = load_recording(home)
    return recording is not None and recording.everywhere


def start_recording(home: Home, checkout: Checkout, *, everywhere: bool) -> None:
    """Switch recording on for a checkout, and save whether other repositories are recorded too."""
    current = load_recording(home) or Recording(everywhere=False)
    save_recording(home, current.switched(marks_of(checkout), on=True)._replace(everywhere=everywhere))


def switch(home: Home, checkout: Checkout, *, on: bool) -> None:
    """Switch recording on or off for one checkout's repository."""
    save_recording(home, (load_recording(home) or Recording(everywhere=True)).switched(marks_of(checkout), on=on))


def follow_remotes(home: Home) -> None:
    """Save the new remotes of the chosen checkouts, so that a clone is recorded even when they have been deleted."""
    if recording := load_recording(home):
        remotes = present_remotes(mark for mark in recording.marks if mark not in recording.off)
        if new := sorted({*remotes} - {*recording.marks}):
            save_recording(home, recording._replace(marks=(*recording.marks, *new)))


def stop_recording(home: Home) -> None:
    """Stop recording everywhere. A session that is still open keeps its hooks, and they must record nothing."""
    save_recording(home, (load_recording(home) or Recording(everywhere=False))._replace(everywhere=False, marks=()))
