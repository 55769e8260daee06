"""For an agent of your own: it reports what it does, as a host's hooks would, and is told what they would push."""

import os
import time
from typing import Any

from hardwon.api.desks import Visit
from hardwon.model.diffs import diff_texts
from hardwon.model.errors import BadInput
from hardwon.model.events import EventType, FileChange, Observation, Origin
from hardwon.model.ids import new_id
from hardwon.workflows.observe import observe
from hardwon.workspace.files import inside


class Session:
    """Each method returns text for the model's next request, or an empty string."""

    def __init__(self, visit: Visit, name: str) -> None:
        self._visit, self.id = visit, name or new_id("p")

    def start(self) -> str:
        return self._report("session_start")

    def prompt(self, text: str) -> str:
        return self._report("prompt", text=text)

    def ran(self, command: str, output: str, exit_code: int | None) -> str:
        if type(exit_code) not in (int, type(None)):
            raise BadInput("An exit code is a whole number, or None.", "Correct the call.")
        return self._report("command", command=command, output=output, exit_code=exit_code)

    def read(self, path: str | os.PathLike[str]) -> str:
        return self._report("read", paths=(self._inside(path),))

    def edited(self, path: str | os.PathLike[str], before: str, after: str) -> str:
        change = FileChange(self._inside(path), diff_texts(before, after), "update" if before else "create")
        return self._report("edit", paths=(change.path,), changes=(change,))

    def said(self, message: str) -> str:
        """The agent's closing message, which ends its turn."""
        return self._report("message", text=message)

    def end(self) -> None:
        self._report("session_end")

    def _inside(self, path: str | os.PathLike[str]) -> str:
        with self._visit() as here:
            return os.path.join(here.checkout.root, inside(here.checkout.root, os.fspath(path), here.folder))

    def _report(self, kind: EventType, **fields: Any) -> str:
        if wrong := [name for name in ("text", "command", "output") if not isinstance(fields.get(name, ""), str)]:
            raise BadInput(f"The {wrong[0]} must be a string.", "Decode it first.")
        with self._visit() as here:
            observation = Observation(kind, Origin("python", self.id, "hook"), time.time(), here.folder, **fields)
            push = observe(here.home, observation, here.checkout)
        return push.text if push else ""
