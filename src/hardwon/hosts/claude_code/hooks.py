"""Reads Claude Code's hook payloads. A non-zero exit arrives as `PostToolUseFailure`, with the code inside `error`."""

from hardwon.hosts import payloads
from hardwon.hosts.claude_code import tools
from hardwon.hosts.fields import Json, integer, string, table, tables
from hardwon.model.journal.events import Observation

_TOOL_EVENTS = ("PostToolUse", "PostToolUseFailure")
_CARRY_CONTEXT = (*_TOOL_EVENTS, "PreToolUse", "SessionStart", "SubagentStart", "UserPromptSubmit")

folder_of = payloads.folder_of


def observe(event: str, payload: Json) -> Observation | None:
    base = payloads.begin("claude-code", payload)
    if event in _TOOL_EVENTS:
        tool, arguments = string(payload, "tool_name"), table(payload, "tool_input")
        base = base._replace(duration_ms=integer(payload, "duration_ms"))
        said, failed = string(payload, "error", "tool_response"), event == "PostToolUseFailure"
        if "persistedOutputPath" in (result := table(payload, "tool_response")):
            from hardwon.hosts.claude_code.saved_output import with_whole_output

            result = with_whole_output(result)
        found = tools.tool_call(base, tool, arguments, result, said, failed=failed)
        return found._replace(exit_code=None, running=True) if payload.get("is_interrupt") else found
    if event == "PreToolUse":
        return _about_to(base, string(payload, "tool_name"), table(payload, "tool_input"))
    if event == "UserPromptSubmit":
        prompt = tools.user_text(base, string(payload, "prompt"))
        return prompt and payloads.delivered_as(prompt, string(payload, "prompt_id"))
    return payloads.lifecycle(event, payload, base)


def reply(event: str, context: str, notice: str) -> Json | None:
    return payloads.context_reply(event, context, notice) if event in _CARRY_CONTEXT else None


def hold(reason: str, *, may_ask: bool) -> Json:
    return payloads.permission_reply("ask" if may_ask else "deny", reason)


def _about_to(base: Observation, tool: str, arguments: Json) -> Observation | None:
    if tool in ("Bash", "PowerShell"):
        return payloads.about_to_run(base, tool, string(arguments, "command"))
    if tool not in tools.EDITORS:
        return None
    path = string(arguments, "file_path", "notebook_path")
    texts = [
        (string(e, "old_string"), string(e, "new_string", "content", "new_source"))
        for e in tables(arguments.get("edits")) or [arguments]
    ]
    old, new = map("\n".join, zip(*texts, strict=True))
    return payloads.about_to_edit(base, tool, [payloads.intended(path, old, new, whole_file=tool == "Write")])
