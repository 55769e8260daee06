"""Locates Copilot's settings and transcripts, and defines our entries in the settings.

Copilot reads every file in its `hooks` folder, so our hooks have a file of their own.
"""

import os
from collections.abc import Iterator

from hardwon.home import system
from hardwon.home.files import names_in
from hardwon.hosts.fields import Json
from hardwon.hosts.hook_settings import JsonHooks, naming_event

PROGRAM = "copilot"
STILL_TO_DO = "Restart any open Copilot CLI session."
HOOKS, MCP_SECTION = JsonHooks(version=1), "mcpServers"
_EVENTS = (
    *("sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure", "agentStop"),
    *("subagentStart", "subagentStop", "preCompact", "sessionEnd"),
)


def folder() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")


def settings_path() -> str:
    return os.path.join(folder(), "hooks", "hardwon.json")


def mcp_settings_path() -> str:
    return os.path.join(folder(), "mcp-config.json")


def mcp_entry(server: Json) -> Json:
    return {"type": "local", **server, "tools": ["*"]}


def entries(command: str) -> dict[str, list[Json]]:
    shell = "powershell" if system.is_windows() else "bash"
    hooks = {event: {"type": "command", shell: naming_event(command, event), "timeoutSec": 5} for event in _EVENTS}
    hooks["preToolUse"]["matcher"] = "bash|powershell|edit|create|apply_patch|str_replace_editor"
    return {event: [hook] for event, hook in hooks.items()}


def has_bundle() -> bool:
    return False


def transcripts_of(roots: list[str]) -> Iterator[str]:
    """Yield every transcript, whatever the roots: Copilot files its sessions by id, not by folder."""
    sessions = os.path.join(folder(), "session-state")
    for name in names_in(sessions):
        if os.path.isfile(path := os.path.join(sessions, name, "events.jsonl")):
            yield path
