"""Codex's hook payloads. A command's result is bare output, so its exit code is fetched from the transcript."""

import json
import mmap
import os
from contextlib import suppress

from hardwon.hosts import payloads
from hardwon.hosts.codex import items, patches
from hardwon.hosts.fields import Json, as_text, string, table, text_of
from hardwon.model.events import Observation

_TAIL_BYTES = 32_000_000  # one row holds a command's output several times over
_CARRY_CONTEXT = ("PreToolUse", "PostToolUse", "SessionStart", "SubagentStart", "UserPromptSubmit")


def observe(event: str, payload: Json) -> Observation | None:
    base = payloads.begin("codex", payload)
    if event == "UserPromptSubmit":
        prompt = base._replace(type="prompt", text=string(payload, "prompt"))
        return payloads.delivered_as(prompt, string(payload, "turn_id"))
    if event == "PreToolUse" and string(payload, "tool_name") == "Bash":
        return payloads.about_to_run(base, "Bash", items.command_line(table(payload, "tool_input").get("command")))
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
    return payloads.context_reply(event, context, notice) if event in _CARRY_CONTEXT else None


def hold(reason: str, *, may_ask: bool) -> Json:
    # Codex takes "ask" for a broken hook, and runs the command.
    return payloads.permission_reply("deny", f"{reason} {payloads.CANNOT_ASK}" if may_ask else reason)


def _execution(base: Observation) -> Json:
    """The call's row near the end of the transcript, or nothing: `exec --ephemeral` writes no transcript."""
    call, path = base.origin.call, base.origin.transcript
    if not call or not os.path.isfile(path):
        return {}
    with (
        suppress(OSError, ValueError),  # an empty file cannot be mapped
        open(path, "rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as rows,
    ):
        start, earliest = len(rows), max(len(rows) - _TAIL_BYTES, 0)
        while (at := rows.rfind(json.dumps(call).encode(), earliest, start)) >= 0:
            rows.seek(start := rows.rfind(b"\n", 0, at) + 1)
            with suppress(ValueError, AttributeError):
                item = table(json.loads(rows.readline()), "payload", "item")
                if (item.get("type"), item.get("id")) == ("CommandExecution", call):
                    return item
    return {}
