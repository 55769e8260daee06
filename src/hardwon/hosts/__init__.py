"""Each host's dialect, turned into one event shape. A host is one folder and one row here; nothing is imported early.

A folder may hold `hooks.py` (see `HookDialect`), `setup.py` (`HostSetup`) and `transcript.py` (`TranscriptFormat`).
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
    briefs_at_a_prompt: bool = False  # it cannot safely be given context at a session's start

    def hooks(self) -> HookDialect:
        return cast("HookDialect", import_module(f"{__name__}.{self.folder}.hooks"))

    def setup(self) -> HostSetup:
        return cast("HostSetup", import_module(f"{__name__}.{self.folder}.setup"))

    def transcripts(self) -> TranscriptFormat:
        return cast("TranscriptFormat", import_module(f"{__name__}.{self.folder}.transcript"))


_CLAUDE_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/*")
HOSTS = (
    Host("claude-code", "Claude Code", "claude_code", loads=(_CLAUDE_FILES, ("AGENTS.md", ".claude/rules/*"))),
    Host("codex", "Codex", "codex", loads=(("AGENTS.md", "AGENTS.override.md"),)),
    Host("gemini", "Gemini CLI", "gemini", loads=(("GEMINI.md",),), briefs_at_a_prompt=True),
    Host("mini-swe-agent", "mini-swe-agent", "mini_swe_agent", has_hooks=False, isolated=True),
)
HOOKED = {host.name: host for host in HOSTS if host.has_hooks}
