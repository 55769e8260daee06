"""The list of commands in `--help`, by what they are for. Typer's own panels would load rich for it."""

from typing import Any

from typer.core import TyperGroup

_SECTIONS = {
    "Start": "demo init import doctor",
    "Runs": "run fix digest report log",
    "Ask": "recall why brief resume list show ui",
    "Save and correct": "remember edit history rollback feedback verify index",
    "Review": "review pin unpin propose",
    "Unfinished work": "task snapshot",
    "Measure": "stats eval",
    "Team": "login logout share sync server",
    "Your data": "forget export backup restore rotate-key audit",
}


class Sectioned(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        left = {name: command for name, command in self.commands.items() if not command.hidden}
        for title, names in (*_SECTIONS.items(), ("Set-up and chores", " ".join(left))):
            rows = [(name.ljust(10), left.pop(name).get_short_help_str(200)) for name in names.split() if name in left]
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
