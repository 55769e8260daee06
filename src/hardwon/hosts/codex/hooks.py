"""Codex's hook payloads. A command's result is bare output, so its exit code is fetched from the transcript."""

import json
import os
from contextlib import suppress

from hardwon.hosts import payloads
from hardwon.hosts.codex import items, patches
from hardwon.hosts.fields import Json, as_text, string, table, text_of
from hardwon.model.events import Observation

_TAIL_BYTES = 2_000_000


def observe(event: str, payload: Json) -> Observation | None:
    base = payloads.begin("codex", payload)
    if event == "UserPromptSubmit":
        prompt = base._replace(type="prompt", text=string(payload, "prompt"))
        return payloads.delivered_as(prompt, string(payload, "turn_id"))
    if event != "PostToolUse":
        return payloads.lifecycle(event, payload, base)
    base, arguments = base._replace(tool=string(payload, "tool_name")), table(payload, "tool_input")
    if base.tool == "Bash":
        command, output = items.command_line(arguments.get("command")), text_of(payload.get("tool_response"))
        return items.with_execution(base._replace(type="command", command=command, output=output), _execution(base))
    if base.tool == "apply_patch":
        return patches.edit(base, patches.from_patch(string(arguments, "command")))
    return base._replace(type="delegation" if base.tool.endswith("spawn_agent") else "tool", text=as_text(arguments))


def reply(event: str, context: str, notice: str) -> Json | None:
    return payloads.context_reply(event, context, notice) if event == "PostToolUse" else None


def _execution(base: Observation) -> Json:
    """The call's row near the end of the transcript, or nothing: `exec --ephemeral` writes no transcript."""
    call, path = base.origin.call, base.origin.transcript
    if not call or not os.path.isfile(path):
        return {}
    with suppress(OSError), open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - _TAIL_BYTES, 0))
        for line in reversed(file.read(_TAIL_BYTES).split(b"\n")):
            if b"CommandExecution" in line and call.encode(errors="replace") in line:
                with suppress(ValueError, AttributeError):
                    if (item := table(json.loads(line), "payload", "item")).get("id") == call:
                        return item
    return {}
