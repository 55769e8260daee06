"""Every command, under its heading in `--help`. A command is imported and built only when it is asked for."""

import inspect
import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

# Each entry is a command's name, and the function or the Typer app in `hardwon.cli` that serves it.
_SECTIONS = {
    "Start": {
        "demo": "demo.demo",
        "init": "setup.init",
        "import": "journal.import_",
        "doctor": "care.doctor",
    },
    "Runs": {
        "run": "runs.run",
        "fix": "runs.fix",
        "digest": "runs.digest",
        "report": "report.report",
        "log": "log.log",
    },
    "Ask": {
        "recall": "search.recall",
        "why": "knowledge.why",
        "brief": "search.brief",
        "resume": "handoffs.resume",
        "list": "memories.list_",
        "show": "memories.show",
        "ui": "ui.ui",
    },
    "Save and correct": {
        "remember": "notes.remember",
        "edit": "notes.edit",
        "history": "notes.history",
        "rollback": "notes.rollback",
        "feedback": "trust.feedback",
        "verify": "trust.verify",
        "index": "knowledge.index",
    },
    "Review": {
        "review": "review.app",
        "pin": "trust.pin",
        "unpin": "trust.unpin",
        "propose": "trust.propose",
    },
    "Unfinished work": {
        "task": "tasks.app",
        "snapshot": "handoffs.snapshot",
    },
    "Measure": {
        "stats": "stats.stats",
        "eval": "evaluating.app",
    },
    "Team": {
        "login": "sharing.login",
        "logout": "sharing.logout",
        "share": "sharing.share",
        "sync": "sharing.sync",
        "server": "server_storage.app",
    },
    "Your data": {
        "forget": "custody.forget",
        "export": "journal.export",
        "backup": "custody.backup",
        "restore": "custody.restore",
        "rotate-key": "custody.rotate_key",
        "audit": "custody.audit",
    },
    "Set-up and chores": {
        "mcp": "search.mcp",
        "upkeep": "care.upkeep",
        "on": "setup.on",
        "off": "setup.off",
        "link": "setup.link",
        "uninstall": "setup.uninstall",
        "hook": "app.hook",
    },
}
_PLACES = {name: place for section in _SECTIONS.values() for name, place in section.items()}
_CONTEXT_SETTINGS = {"run": {"allow_interspersed_args": False}}


class Sectioned(TyperGroup):
    """Typer's own panels would load rich, and build every command, to print this list."""

    def __init__(self, **attributes: Any) -> None:
        super().__init__(**attributes)
        self.commands = _Commands()  # type: ignore[assignment]

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_PLACES)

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
        return iter(_PLACES)

    def __len__(self) -> int:
        return len(_PLACES)


def _load(name: str) -> Any:
    module, _, attribute = _PLACES[name].partition(".")
    return getattr(import_module(f"hardwon.cli.{module}"), attribute)


def _summary(source: Any) -> str:
    """The first sentence of its help."""
    if isinstance(source, typer.Typer):
        text = source.info.help or inspect.getdoc(source.registered_callback and source.registered_callback.callback)
    else:
        text = inspect.getdoc(source)
    return re.split(r"(?<=[.?]) ", " ".join(str(text).split()))[0]
