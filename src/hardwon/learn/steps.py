"""A session's events as the single steps that were taken."""

import posixpath
from collections.abc import Iterable
from functools import lru_cache

from hardwon.model.events import Event
from hardwon.model.readings import Signature
from hardwon.model.record import Record
from hardwon.runs.commands import Invocation, parse_command
from hardwon.runs.programs import HOUSEKEEPING, Job
from hardwon.runs.targets import Aim, aim_of

_JOBS_THAT_REPORT: dict[str, tuple[Job, ...]] = {
    "lint": ("lint",),
    "format": ("lint",),
    "compile": ("build", "lint", "test"),
    "assertion": ("test",),
    "exception": ("test", "script"),
}


class Step(Record):
    event: Event
    call: Invocation
    directory: str  # from the worktree's top

    @property
    def job(self) -> Job:
        return self.call.job

    @property
    def command(self) -> str:
        """As it would be typed at the top of any checkout."""
        if self.directory != ".":
            folder = f"'{self.directory}'" if " " in self.directory else self.directory
            return f"cd {folder} && {self.call.text}"
        return self.call.text.replace(f" {self.event.worktree}/", " ") if self.event.worktree else self.call.text

    @property
    def aim(self) -> Aim:
        aim = aim_of(self.call, self.directory)
        return aim._replace(targets=frozenset(_inside(self.event.worktree, target) for target in aim.targets))

    @property
    def manner(self) -> tuple[str, ...]:
        """How it was run, leaving out what it was aimed at."""
        named = self.call.words[: len(self.call.words) - len(self.call.arguments)]
        return (f"cd {self.directory}", *named, *self.aim.options)

    @property
    def writes(self) -> list[str]:
        return [_inside(self.event.worktree, posixpath.join(self.directory, path)) for path in self.call.writes]


def steps_of(event: Event) -> list[Step]:
    if event.type != "command":
        return []
    return [Step(event, call, _directory(event, call.directory)) for call in parse_command(event.command)]


def steps_in(events: Iterable[Event]) -> list[Step]:
    return [step for event in events for step in steps_of(event)]


def files_touched(events: Iterable[Event]) -> set[str]:
    """What these events are known to have edited, through a tool or by naming it in a shell command."""
    events = list(events)
    by_tool = {path for event in events if event.type == "edit" for path in event.paths}
    return by_tool | {path for step in steps_in(events) for path in step.writes}


def blame(event: Event, signature: Signature) -> list[Step]:
    """The steps of a failed command line that may have reported this error, the likeliest first."""
    steps = steps_of(event)[::-1]
    if signature.code in ("missing-command", "bad-argument", "missing-task"):
        names = {signature.subject, f"-{signature.subject}"}
        if named := [step for step in steps if names & {_bare(word) for word in step.call.words}]:
            return named[::-1]
    acting = [step for step in steps if step.job not in HOUSEKEEPING]
    reporting = [step for step in acting if step.job in _JOBS_THAT_REPORT.get(signature.category, ())]
    return reporting or [step for step in acting if step.job not in ("setup", "format")] or acting or steps


def _bare(word: str) -> str:
    return posixpath.basename(word.partition("=")[0])


def _directory(event: Event, change: str) -> str:
    # Claude Code's hook reports the folder that the command ended in.
    if event.platform and f"/{event.directory}".endswith(f"/{change}"):
        return event.directory
    return _inside(event.worktree, event.directory if change == "." else posixpath.join(event.directory, change))


@lru_cache(maxsize=512)
def _inside(worktree: str, path: str) -> str:
    path = posixpath.normpath(path)
    return "." if path == worktree else path.removeprefix(f"{worktree}/") if worktree else path
