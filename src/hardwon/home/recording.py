"""Stores which repositories hooks may record. It is a plain file, so that a hook elsewhere never opens the store."""

import json
from collections.abc import Collection

from hardwon.home.files import read_text, write_file
from hardwon.home.folders import Home
from hardwon.model.errors import BadConfig
from hardwon.model.record import Record

_FILE = "recording.json"


class Recording(Record):
    """The repositories that hooks may record: all or the chosen ones, less those that were switched off."""

    everywhere: bool
    marks: tuple[str, ...] = ()  # the git folders, identities and remotes of the chosen repositories
    off: tuple[str, ...] = ()  # and of those that were switched off

    def switched(self, marks: Collection[str], *, on: bool) -> "Recording":
        """Return a copy in which the repository with these marks is switched on or off."""
        others = tuple(mark for mark in self.off if mark not in marks)
        if on:
            return self._replace(marks=tuple(dict.fromkeys((*self.marks, *marks))), off=others)
        return self._replace(off=(*others, *marks))


def load_recording(home: Home) -> Recording | None:
    """Return the saved choice, or None until `init` has run: whoever registered a hook by hand wants it to record."""
    path = home.config_file(_FILE)
    if (text := read_text(path)) is None:
        return None
    try:
        data = json.loads(text)
        return Recording(data["everywhere"] is True, tuple(data["marks"]), tuple(data["off"]))
    except (ValueError, KeyError, TypeError) as error:
        raise BadConfig(f"{path} is damaged.", "Delete it, then run `hardwon init` in each repository.") from error


def save_recording(home: Home, recording: Recording) -> None:
    write_file(home.config_file(_FILE), json.dumps(recording._asdict(), indent=2).encode())
