"""Locates Gemini CLI's settings and transcripts, and defines our entries in the settings."""

import hashlib
import os
from collections.abc import Iterator

from hardwon.home import system
from hardwon.home.files import names_in, read_text
from hardwon.hosts.fields import Json
from hardwon.hosts.hook_settings import JsonHooks, group
from hardwon.hosts.transcript_files import find_transcripts

PROGRAM = "gemini"
STILL_TO_DO = "Restart any open Gemini CLI session, and trust this folder if it asks."
HOOKS, MCP_SECTION = JsonHooks(), "mcpServers"
_EVENTS = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "PreCompress", "SessionEnd")


def folder() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def settings_path() -> str:
    return os.path.join(folder(), "settings.json")


def mcp_settings_path() -> str:
    return settings_path()


def mcp_entry(server: Json) -> Json:
    # Gemini CLI withholds secret-looking variables from a server unless they are named.
    named = {"HARDWON_KEY": "$HARDWON_KEY"} if "HARDWON_KEY" in os.environ else {}
    return {**server, "env": {**server["env"], **named}}


def entries(command: str) -> dict[str, list[Json]]:
    groups = {event: group(command, timeout=5000, name="hardwon") for event in _EVENTS}
    matchers = {"PreCompress": "manual", "BeforeTool": "^(run_shell_command|replace|write_file)$"}
    groups.update({event: {"matcher": matcher, **groups[event]} for event, matcher in matchers.items()})
    return {event: [entry] for event, entry in groups.items()}


def has_bundle() -> bool:
    return os.path.isdir(os.path.join(folder(), "extensions", "hardwon"))


def transcripts_of(roots: list[str]) -> Iterator[str]:
    for project in projects_of(roots):
        yield from find_transcripts(os.path.join(project, "chats"))


def projects_of(roots: list[str]) -> Iterator[str]:
    """Yield the folders that Gemini CLI keeps for the projects in these roots.

    A project's folder names its root in a file. Older versions named the folder after the root's hash. On Windows
    the file has the root in lower case.
    """
    projects = os.path.join(folder(), "tmp")
    hashes = {hashlib.sha256(os.fsencode(root)).hexdigest() for root in roots}
    prefixes = tuple(system.comparable(os.path.join(root, "")) for root in roots)
    for name in names_in(projects):
        project = os.path.join(projects, name)
        root = (read_text(os.path.join(project, ".project_root")) or "").strip()
        if name in hashes or system.comparable(os.path.join(root, "")).startswith(prefixes):
            yield project
