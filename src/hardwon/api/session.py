"""Lets a custom agent report what it does, as a host's hooks would, and returns what they would push."""

import json
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Self

from hardwon.model.errors import BadInput, HardwonError
from hardwon.model.ids import new_id
from hardwon.model.journal.events import EventType, FileChange, Observation, Origin
from hardwon.model.workspace.diffs import diff_texts
from hardwon.privacy.redactor import Redactor
from hardwon.workflows.live.observe import observe
from hardwon.workflows.startup.open_context import ContextFactory
from hardwon.workspace.files import inside
from hardwon.workspace.locate import locate

_TEXTS = ("text", "command", "output", "tool")


class Session(ABC):
    """One run of an agent of your own, which reports each thing that it does.

    Each method but `end` returns text for the model's next request, or an empty string. A `with` block ends it.
    """

    def __init__(self, name: str, folder: str) -> None:
        self.id, self._folder = name or new_id("p"), os.path.realpath(folder)
        self._has_ended = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        try:
            if not self._has_ended:
                self.end()
        except HardwonError:
            if error is None:  # it must not hide the block's own
                raise

    def start(self) -> str:
        """Report that the session has started, and return its opening brief, if any."""
        return self._report("session_start")

    def prompt(self, text: str) -> str:
        """Report the user's prompt, and return any text to push to the model."""
        return self._report("prompt", text=text)

    def ran(self, command: str, output: str, exit_code: int | None) -> str:
        """Report a command that ran, and return any text to push, such as a known fix for its failure.

        Pass None for an exit code that is not known.
        """
        if type(exit_code) not in (int, type(None)):
            raise BadInput("An exit code is a whole number, or None.", "Correct the call.")
        return self._report("command", command=command, output=output, exit_code=exit_code)

    def read(self, path: str | os.PathLike[str]) -> str:
        """Report that the agent read a file, and return any text to push to the model."""
        return self._report("read", paths=(self._inside(path),))

    def edited(self, path: str | os.PathLike[str], before: str, after: str) -> str:
        """Report a file's text before and after an edit, and return any text to push. A new file has before=""."""
        change = FileChange(self._inside(path), diff_texts(before, after), "update" if before else "create")
        return self._report("edit", paths=(change.path,), changes=(change,))

    def called(
        self, tool: str, arguments: Mapping[str, Any] | None = None, *, error: str | BaseException | None = None
    ) -> str:
        """Report a call of any other tool, with its error if it failed, and return any text to push."""
        if not tool or not isinstance(arguments, Mapping | None):
            raise BadInput("A call has a tool's name, and a dictionary of arguments or none.", "Correct the call.")
        try:
            text = json.dumps(dict(arguments), ensure_ascii=False, default=str) if arguments else ""
        except (TypeError, ValueError, RecursionError) as cause:
            raise BadInput(
                "The arguments cannot be written as JSON.", "Give them string keys, and no cycle."
            ) from cause
        output = f"{type(error).__name__}: {error}" if isinstance(error, BaseException) else error or ""
        return self._report("tool", tool=tool, text=text, output=output)

    def corrected(self, text: str, *, command: str = "", path: str | os.PathLike[str] = "", tool: str = "") -> str:
        """Report that the user refused or corrected a step, in their own words, and return any text to push.

        `command`, `path` or `tool` says which step. Upkeep makes a memory of words that outlast the moment.
        """
        paths = (self._inside(path),) if path else ()
        return self._report("rejection", text=text, command=command, paths=paths, tool=tool)

    def said(self, message: str) -> str:
        """Report the agent's closing message, which ends its turn, and return any text to push."""
        return self._report("message", text=message)

    def end(self) -> None:
        """Report that the session has ended."""
        self._report("session_end")

    def _inside(self, path: str | os.PathLike[str]) -> str:
        root = locate(self._folder).root
        return os.path.join(root, inside(root, os.fspath(path), self._folder))

    def _report(self, kind: EventType, **fields: Any) -> str:
        if wrong := [name for name in _TEXTS if not isinstance(fields.get(name, ""), str)]:
            raise BadInput(f"The {wrong[0]} must be a string.", "Decode it first.")
        self._has_ended = kind == "session_end"
        return self._send(Observation(kind, Origin("python", self.id, "hook"), time.time(), self._folder, **fields))

    @abstractmethod
    def _send(self, observation: Observation) -> str: ...


class LocalSession(Session):
    """A session that is recorded in this machine's store."""

    def __init__(self, open_context: ContextFactory, name: str, folder: str) -> None:
        super().__init__(name, folder)
        self._open_context = open_context

    def _send(self, observation: Observation) -> str:
        with self._open_context() as ctx:
            push = observe(ctx.home, observation, ctx.checkout)
        return push.text if push else ""


class RemoteSession(Session):
    """A session that is redacted on this machine, and recorded on a team's server."""

    def __init__(self, post: Callable[[dict[str, Any]], str], name: str) -> None:
        super().__init__(name, os.getcwd())
        self._post = post

    def _send(self, observation: Observation) -> str:
        # The server redacts too, but only this process knows the secrets in its own environment.
        redactor, checkout = Redactor(environment=os.environ), locate(self._folder)
        changes = [
            {**change._asdict(), "diff": "" if redactor.withholds(change.path) else redactor.redact(change.diff)}
            for change in observation.changes
        ]
        return self._post(
            {
                **{name: getattr(observation, name) for name in ("type", "cwd", "exit_code", "paths")},
                **{name: redactor.redact(getattr(observation, name)) for name in _TEXTS},
                **{name: getattr(checkout, name) for name in ("root", "branch", "commit")},
                "id": new_id("r", 8),
                "session": self.id,
                "changes": changes,
                "platform": sys.platform if sys.platform in ("linux", "darwin", "win32") else "",
            }
        )
