"""What the modules in a host's folder provide."""

from collections.abc import Iterator
from typing import Protocol

from hardwon.hosts.fields import Json
from hardwon.hosts.transcript_files import Transcript
from hardwon.model.events import Observation


class HookDialect(Protocol):
    def observe(self, event: str, payload: Json) -> Observation | None:
        """None for an event that is not recorded."""

    def reply(self, event: str, context: str, notice: str) -> Json | None:
        """`context` is for the model, `notice` for the person. None for an event that cannot carry them."""

    def hold(self, reason: str, *, may_ask: bool) -> Json:
        """Keeps a command from running. With `may_ask` a person may let it run, if the host can ask them."""


class HostSetup(Protocol):
    PROGRAM: str
    STILL_TO_DO: str  # what the user must do before the hooks run

    def settings_path(self) -> str: ...

    def mcp_settings_path(self) -> str: ...

    def mcp_entry(self, server: Json) -> Json:
        """`server` has the `command`, `args` and `env` that every host takes."""

    def entries(self, command: str) -> dict[str, Json]:
        """One hook group for each event."""

    def transcripts_of(self, roots: list[str]) -> Iterator[str]:
        """Transcripts that may belong to these worktrees; the importer checks each one's own folder."""


class TranscriptFormat(Protocol):
    def recognises(self, row: Json) -> bool: ...

    def read(self, transcript: Transcript) -> Iterator[Observation]: ...
