"""Joins a background command in a transcript to the later rows that say how it ended."""

from collections.abc import Iterator

from hardwon.hosts.claude_code.saved_output import saved_output
from hardwon.hosts.claude_code.tools import tagged
from hardwon.hosts.fields import Json, integer, string, table
from hardwon.model.journal.events import Observation, end_of


class BackgroundCommands:
    """The commands of one transcript that went to the background. With `is_local`, their output files are read."""

    def __init__(self, *, is_local: bool) -> None:
        self._is_local = is_local
        self._running: dict[str, Observation] = {}  # by task
        self._ended: dict[str, tuple[str, Observation]] = {}  # by task, with the output's file, which may yet be read

    def note_call(self, call: Observation, result: Json) -> None:
        """Note a tool call that starts a background command, or fetches what one printed."""
        if call.type == "command" and (task := string(result, "backgroundTaskId")):
            self._running[task] = call
        report, file = table(result, "task") or result, table(result, "file")
        task = string(report, "task_id", "shellId")
        if (code := integer(report, "exitCode")) is not None:
            self._end(task, code, "")
        for name, (path, run) in self._ended.items():
            if name == task:
                output = string(report, "output") or string(report, "stdout") + string(report, "stderr")
            else:
                output = string(file, "content") if path and path in call.paths else ""
            self._ended[name] = path, run._replace(output=run.output or output)

    def note_notification(self, text: str, exit_code: int | None) -> bool:
        """Note a task's notification, and return whether it ended a command."""
        return exit_code is not None and self._end(tagged("task-id", text), exit_code, tagged("output-file", text))

    def in_mind(self) -> dict[str, Observation] | None:
        """Return the commands that are still running, or None while one that has ended is yet to be taken."""
        return None if self._ended else self._running

    def take_ended(self) -> Iterator[Observation]:
        """Yield the commands that have ended, and forget them."""
        yield from (run for _, run in self._ended.values())
        self._ended.clear()

    def _end(self, task: str, exit_code: int, path: str) -> bool:
        if (started := self._running.pop(task, None)) is None:
            return False
        # It is dated by its start, since it says nothing of the edits that were made while it ran.
        ended = started._replace(origin=end_of(started.origin), time=started.time + 0.001, duration_ms=None)
        output = saved_output(path) if self._is_local else ""
        self._ended[task] = path, ended._replace(output=output, exit_code=exit_code, running=False)
        return True
