"""Adds our hooks to a host's settings file, and takes them out, touching nothing else in it."""

import codecs
import os
import re
import shlex
import subprocess
import sys
from typing import Any, NamedTuple

from hardwon.home.files import encoding_of
from hardwon.hosts import json_text
from hardwon.hosts.fields import Json, string, tables
from hardwon.model.errors import BadInput

_OURS = r"""hardwon(?:\.exe)?['"]? hook [\w-]+"""


class SettingsFile(NamedTuple):
    path: str
    text: str  # empty for a file that does not exist
    encoding: str
    hooks: Json

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding)


def hook_command(program: list[str], host: str, variables: dict[str, str]) -> str:
    """Always exits 0: Gemini CLI blocks the agent when a hook's program is missing, as it is once we are removed."""
    words = [*program, "hook", host]
    if sys.platform == "win32":
        setting = "".join(f"set {name}={value}&& " for name, value in variables.items())
        return f'cmd /c "{setting}{subprocess.list2cmdline(words)} 2>nul || exit 0"'
    setting = "".join(f"{name}={shlex.quote(value)} " for name, value in variables.items())
    return f"{setting}{shlex.join(words)} 2>/dev/null || true"


def group(command: str, timeout: int, **more: str) -> Json:
    return {"hooks": [{"type": "command", **more, "command": command, "timeout": timeout}]}


def read_settings(path: str, *, holds_hooks: bool = True) -> SettingsFile:
    try:
        data = b""
        if os.path.exists(path):
            with open(path, "rb") as file:
                data = file.read()
        text = codecs.decode(data, encoding := encoding_of(data[:4]))
        hooks = json_text.load(text).get("hooks", {}) if holds_hooks else {}
        if not isinstance(hooks, dict):
            raise ValueError("`hooks` is not an object")
    except (OSError, ValueError, RecursionError) as error:
        raise refusal(path, error) from error
    return SettingsFile(path, text, encoding, hooks)


def our_handlers(settings: SettingsFile) -> dict[str, list[Json]]:
    found = {
        event: [handler for each in tables(groups) for handler in tables(each.get("hooks")) if _is_ours(handler)]
        for event, groups in settings.hooks.items()
    }
    return {event: handlers for event, handlers in found.items() if handlers}


def with_entries(settings: SettingsFile, entries: dict[str, Json], keep_empty: tuple[str, ...] = ()) -> str:
    """The file's text with exactly these hooks of ours. Lists that we empty go too, but for `keep_empty`."""
    hooks, present = dict(settings.hooks), our_handlers(settings)
    for event in dict.fromkeys([*entries, *present]):
        groups = hooks.get(event, [])
        if not isinstance(groups, list):
            raise refusal(settings.path, ValueError(f"`hooks.{event}` is not a list"))
        theirs = [_without_ours(each) for each in groups]
        hooks[event] = [each for each in theirs if each is not None]
        if event in entries:
            # Codex remembers an approval by the hook's position, so ours keeps its place and moves no other.
            hooks[event].insert(theirs.index(None) if None in theirs else len(theirs), entries[event])
        elif not hooks[event] and event not in keep_empty:
            del hooks[event]
    if hooks == settings.hooks:
        return settings.text
    return json_text.replace_member(settings.text, "hooks", hooks if hooks or "hooks" in keep_empty else None)


def _is_ours(handler: Any) -> bool:
    return isinstance(handler, dict) and bool(re.search(_OURS, string(handler, "command")))


def _without_ours(each: Any) -> Any:
    if not isinstance(each, dict) or not any(map(_is_ours, tables(each.get("hooks")))):
        return each
    theirs = [handler for handler in each["hooks"] if not _is_ours(handler)]
    return {**each, "hooks": theirs} if theirs else None


def refusal(path: str, error: Exception) -> BadInput:
    return BadInput(
        f"{path} cannot be edited safely: {error}.", "Correct it and run this again; it has not been changed."
    )
