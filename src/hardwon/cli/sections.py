"""Lists every command under its heading in `--help`. A command is imported and built only when it is asked for."""

import inspect
import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from keyword import iskeyword
from typing import Any

import typer
from typer.core import TyperGroup

# A command is served by the module of its name: by the function of that name or, for a group, by its `app`.
_SECTIONS = {
    "Every day": ("recall", "remember", "resume", "review", "ui"),
    "Start": ("demo", "init", "import", "doctor"),
    "Look things up": ("where", "why", "fix", "brief", "list", "show", "log"),
    "Correct and curate": ("edit", "history", "rollback", "feedback", "verify", "pin", "unpin", "propose"),
    "Learn from more": ("run", "digest", "report", "index", "distill"),
    "Unfinished work": ("task", "snapshot"),
    "Measure": ("stats", "eval"),
    "Team": ("login", "logout", "share", "sync", "server"),
    "Your data": ("forget", "export", "backup", "restore", "rotate-key", "audit"),
    "Set-up and maintenance": ("mcp", "upkeep", "on", "off", "link", "uninstall", "hook"),
}
_NAMES = [name for section in _SECTIONS.values() for name in section]
_CONTEXT_SETTINGS = {"run": {"allow_interspersed_args": False}}


class SectionedGroup(TyperGroup):
    """The top-level group, which lists commands by section. Typer's own panels would load rich, and build them all."""

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        self.commands = _Commands()  # type: ignore[assignment]

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_NAMES)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, section in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), _summary(_load(name))) for name in section])


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        source, holder = _load(name), typer.Typer(add_completion=False, rich_markup_mode=None)
        if isinstance(source, typer.Typer):
            holder.add_typer(source, name=name)
        else:
            holder.command(name, context_settings=_CONTEXT_SETTINGS.get(name))(source)
        return typer.main.get_group(holder).commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


def _load(name: str) -> Any:
    if name not in _NAMES:
        raise KeyError(name)
    word = name.replace("-", "_") + "_" * iskeyword(name)
    members = vars(import_module(f"hardwon.cli.{word}"))
    return members.get("app") or members.get(word) or members[f"{word}_"]


def _summary(source: Any) -> str:
    """Return the first sentence of a command's help."""
    if isinstance(source, typer.Typer):
        text = source.info.help or inspect.getdoc(source.registered_callback and source.registered_callback.callback)
    else:
        text = inspect.getdoc(source)
    return re.split(r"(?<=[.?]) ", " ".join(str(text).split()))[0]
