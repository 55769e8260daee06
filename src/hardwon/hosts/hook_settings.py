"""Adds our hooks to a host's settings file, and takes them out, touching nothing else in it."""

import re
import shlex
import subprocess
from collections.abc import Collection
from typing import Any, NamedTuple

from hardwon.home import system
from hardwon.home.files import BOM, encoding_of, read_bytes
from hardwon.hosts import json_text
from hardwon.hosts.fields import Json, string, tables
from hardwon.model.errors import BadInput

_OURS = r"""hardwon(?i:\.exe)?['"]? hook [\w-]+"""
_POWERSHELL_END = " 2>$null; exit 0"
_RUN_BY_CMD = ("opencode",)  # on Windows. The other hosts run a hook in PowerShell, or in no shell


class SettingsFile(NamedTuple):
    """A host's settings file as it was read, with what is needed to write it back in the same form."""

    path: str
    text: str  # empty for a file that does not exist
    encoding: str
    hooks: Json
    mark: str = ""  # its byte order mark

    def encode(self, text: str) -> bytes:
        """Encode `text` with this file's encoding and byte order mark."""
        return (self.mark + text).encode(self.encoding)


def hook_command(program: list[str], host: str, variables: dict[str, str]) -> str:
    """Return the shell command that a host runs as our hook.

    It always exits 0: Gemini CLI blocks the agent when a hook's program is missing, as it is once we are removed.
    """
    words = [*program, "hook", host]
    if system.is_windows() and host not in _RUN_BY_CMD:
        # No other variable moves the store on Windows, and a hook that has no shell can be given none.
        return _in_powershell([*words, *(["--home", variables["HARDWON_HOME"]] if "HARDWON_HOME" in variables else [])])
    if system.is_windows():
        setting = "".join(f"set {name}={value}&& " for name, value in variables.items())
        return f'cmd /c "{setting}{subprocess.list2cmdline(words)} 2>nul || exit 0"'
    setting = "".join(f"{name}={shlex.quote(value)} " for name, value in variables.items())
    return f"{setting}{shlex.join(words)} 2>/dev/null || true"


def _in_powershell(words: list[str]) -> str:
    quoted = (
        word if re.fullmatch(r"[\w-]+", word) else "'" + re.sub("['‘’]", r"\g<0>\g<0>", word) + "'" for word in words
    )
    return f"& {' '.join(quoted)}{_POWERSHELL_END}"


def words_of(command: str) -> list[str]:
    """Return the words of a hook's command. Raise ValueError if a quote is never closed."""
    if not command.startswith("& "):
        return shlex.split(command, comments=True, posix=not system.is_windows())
    words = re.findall(r"'((?:[^']|'')*)'|(\S+)", command[2:].removesuffix(_POWERSHELL_END))
    return [bare or re.sub(r"(['‘’])\1", r"\1", quoted) for quoted, bare in words]


def is_for_another_shell(command: str, host: str) -> bool:
    """Return whether an earlier release wrote the command for `cmd`, which is not what this host runs it in."""
    return command.startswith("cmd /c ") and host not in _RUN_BY_CMD


def without_a_shell(hooks: Json) -> Json:
    """Return a hook group in Claude Code's exec form, in which a program and its arguments are given apart."""
    [handler] = hooks["hooks"]
    program, *arguments = words_of(handler["command"]) or [""]
    return {"hooks": [{**handler, "command": program, "args": arguments}]}


def naming_event(command: str, event: str) -> str:
    """Add the event's name to a hook command, for a host whose payloads do not say which event they are."""
    return re.sub(_OURS, rf"\g<0> {event}", command, count=1)


def group(command: str, timeout: int, **more: object) -> Json:
    """Return a hook group whose one handler runs `command`. The timeout is in the host's own unit."""
    return {"hooks": [{"type": "command", **more, "command": command, "timeout": timeout}]}


def read_settings(path: str, *, holds_hooks: bool = True) -> SettingsFile:
    """Read a settings file, which need not exist. Raise BadInput if it cannot be edited safely."""
    try:
        data = read_bytes(path) or b""
        encoding = encoding_of(data[:4])
        marked = data.decode(encoding)
        text = marked.removeprefix(BOM)
        hooks = json_text.load(text).get("hooks", {}) if holds_hooks else {}
        if not isinstance(hooks, dict):
            raise ValueError("`hooks` is not an object")
    except (OSError, ValueError, RecursionError) as error:
        raise refusal(path, error) from error
    return SettingsFile(path, text, encoding, hooks, BOM if marked != text else "")


class JsonHooks(NamedTuple):
    """The layout `{"hooks": {EVENT: [ENTRY]}}`. An entry is a handler, or a group that has its own `hooks`."""

    version: int | None = None  # that the host wants beside them

    def read(self, path: str) -> SettingsFile:
        return read_settings(path)

    def commands(self, settings: SettingsFile) -> dict[str, str]:
        return {event: _command(handlers[0]) for event, handlers in our_handlers(settings).items()}

    def with_entries(self, settings: SettingsFile, entries: dict[str, list[Json]], keep: Collection[str] = ()) -> str:
        hooks, text = dict(settings.hooks), settings.text
        for event in dict.fromkeys([*entries, *our_handlers(settings)]):
            if not isinstance(present := hooks.get(event, []), list):
                raise refusal(settings.path, ValueError(f"`hooks.{event}` is not a list"))
            hooks[event] = _in_place_of_ours(present, entries.get(event, []))
            if not hooks[event] and event not in keep:
                del hooks[event]
        if hooks == settings.hooks:
            return text
        if self.version and hooks and "version" not in json_text.load(text):
            text = json_text.replace_member(text, "version", self.version)
        text = json_text.replace_member(text, "hooks", hooks if hooks or "hooks" in keep else None)
        is_ours = self.version and not entries and "version" not in keep and (not hooks or "hooks" in keep)
        return json_text.replace_member(text, "version", None) if is_ours else text

    def to_keep(self, settings: SettingsFile) -> list[str]:
        present = json_text.load(settings.text)
        empty = [event for event, entries in settings.hooks.items() if not entries]
        return [*empty, *(name for name in ("hooks", "version") if name in present)]


def our_handlers(settings: SettingsFile) -> dict[str, list[Json]]:
    """Return the handlers in a settings file that run our hook, by event."""
    found = {
        event: [one for table in tables(entries) for one in (table, *tables(table.get("hooks"))) if _is_ours(one)]
        for event, entries in settings.hooks.items()
    }
    return {event: handlers for event, handlers in found.items() if handlers}


def _in_place_of_ours(present: list[Any], wanted: list[Json]) -> list[Any]:
    """Return an event's entries with ours replaced by `wanted`.

    Codex remembers an approval by the hook's position, so ours keep their places and move no other.
    """
    ours = iter(wanted)
    kept = [next(ours, None) if theirs is None else theirs for theirs in map(_without_ours, present)]
    return [entry for entry in (*kept, *ours) if entry is not None]


def _command(handler: Json) -> str:
    if isinstance(arguments := handler.get("args"), list) and arguments:
        return _in_powershell([string(handler, "command"), *map(str, arguments)])
    return string(handler, "command", "bash", "powershell")


def _is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(re.search(_OURS, _command(handler)))


def _without_ours(entry: Any) -> Any:
    if _is_ours(entry):
        return None
    if not isinstance(entry, dict) or not any(map(_is_ours, tables(entry.get("hooks")))):
        return entry
    theirs = [handler for handler in entry["hooks"] if not _is_ours(handler)]
    return {**entry, "hooks": theirs} if theirs else None


def refusal(path: str, error: Exception) -> BadInput:
    """Return the error for a settings file that cannot be edited safely."""
    return BadInput(
        f"{path} cannot be edited safely: {error}.", "Correct it and run this again; it has not been changed."
    )
