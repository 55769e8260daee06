"""Reads the tasks for `eval run`, and the agent's command line. Everything is checked before any trial starts."""

import os
import shlex
import shutil
from collections import Counter
from typing import Any, NamedTuple

from hardwon.home.config import MAX_CONFIG_BYTES
from hardwon.home.files import parse_toml, read_text
from hardwon.model.errors import BadInput
from hardwon.workspace.history import GitHistory

_PROMPT = "{prompt}"
_KEYS = ("name", "prompt", "check", "setup", "commit")
_FORM = "Each [[task]] needs a `prompt` and a `check`, and may have a `name`, a `setup` and a `commit`."
_SHELL_OPERATORS = frozenset(("|", "||", "&&", "&", ";", "<", ">", ">>", "2>&1"))


class ExperimentTask(NamedTuple):
    """One `[[task]]`: the agent's prompt, the command that checks its work, and where it starts from."""

    name: str
    prompt: str
    check: str
    setup: str
    commit: str  # its whole hash, so that the user's work meanwhile does not move it


class AgentCommand(NamedTuple):
    """The agent's command line, in which `{prompt}` may stand for a task's prompt."""

    words: tuple[str, ...]

    def given(self, prompt: str) -> tuple[list[str], str]:
        """Return the arguments and standard input for a prompt, which is either an argument or the whole input."""
        argv = [word.removesuffix(_PROMPT) + prompt if _PROMPT in word else word for word in self.words]
        return argv, "" if any(_PROMPT in word for word in self.words) else prompt


def load_tasks(path: str, history: GitHistory) -> list[ExperimentTask]:
    """Read a TOML file of tasks, and resolve their commits. Raise BadInput for any mistake in it."""
    if (text := read_text(path, MAX_CONFIG_BYTES)) is None:
        raise BadInput(f"{path} does not exist.", "Give a TOML file of tasks; docs/measuring.md shows one.")
    if "\ufffd" in text:
        raise BadInput(f"{path} is not UTF-8 or UTF-16.", "Save it as UTF-8.")
    try:
        document = parse_toml(text)
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}.", "Correct it; docs/measuring.md shows one.") from error
    if unknown := [key for key in document if key != "task"]:
        raise BadInput(f"{path} has `{unknown[0]}` outside any [[task]].", _FORM)
    tables = document.get("task")
    if not (tables and isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise BadInput(f"{path} has no [[task]].", _FORM)
    tasks = [_task(table, number, path, history) for number, table in enumerate(tables, 1)]
    if twice := [name for name, count in Counter(task.name for task in tasks).items() if count > 1]:
        raise BadInput(f"{path} has two tasks named `{twice[0]}`.", "Give each its own name.")
    return tasks


def _task(table: dict[str, Any], number: int, path: str, history: GitHistory) -> ExperimentTask:
    place = f"Task {number} in {path}"
    for key, value in table.items():
        if key not in _KEYS:
            raise BadInput(f"{place} has the unknown key `{key}`.", _FORM)
        if not isinstance(value, str) or "\0" in value:
            raise BadInput(f"{place} has a `{key}` that is not text.", "Put it in quotes, with no NUL character.")
    if missing := [key for key in ("prompt", "check") if not table.get(key, "").strip()]:
        raise BadInput(f"{place} has no `{missing[0]}`.", _FORM)
    if not (commit := history.resolve(wanted := table.get("commit") or "HEAD")):
        raise BadInput(f"{place} starts at {wanted}, which is no commit here.", "Commit or fetch it, or name another.")
    return ExperimentTask(
        table.get("name") or f"task {number}", table["prompt"], table["check"], table.get("setup", ""), commit
    )


def parse_agent(command: str) -> AgentCommand:
    """Split the agent's command into words, and find its program. Raise BadInput if it would need a shell."""
    try:
        words = shlex.split(command.replace("\\", "/") if os.name == "nt" else command)
    except ValueError as error:
        raise BadInput(f"The agent's command cannot be read: {str(error).lower()}.", "Check its quotes.") from error
    if operators := [word for word in words if word in _SHELL_OPERATORS]:
        raise BadInput(f"The agent's command has `{operators[0]}`, but no shell runs it.", "Put it in a script.")
    if any(_PROMPT in word and not _is_a_whole_argument(word) for word in words):
        remedy = "Make it an argument of its own, or leave it out and read the prompt from standard input."
        raise BadInput(f"{_PROMPT} is inside a longer argument, where a shell might run the prompt.", remedy)
    if not (program := shutil.which(os.path.expanduser(words[0])) if words else None):
        name = f"`{words[0]}` " if words else ""
        raise BadInput(f"The agent's program {name}was not found.", "Give its name on PATH, or its path.")
    return AgentCommand((os.path.abspath(program), *words[1:]))


def _is_a_whole_argument(word: str) -> bool:
    flag, _, value = word.partition("=")
    return word == _PROMPT or (value == _PROMPT and flag.startswith("--") and flag.replace("-", "").isalnum())
