"""Reads Codex's hook payloads. A command's result is bare output, so its exit code is fetched from the transcript."""

from hardwon.hosts import payloads
from hardwon.hosts.codex import items, patches
from hardwon.hosts.edits import from_patch
from hardwon.hosts.fields import Json, as_text, command_line, string, table, text_of
from hardwon.hosts.transcript_tail import last_rows
from hardwon.model.journal.events import Observation

_CARRY_CONTEXT = ("PreToolUse", "PostToolUse", "SessionStart", "SubagentStart", "UserPromptSubmit")

folder_of = payloads.folder_of


def observe(event: str, payload: Json) -> Observation | None:
    base = payloads.begin("codex", payload)
    if event == "UserPromptSubmit":
        prompt = base._replace(type="prompt", text=items.request_in(string(payload, "prompt")))
        return payloads.delivered_as(prompt, string(payload, "turn_id"))
    if event == "PreToolUse" and string(payload, "tool_name") == "Bash":
        return payloads.about_to_run(base, "Bash", command_line(table(payload, "tool_input").get("command")))
    if event == "PreToolUse" and string(payload, "tool_name") == "apply_patch":
        return payloads.about_to_edit(base, "apply_patch", from_patch(string(table(payload, "tool_input"), "command")))
    if event != "PostToolUse":
        return payloads.lifecycle(event, payload, base)
    base, arguments = base._replace(tool=string(payload, "tool_name")), table(payload, "tool_input")
    if base.tool == "Bash":
        command, output = command_line(arguments.get("command")), text_of(payload.get("tool_response"))
        return items.with_execution(base._replace(type="command", command=command, output=output), _execution(base))
    if base.tool == "apply_patch":
        return patches.edit(base, from_patch(string(arguments, "command")))
    return base._replace(type="delegation" if base.tool.endswith("spawn_agent") else "tool", text=as_text(arguments))


def reply(event: str, context: str, notice: str) -> Json | None:
    return payloads.context_reply(event, context, notice) if event in _CARRY_CONTEXT else None


def hold(reason: str, *, may_ask: bool) -> Json:
    # Codex takes "ask" for a broken hook, and runs the command.
    return payloads.permission_reply("deny", payloads.reason_to_deny(reason, may_ask=may_ask))


def _execution(base: Observation) -> Json:
    """Return the call's item from near the transcript's end. It may be empty: `exec --ephemeral` has no transcript."""
    call = base.origin.call
    found = (table(row, "payload", "item") for row in last_rows(base.origin.transcript, call))
    return next((item for item in found if (item.get("type"), item.get("id")) == ("CommandExecution", call)), {})
