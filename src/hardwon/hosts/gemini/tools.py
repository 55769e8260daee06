"""Reads Gemini CLI's tool calls and prompts, which its hooks and its transcripts report alike."""

import os
import re

from hardwon.hosts.edits import hunks_of
from hardwon.hosts.fields import Json, as_text, string
from hardwon.hosts.reads import read
from hardwon.model.journal.events import FileChange, Observation
from hardwon.model.workspace.diffs import diff_texts

_TRAILER = ("Error: ", "Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: ")


def tool_call(base: Observation, tool: str, arguments: Json, said: str, display: Json, *, failed: bool) -> Observation:
    """Return the observation of a tool call. `said` is what the model was given, and `display` what the person saw."""
    path = string(arguments, "file_path", "absolute_path")
    base = base._replace(tool=tool, paths=(path,) if path else (), command=string(arguments, "command"))
    if tool == "run_shell_command" and (not failed or "Exit Code: " in said):
        folder = string(arguments, "dir_path", "directory")
        return _command(base._replace(cwd=os.path.join(base.cwd, folder) if folder else base.cwd), arguments, said)
    if failed:
        return base._replace(output=said)
    if tool in ("replace", "write_file"):
        return base._replace(type="edit", changes=(_change(path, arguments, said, display),))
    if tool == "exit_plan_mode" and said.startswith("Plan approved"):
        return base._replace(type="plan", text=without_injections(said))
    if tool == "exit_plan_mode" and said.startswith("Plan rejected"):
        reason = said.partition("User feedback: ")[2].partition("\n\nThe plan is stored at")[0]
        return base._replace(type="rejection", text=without_injections(reason))
    if tool in ("invoke_agent", "delegate_to_agent"):
        return base._replace(type="delegation", text=string(arguments, "agent_name"))
    return read(base, arguments) if tool == "read_file" else base._replace(text=as_text(arguments))


def without_injections(text: str) -> str:
    """Return the text without what hooks and the host itself added to it."""
    for tag in ("hook_context", "session_context"):
        while (start := text.find(f"<{tag}>")) >= 0 and (end := text.find(f"</{tag}>", start)) >= 0:
            text = text[:start] + text[end + len(tag) + 3 :]
    return text.strip()


def _command(base: Observation, arguments: Json, said: str) -> Observation:
    """Return the observation of a shell command. Its exit code is a line near the end, left out when it is 0."""
    body = without_injections(said).removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    start = re.search(r"(?m)^Output: ", body)
    lines, trailer = body[start.end() if start else 0 :].split("\n"), {}
    # Only the trailer's own order tells it from output that looks like it.
    for label in reversed(_TRAILER):
        if len(lines) > 1 and lines[-1].startswith(label) and (label != "Error: " or lines[-1] == "Error: (none)"):
            trailer[label] = lines.pop().removeprefix(label)
    output, code = "\n".join(lines), trailer.get("Exit Code: ", "0")
    stopped = trailer.get("Signal: ", "0") not in ("0", "(none)") or not re.fullmatch(r"-?\d{1,10}", code)
    running = not (start or trailer) or stopped or bool(arguments.get("is_background"))
    base = base._replace(type="command", output="" if output == "(empty)" else output)
    return base._replace(running=True) if running else base._replace(exit_code=int(code))


def _change(path: str, arguments: Json, said: str, display: Json) -> FileChange:
    created = bool(display.get("isNewFile")) or said.startswith("Successfully created")
    if diff := string(display, "fileDiff"):
        diff = hunks_of(diff)
    elif created or "old_string" in arguments:
        diff = diff_texts(string(arguments, "old_string"), string(arguments, "new_string", "content"), start=0)
    return FileChange(path, diff, "create" if created else "update")
