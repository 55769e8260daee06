"""Reads Copilot's tool calls and prompts, which its hooks and its transcripts report alike."""

import re

from hardwon.hosts import edits
from hardwon.hosts.fields import Json, as_text, decoded, string
from hardwon.hosts.reads import read
from hardwon.model.journal.events import FileChange, Observation

SHELLS = ("bash", "powershell")
_ENDING = r"\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,10})>\s*\Z"


def arguments_of(sent: object) -> Json:
    """Return a call's arguments, sent as an object, as its JSON (by older versions), or as a patch's bare text."""
    return decoded(sent) or ({"input": sent} if isinstance(sent, str) else {})


def tool_call(base: Observation, tool: str, arguments: Json, said: str, *, failed: bool) -> Observation:
    """Return the observation of a tool call. `said` is the text that the model was given."""
    path, command = string(arguments, "path"), string(arguments, "command") if tool in SHELLS else ""
    base = base._replace(tool=tool, paths=(path,) if path else (), command=command)
    if failed and said.startswith("The user rejected"):
        return base._replace(type="rejection", text=said.partition("User feedback:")[2].strip())
    if failed:  # a patch names its files only in its text, and its error may quote them
        patched = tuple(change.path for change in changes_by(tool, path, arguments))
        return base._replace(output=said, paths=base.paths or patched)
    if command:
        return _command(base._replace(type="command"), said)
    if changes := changes_by(tool, path, arguments):
        return edits.edit(base, changes)
    if tool == "task":
        return base._replace(type="delegation", text=string(arguments, "description"))
    return read(base, arguments) if tool == "view" else base._replace(text=as_text(arguments))


def prompt(base: Observation, text: str) -> Observation | None:
    """Return the observation of a prompt, or None if no person typed it. A subagent's prompt is its parent's words."""
    is_typed = text.strip() and not base.agent and not text.lstrip().startswith("<system_")
    return base._replace(type="prompt", text=text.strip()) if is_typed else None


def _command(base: Observation, said: str) -> Observation:
    """Add a command's output and exit code. One that is still running, or in the background, states no exit code."""
    if ending := re.search(_ENDING, said[-200:]):
        return base._replace(output=said.removesuffix(ending[0]), exit_code=int(ending[1]))
    return base._replace(output=said, running=True)


def changes_by(tool: str, path: str, arguments: Json) -> list[FileChange]:
    """Return the changes that a call's arguments ask for. A tool that does not edit makes none."""
    if tool not in ("edit", "create", "apply_patch", "str_replace_editor"):
        return []
    if "file_text" in arguments:
        return [edits.created(path, string(arguments, "file_text"))]
    if "old_str" in arguments:
        return [edits.replaced(path, string(arguments, "old_str"), string(arguments, "new_str"))]
    return edits.from_patch(string(arguments, "input", "patch"))
