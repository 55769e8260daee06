"""Which repositories hooks may record. It is a plain file, so that a hook elsewhere never opens the store."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from hardwon.home.files import read_text, write_file
from hardwon.home.folders import Home
from hardwon.model.errors import BadConfig

_FILE = "recording.json"


class Recording(NamedTuple):
    everywhere: bool
    marks: tuple[str, ...] = ()  # the git folders, identities and remotes of the chosen repositories

    def covers(self, marks: Iterable[str]) -> bool:
        return self.everywhere or any(mark in self.marks for mark in marks)


def load_recording(home: Home) -> Recording | None:
    """None until `init` has run: whoever registered a hook by hand wants it to record."""
    path = home.config_file(_FILE)
    if (text := read_text(path)) is None:
        return None
    try:
        data = json.loads(text)
        return Recording(data["everywhere"] is True, tuple(data["marks"]))
    except (ValueError, KeyError, TypeError) as error:
        raise BadConfig(f"{path} is damaged.", "Delete it, then run `hardwon init` in each repository.") from error


def save_recording(home: Home, recording: Recording) -> None:
    write_file(home.config_file(_FILE), json.dumps(recording._asdict(), indent=2).encode())
