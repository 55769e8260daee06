"""Who is at this machine's end of a request. This is a guard rail: any process of the user's can pose as a person."""

import os
import sys

from hardwon.model.actors import Actor

# Hosts set these for the commands that their agents run, and some give those commands a terminal.
_SESSION_MARKERS = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CODEX_SESSION_ID", "GEMINI_SESSION_ID")
_HOST_MARKERS = (
    *_SESSION_MARKERS,
    *("CLAUDECODE", "CLAUDE_PROJECT_DIR", "CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"),
    *("GEMINI_CLI", "COPILOT_CLI", "OPENCODE", "CURSOR_AGENT", "AI_AGENT"),
)


def user_name() -> str:
    return _first_set("HARDWON_USER", "USER", "LOGNAME", "USERNAME") or "user"


def agent() -> Actor:
    return Actor("agent", user_name(), _first_set(*_SESSION_MARKERS))


def person() -> Actor:
    return Actor("person", user_name())


def at_the_command_line() -> Actor:
    at_a_terminal = bool(sys.stdin and sys.stdin.isatty()) and (sys.stdout.isatty() or sys.stderr.isatty())
    return person() if at_a_terminal and not _first_set(*_HOST_MARKERS) else agent()


def _first_set(*names: str) -> str:
    return next((value for name in names if (value := os.environ.get(name))), "")
