"""Reads what Codex's hooks and its transcripts share: a prompt, and the item that has a command's exit code."""

from hardwon.home import system
from hardwon.hosts.fields import Json, integer, string, table
from hardwon.model.journal.events import Observation


def request_in(prompt: str) -> str:
    """Return what the person typed, without the open tabs or attached files that an IDE or the app put before it."""
    has_preamble = prompt.lstrip().startswith("# ")
    return prompt.rpartition("\n## My request for Codex:")[2].strip() if has_preamble else prompt


def with_execution(base: Observation, item: Json) -> Observation:
    """Return `base` with the exit code, folder and duration that the item gives."""
    folder = system.path_of_url(string(item, "cwd"))
    seconds, nanoseconds = (integer(table(item, "duration"), name) for name in ("secs", "nanos"))
    duration = None if seconds is None else seconds * 1000 + (nanoseconds or 0) // 1_000_000
    return base._replace(exit_code=integer(item, "exit_code"), cwd=folder or base.cwd, duration_ms=duration)
