"""Locates Claude Code's settings and transcripts, and defines our entries in the settings."""

import os
import re
from collections.abc import Iterator

from hardwon.home import system
from hardwon.home.files import names_in, read_text
from hardwon.hosts.fields import Json, decoded, table
from hardwon.hosts.hook_settings import JsonHooks, group, without_a_shell
from hardwon.hosts.transcript_files import find_transcripts

PROGRAM = "claude"
STILL_TO_DO = "Restart any open Claude Code session: it reads its hooks when it starts."
HOOKS, MCP_SECTION = JsonHooks(), "mcpServers"
_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "SessionEnd",
)
# Nothing is pushed at, or learned from, Glob, Grep, TodoWrite, ToolSearch, WebFetch and WebSearch, so the agent need
# not wait for their hook. Two letters tell them from the rest: Copilot, which may run these hooks, has no lookahead.
_UNAWAITED, _AWAITED = "^(?:Gl|Gr|To|We).*", "^(?:[^GTW]|G[^lr]|T[^o]|W[^e]).*"


def folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def settings_path() -> str:
    return os.path.join(folder(), "settings.json")


def mcp_settings_path() -> str:
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~"), ".claude.json")


def mcp_entry(server: Json) -> Json:
    return {"type": "stdio", **server}


def entries(command: str) -> dict[str, list[Json]]:
    awaited, unawaited = group(command, timeout=5), group(command, timeout=5, **{"async": True})
    if system.is_windows():  # where its shell may be Git Bash or PowerShell
        awaited, unawaited = without_a_shell(awaited), without_a_shell(unawaited)
    return {
        **{event: [awaited] for event in _EVENTS},
        "PreToolUse": [{"matcher": "Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit", **awaited}],
        "PostToolUse": [{"matcher": _AWAITED, **awaited}, {"matcher": _UNAWAITED, **unawaited}],
    }


def has_bundle() -> bool:
    plugins = table(decoded(read_text(settings_path())), "enabledPlugins")
    return any(name.startswith("hardwon@") and is_on for name, is_on in plugins.items())


def slug_of(root: str) -> str:
    """Return the name of a project's folder under `projects`, or its start if the path is very long."""
    return re.sub(r"[^A-Za-z0-9]", "-", root)[:200]


def transcripts_of(roots: list[str]) -> Iterator[str]:
    projects = os.path.join(folder(), "projects")
    slugs = tuple(map(slug_of, roots))
    for name in names_in(projects):
        if name.startswith(slugs):
            yield from find_transcripts(os.path.join(projects, name))
