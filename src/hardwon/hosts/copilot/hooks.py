"""Reads Copilot's hook payloads. They carry no call id and no event name.

Copilot also runs a project's Claude Code hooks, and sends those the same events in other spellings. Both are read here,
to the same observation, so that the journal keeps one.
"""

import os
import re
import time
from contextlib import suppress

from hardwon.hosts import payloads
from hardwon.hosts.copilot import tools
from hardwon.hosts.fields import Json, as_text, integer, moment_of, string, table
from hardwon.hosts.transcript_tail import last_rows
from hardwon.model.journal.events import Observation, Origin

_EVENTS = {"UserPromptSubmit": "userPromptSubmitted", "Stop": "agentStop"}
_TOOLS = {"Bash": "bash", "Read": "view", "Edit": "edit", "Write": "create", "Agent": "task"}
_TOOL_EVENTS = ("postToolUse", "postToolUseFailure")
_CARRY_CONTEXT = (*_TOOL_EVENTS, "preToolUse", "sessionStart", "subagentStart", "userPromptSubmitted")
_SAVED = r"Output too large to read at once .{0,30} Saved to: (.+-copilot-tool-output-[\w-]+\.txt)\n"
_MOST_SAVED_BYTES = 1_000_000
_LATE_BY_SECONDS = 0.5

folder_of = payloads.folder_of


def observe(event: str, payload: Json) -> Observation | None:
    agent = string(payload, "agentId", "agent_id")
    session = string(payload, "parentAgentId", "parent_agent_id", "sessionId", "session_id") or "unnamed"
    origin = Origin("copilot", session, "hook", transcript=string(payload, "transcriptPath", "transcript_path"))
    base = Observation("tool", origin, time.time(), string(payload, "cwd"), agent)
    arguments = tools.arguments_of(payload.get("toolArgs") or payload.get("tool_input"))
    if not (found := _happening(_own_name(event), payload, base, arguments)):
        return None
    stamp = _milliseconds(payload)
    delivery = "\n".join((found.type, agent, str(stamp), as_text(arguments))) if stamp else ""
    return found._replace(origin=origin._replace(delivery=delivery))


def reply(event: str, context: str, notice: str) -> Json | None:
    """Return the reply that carries `context`, if the event can. Copilot has no way to show the person a notice."""
    return {"additionalContext": context} if context and _own_name(event) in _CARRY_CONTEXT else None


def hold(reason: str, *, may_ask: bool) -> Json:
    return {"permissionDecision": "ask" if may_ask else "deny", "permissionDecisionReason": reason}


def _own_name(event: str) -> str:
    return _EVENTS.get(event) or event[:1].lower() + event[1:]


def _happening(event: str, payload: Json, base: Observation, arguments: Json) -> Observation | None:
    named = string(payload, "toolName", "tool_name")
    tool = _TOOLS.get(named, named)
    if event == "preToolUse" and tool in tools.SHELLS:
        return payloads.about_to_run(base, tool, string(arguments, "command"))
    if event == "preToolUse":
        return payloads.about_to_edit(base, tool, tools.changes_by(tool, string(arguments, "path"), arguments))
    if event in _TOOL_EVENTS:
        result = table(payload, "toolResult") or table(payload, "tool_result")
        said = string(result, "textResultForLlm", "text_result_for_llm") or string(payload, "error")
        failed = event == "postToolUseFailure" or string(result, "resultType", "result_type") not in ("success", "")
        if tool == "sql" and not failed and "todos" in string(arguments, "query").lower():
            from hardwon.hosts.copilot.todos import as_a_list

            if listed := as_a_list(base):
                return listed
        return _with_saved_output(tools.tool_call(base, tool, arguments, said, failed=failed))
    if event == "userPromptSubmitted":
        return tools.prompt(base, string(payload, "prompt"))
    if event in ("sessionStart", "subagentStart"):
        return base._replace(type="session_start", text=string(payload, "source", "agentType", "agent_type"))
    if event == "agentStop" and not base.agent:
        return base._replace(type="message", text=_last_words(base.origin.transcript, _milliseconds(payload) / 1000))
    if event == "subagentStop":
        return base._replace(type="message", text=string(payload, "response", "last_assistant_message"))
    if event == "preCompact":
        return base._replace(type="compaction")
    return base._replace(type="session_end", text=string(payload, "reason")) if event == "sessionEnd" else None


def _last_words(transcript: str, stopped_at: float) -> str:
    """Return the turn's closing message. Copilot writes its transcript a moment late, so this may wait for it."""
    deadline = time.monotonic() + (_LATE_BY_SECONDS if stopped_at and os.path.isfile(transcript) else 0)
    while True:
        rows = last_rows(transcript, "assistant.message")
        last = next((row for row in rows if row.get("type") == "assistant.message" and not row.get("agentId")), {})
        is_closing = not table(last, "data").get("toolRequests")
        is_this_turns = (moment_of(last.get("timestamp")) or 0) > stopped_at - 2
        if (is_closing and is_this_turns) or time.monotonic() >= deadline:
            return string(table(last, "data"), "content") if is_closing else ""
        time.sleep(0.02)


def _milliseconds(payload: Json) -> int:
    return integer(payload, "timestamp") or round((moment_of(payload.get("timestamp")) or 0) * 1000)


def _with_saved_output(run: Observation) -> Observation:
    """Return the run with the output that Copilot saved to a file, if it did.

    Of a long output the model gets only 500 characters, and a file that lasts as long as the session.
    """
    if run.type == "command" and (saved := re.match(_SAVED, run.output)) and os.path.isfile(saved[1]):
        with suppress(OSError), open(saved[1], "rb") as file:
            start = file.seek(max(os.path.getsize(saved[1]) - _MOST_SAVED_BYTES, 0))
            output = file.read().decode(errors="replace")
            if start:  # half a secret would match no rule, so the line that has been cut goes whole
                output = output.partition("\n")[2] or run.output
            return run._replace(output=output)
    return run
