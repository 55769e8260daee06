"""Reads Claude Code's tool calls and prompts, which its hooks and its transcripts report alike."""

import re

from hardwon.hosts.fields import Json, as_text, integer, string, table, tables, text_of
from hardwon.hosts.reads import read
from hardwon.model.journal.events import QUESTION_TOOL, FileChange, Observation

EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_REJECTED = ("The user doesn't want to proceed", "The user doesn't want to take this action")
_HOSTS_NOTE = "Note: The user's next message may contain"  # it follows the person's reason, if there is one
_INTERRUPTED = "[Request interrupted by user"
_HOOKS_REFUSAL = r"(?s)PreToolUse:\w+ hook (?:blocking )?error[^\n]{0,300}?: (?:\[[^\n]{1,300}?\]: )?(.+)"
_NOT_TYPED = (
    *("<command-", "<local-command-", "<bash-", "<system-reminder>", "Caveat: ", "Operation stopped by hook"),
    *("<teammate-message", "<ci-monitor-event"),
)


def tool_call(base: Observation, tool: str, arguments: Json, result: Json, said: str, *, failed: bool) -> Observation:
    """Return the observation of a tool call. `result` is its structured response, and `said` what the model got."""
    path = string(arguments, "file_path", "notebook_path")
    base = base._replace(tool=tool, paths=(path,) if path else (), command=string(arguments, "command"))
    if failed and said.startswith(_REJECTED):
        reason = re.split(r"the user said:|reason for the rejection:", said.partition(_HOSTS_NOTE)[0], maxsplit=1)[1:]
        proposed = (_change(path, arguments, {}, ""),) if tool in ("Edit", "MultiEdit", "Write") else ()
        return base._replace(type="rejection", text="".join(reason).strip(), changes=proposed)
    if failed and said.startswith(_INTERRUPTED):
        return base._replace(type="interruption")
    if tool.lower() in ("bash", "powershell") and (not failed or said.startswith("Exit code ") or _ran(said)):
        return _command(base, result, said, failed)
    if failed and base.command and (refusal := re.match(_HOOKS_REFUSAL, said)) and "Hardwon" not in said:
        return base._replace(type="command", output=refusal[1], exit_code=2)  # what the hook itself exited with
    if failed:
        return base._replace(output=said, text="" if path or base.command else as_text(arguments))
    if tool in EDITORS:
        return base._replace(type="edit", changes=(_change(path, arguments, result, said),))
    if tool == "ExitPlanMode":
        return base._replace(type="plan", text=string(result, "plan") or string(arguments, "plan"))
    if tool in ("Agent", "Task"):
        return base._replace(type="delegation", text=string(arguments, "description"))
    if tool == "TaskCreate" and (number := string(table(result, "task"), "id")):  # by which later calls name it
        arguments = {**arguments, "taskId": number}
    if tool == QUESTION_TOOL and (answers := table(result, "answers")):
        arguments = {"answers": answers}
    return read(base, arguments) if tool == "Read" else base._replace(text=as_text(arguments))


def user_text(base: Observation, text: str) -> Observation | None:
    """Return the observation for text in the user's turn, or None for the host's own chatter."""
    text = (
        re.sub(r"(?s)\A(?:<(ide_\w+|system-reminder|system[_-]instruction)>.*?</\1>\s*)+", "", text.strip())
        if "<" in text[:9]
        else text.strip()
    )
    if text.startswith("<task-notification>"):
        return _notification(base, text)
    # The host's own commands, such as /model, begin with their name. A hook is given the line as it was typed.
    if text.startswith("<command-message>"):
        text = f"{tagged('command-name', text)} {tagged('command-args', text)}".strip()
    if text.startswith(_INTERRUPTED):
        return base._replace(type="interruption")
    return base._replace(type="prompt", text=text) if text and not text.startswith(_NOT_TYPED) else None


def tagged(tag: str, text: str) -> str:
    """Return what stands in the first element of this name, or an empty string."""
    inside, closed, _ = text.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    return inside.strip() if closed else ""


def _notification(base: Observation, text: str) -> Observation:
    summary, path = tagged("summary", text), tagged("output-file", text)
    base = base._replace(tool="task-notification", text=summary[:2000])
    if not (codes := re.findall(r"exit code (\d{1,3})", summary)):  # the command's own words come first
        return base
    return base._replace(exit_code=int(codes[-1]), ends=tagged("tool-use-id", text), paths=(path,) if path else ())


def _ran(error: str) -> bool:
    """Return whether an error is the output of a command that ran. Old versions put no exit code before it."""
    return not re.match(
        r"<tool_use_error>|Permission |\S*\b[Hh]ook\b|PreToolUse|This command requires|Claude requested|\w+ denied by",
        error,
    )


def _command(base: Observation, result: Json, said: str, failed: bool) -> Observation:
    base = base._replace(type="command")
    if failed:
        code = re.match(r"Exit code (-?\d{1,10})\n?", said)
        return base._replace(output=said[code.end() :] if code else said, exit_code=int(code[1]) if code else 1)
    output = "\n".join(filter(None, (string(result, "stdout"), string(result, "stderr")))) or said
    if result.get("backgroundTaskId") or result.get("interrupted") or said.startswith("Command running in background"):
        return base._replace(output=output, running=True)
    # The host calls grep's exit code 1 a success, and says so.
    return base._replace(output=output, exit_code=None if result.get("returnCodeInterpretation") else 0)


def _change(path: str, arguments: Json, result: Json, said: str) -> FileChange:
    from hardwon.model.workspace.diffs import diff_texts

    original = string(result, "originalFile")
    if hunks := tables(result.get("structuredPatch")):
        texts = (f"@@ -{integer(hunk, 'oldStart') or 0} @@\n{text_of(hunk.get('lines'))}" for hunk in hunks)
        return FileChange(path, "\n".join(texts))
    if "content" in arguments:
        if result.get("type") == "create" or said.startswith("File created"):
            return FileChange(path, diff_texts("", string(arguments, "content")), "create")
        return FileChange(path, diff_texts(original, string(arguments, "content")) if original else "")
    edits = [
        (string(e, "old_string"), string(e, "new_string"), e) for e in tables(arguments.get("edits")) or [arguments]
    ]
    if not original:
        return FileChange(path, "\n".join(diff_texts(old, new, start=0) for old, new, _ in edits))
    changed = original
    for old, new, edit in edits:
        changed = changed.replace(old, new, -1 if edit.get("replace_all") else 1)
    return FileChange(path, diff_texts(original, changed))
