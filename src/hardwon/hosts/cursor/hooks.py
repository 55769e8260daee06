"""Reads Cursor's hook payloads. It sends the same ones to Claude Code's hooks, which it can also run."""

import os
import re
import time

from hardwon.hosts import edits, payloads
from hardwon.hosts.cursor import messages
from hardwon.hosts.fields import Json, as_text, decoded, integer, string, tables, text_of
from hardwon.hosts.reads import read
from hardwon.hosts.transcript_tail import last_rows
from hardwon.model.journal.events import FileChange, Observation, Origin

_TOOL_EVENTS = ("postToolUse", "postToolUseFailure")


def folder_of(payload: Json) -> str:
    """Return `cwd` within the first workspace root. A user's hooks run in Cursor's folder, and `cwd` is often empty."""
    root = text_of(payload.get("workspace_roots")).partition("\n")[0]
    return os.path.join(re.sub(r"^/(?=[A-Za-z]:)", "", root), string(payload, "cwd")).removesuffix(os.sep)


def observe(event: str, payload: Json) -> Observation | None:
    session = string(payload, "conversation_id", "session_id") or "unnamed"
    origin = Origin("cursor", session, "hook", string(payload, "tool_use_id"))
    base = Observation("tool", origin, time.time(), string(payload, "cwd"), model=string(payload, "model"))
    tool, arguments = string(payload, "tool_name"), decoded(payload.get("tool_input"))
    if event in _TOOL_EVENTS:
        return _tool_call(base._replace(tool=tool), arguments, payload, failed=event == "postToolUseFailure")
    if event == "afterFileEdit":
        path = string(payload, "file_path")
        pairs = ((string(table, "old_string"), string(table, "new_string")) for table in tables(payload.get("edits")))
        return edits.edit(base, [FileChange(path, "\n".join(edits.replaced(path, *pair).diff for pair in pairs))])
    base = base._replace(origin=origin._replace(call=""))
    if event == "beforeShellExecution" or (event, tool) == ("preToolUse", "Shell"):
        found = payloads.about_to_run(base, "Shell", string(payload, "command") or string(arguments, "command"))
    else:
        found = _lifecycle(event, payload, base)
    return found and payloads.delivered_as(found, string(payload, "generation_id"))


def reply(event: str, context: str, notice: str) -> Json | None:
    return {"additional_context": context} if context and event in (*_TOOL_EVENTS, "sessionStart") else None


def hold(reason: str, *, may_ask: bool) -> Json:
    return {"permission": "ask" if may_ask else "deny", "user_message": reason, "agent_message": reason}


def _lifecycle(event: str, payload: Json, base: Observation) -> Observation | None:
    if event == "beforeSubmitPrompt":
        return base._replace(type="prompt", text=string(payload, "prompt"))
    if event == "stop":
        rows = last_rows(string(payload, "transcript_path"), "assistant")
        last = next((row for row in rows if row.get("role") == "assistant"), {})
        return base._replace(type="message", text=messages.closing_words(last))
    if event == "sessionStart":
        return base._replace(type="session_start")
    if event == "preCompact":
        return base._replace(type="compaction")
    return base._replace(type="session_end", text=string(payload, "reason")) if event == "sessionEnd" else None


def _tool_call(base: Observation, arguments: Json, payload: Json, *, failed: bool) -> Observation | None:
    path = string(arguments, "file_path", "path")
    error, how = string(payload, "error_message"), payload.get("failure_type")
    command = string(arguments, "command") if base.tool == "Shell" else ""
    base = base._replace(paths=(path,) if path else (), command=command)
    if command and how != "permission_denied":
        # Captures show `tool_output` as JSON with an `exitCode`, but nothing promises it.
        result = decoded(payload.get("tool_output"))
        code = integer(result, "exitCode")
        streams = (string(result, "output", "stdout"), string(result, "stderr"), error)
        output = "\n".join(filter(None, streams)) if result or error else string(payload, "tool_output")
        stopped = how == "timeout" or bool(payload.get("is_interrupt"))
        return base._replace(type="command", output=output, exit_code=None if stopped else code, running=stopped)
    if failed:
        return base._replace(output=error)
    if base.tool == "Task":
        return base._replace(type="delegation", text=string(arguments, "description"))
    if base.tool == "Write":
        return None  # `afterFileEdit` tells of it, with the change
    return read(base, arguments) if base.tool == "Read" else base._replace(text=as_text(arguments))
