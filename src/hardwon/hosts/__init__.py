"""Each host's dialect, turned into one event shape. A host is one folder and one entry here; nothing is imported early.

`protocols.py` says what a folder holds.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

if TYPE_CHECKING:
    from hardwon.hosts.protocols import HookDialect, HostSetup, TranscriptFormat


class Host(NamedTuple):
    name: str
    title: str
    folder: str
    has_hooks: bool = True
    isolated: bool = False  # each session has a container of its own, whatever its folder is called
    loads: tuple[tuple[str, ...], ...] = ()  # instruction files: the first of these sets that a repository has
    deaf_to: tuple[str, ...] = ()  # the types of event at which it cannot safely be given context
    session_variables: tuple[str, ...] = ()  # in which it names the session to the programs that it starts
    project_variables: tuple[str, ...] = ()  # and the project's folder
    markers: tuple[str, ...] = ()  # other variables that it sets for them

    def hooks(self) -> HookDialect:
        return cast("HookDialect", self._module("hooks"))

    def setup(self) -> HostSetup:
        return cast("HostSetup", self._module("setup"))

    def transcripts(self) -> TranscriptFormat:
        return cast("TranscriptFormat", self._module("transcript"))

    def _module(self, name: str) -> object:
        return import_module(f"{__name__}.{self.folder}.{name}")


HOSTS = (
    Host(
        "claude-code",
        "Claude Code",
        "claude_code",
        loads=(
            ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/*"),
            ("AGENTS.md", ".claude/rules/*"),
        ),
        session_variables=("CLAUDE_CODE_SESSION_ID",),
        project_variables=("CLAUDE_PROJECT_DIR",),
        markers=("CLAUDECODE",),
    ),
    Host(
        "codex",
        "Codex",
        "codex",
        loads=(("AGENTS.md", "AGENTS.override.md"),),
        session_variables=("CODEX_THREAD_ID", "CODEX_SESSION_ID"),
        markers=("CODEX_CI", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"),
    ),
    Host(
        "gemini",
        "Gemini CLI",
        "gemini",
        loads=(("GEMINI.md",),),
        deaf_to=("session_start", "compaction"),
        session_variables=("GEMINI_SESSION_ID",),
        markers=("GEMINI_CLI",),
    ),
    Host("mini-swe-agent", "mini-swe-agent", "mini_swe_agent", has_hooks=False, isolated=True),
)
HOOKED = {host.name: host for host in HOSTS if host.has_hooks}
