"""Locates OpenCode's plugins, settings and sessions. It has no command hooks, so a plugin of ours runs our hook."""

import glob
import json
import os
import re
from collections.abc import Collection, Iterator
from importlib.resources import files

from hardwon.hosts import HOOKED
from hardwon.hosts.fields import Json
from hardwon.hosts.hook_settings import SettingsFile, read_settings, refusal
from hardwon.hosts.mcp_settings import spellings_with_ours

PROGRAM = "opencode"
STILL_TO_DO = "Restart OpenCode: it loads its plugins when it starts."
MCP_SECTION = "mcp"
_EVERY_EVENT = "every event"


class _Plugin:
    """The hook layout of our plugin, where the whole file is ours."""

    def read(self, path: str) -> SettingsFile:
        return read_settings(path, holds_hooks=False)

    def commands(self, settings: SettingsFile) -> dict[str, str]:
        line = re.search(r'(?m)^const COMMAND = ("(?:[^"\\\n]|\\["\\]|\\u[0-9a-f]{4})+")', settings.text)
        return {_EVERY_EVENT: json.loads(line[1], strict=False)} if line else {}

    def with_entries(self, settings: SettingsFile, entries: dict[str, list[Json]], keep: Collection[str] = ()) -> str:
        is_theirs = settings.text.strip() and "`hardwon init`" not in settings.text
        if not entries:
            return settings.text if is_theirs else ""
        if is_theirs:
            raise refusal(settings.path, ValueError("it is a plugin that Hardwon did not write"))
        command = json.dumps(entries[_EVERY_EVENT][0]["command"])
        source = files(__package__).joinpath("plugin.js").read_text(encoding="utf-8")
        return source.replace("const COMMAND = null", f"const COMMAND = {command}")

    def to_keep(self, settings: SettingsFile) -> list[str]:
        return []


HOOKS = _Plugin()


def folder() -> str:
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")


def settings_path() -> str:
    return os.path.join(folder(), "plugins", "hardwon.js")


def mcp_settings_path() -> str:
    """Return the file that has our entry; else `opencode.json`, or `.jsonc` if only that exists. Both are read."""
    plain = os.path.join(folder(), "opencode.json")
    if ours := spellings_with_ours(plain, MCP_SECTION):
        return ours[-1]
    return f"{plain}c" if os.path.exists(f"{plain}c") and not os.path.exists(plain) else plain


def mcp_entry(server: Json) -> Json:
    return {"type": "local", "command": [server["command"], *server["args"]], "environment": server["env"]}


def entries(command: str) -> dict[str, list[Json]]:
    return {_EVERY_EVENT: [{"command": command}]}


def has_bundle() -> bool:
    return False


def transcripts_of(roots: list[str]) -> Iterator[str]:
    data = os.path.join(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"), "opencode")
    yield from sorted(glob.glob(os.path.join(glob.escape(data), HOOKED["opencode"].database)))
