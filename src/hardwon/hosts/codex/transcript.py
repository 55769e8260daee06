"""Reads Codex's rollout files.

Recent versions write each finished call as an `item_completed` row; older ones only a call and, later, its output.
Where both are there the item comes first, and the output is then passed over.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from hardwon.hosts.codex import items, patches
from hardwon.hosts.edits import from_patch
from hardwon.hosts.fields import Json, as_text, command_line, decoded, integer, string, table, text_of
from hardwon.hosts.transcript_files import Transcript
from hardwon.model.journal.events import COMPACTOR, Observation, Origin

_SHELLS = ("exec_command", "shell", "shell_command", "local_shell", "container.exec", "run_shell_command")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "tool_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output", "function_result", "tool_result")
_NOT_TYPED = r"<\w+[ >]|# AGENTS\.md instructions"


def recognises(row: Json) -> bool:
    kind = row.get("type")
    is_wrapped = kind in ("session_meta", "response_item", "event_msg", "turn_context") and "payload" in row
    return is_wrapped or kind in ("function_call", "local_shell_call") or "record_type" in row


def read(transcript: Transcript) -> Iterator[Observation]:
    rollout = _Rollout(transcript)
    for number, row in enumerate(transcript.rows()):
        yield from rollout.read(row, number)
    yield from rollout.end_turn()


class _Rollout:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.base = Observation("tool", Origin("codex", transcript.name, "transcript"), 0.0)
        self.named = False
        self.calls: dict[str, tuple[str, Json]] = {}
        self.running: dict[str, Observation] = {}  # by process, until `write_stdin` polls it to its end
        self.closing: Observation | None = None
        self.prompt = ""  # the turn's, which up to three rows repeat

    def read(self, row: Json, number: int) -> Iterator[Observation]:
        payload = table(row, "payload") or row
        kind = string(payload, "type") or string(row, "type")
        origin = self.base.origin._replace(delivery=f"{self.base.agent}:{number}")
        moment = self.transcript.clock(row.get("timestamp") or row.get("created_at"))
        self.base = self.base._replace(origin=origin, time=moment)
        if kind in ("session_meta", "turn_context") or (not number and "id" in row and not kind):
            self._note_context(payload)
        elif kind == "compacted" and (summary := string(payload, "message")):  # OpenAI's own are encrypted
            yield self.base._replace(type="message", agent=COMPACTOR, text=summary)
        elif kind == "item_completed":
            yield from self._item(table(payload, "item"))
        elif kind in _CALLS:
            name = string(payload, "name") or string(table(payload, "function"), "name") or "local_shell"
            self.calls[string(payload, "call_id")], self.closing = (name, _arguments(payload)), None
        elif kind in _OUTPUTS and (call := self.calls.pop(string(payload, "call_id"), None)):
            yield from self._output(string(payload, "call_id"), *call, payload.get("output", payload.get("result")))
        elif kind == "patch_apply_end" and payload.get("success"):
            yield patches.edit(self._finish(string(payload, "call_id")), patches.from_report(table(payload, "changes")))
        elif kind in ("task_complete", "turn_aborted"):
            yield from self.end_turn() if kind == "task_complete" else [self.base._replace(type="interruption")]
            self.closing, self.prompt = None, ""
        elif kind in ("message", "user_message", "agent_message", ""):
            role = string(payload, "role") or {"user_message": "user", "agent_message": "assistant"}.get(kind, "")
            yield from self._message(role, string(payload, "message") or text_of(payload.get("content")))

    def end_turn(self) -> Iterator[Observation]:
        if self.closing:
            yield self.closing
        self.closing = None

    def _note_context(self, payload: Json) -> None:
        base, git = self.base, table(payload, "git")
        if not self.named and (own := string(payload, "id")):
            parent = string(payload, "parent_thread_id") or string(payload, "session_id") or own
            base = base._replace(origin=base.origin._replace(session=parent), agent="" if parent == own else own)
            self.named = True
        self.base = base._replace(
            cwd=string(payload, "cwd") or base.cwd,
            model=string(payload, "model") or base.model,
            branch=string(git, "branch") or base.branch,
            commit=string(git, "commit_hash") or base.commit,
        )

    def _finish(self, call: str) -> Observation:
        self.calls.pop(call, None)
        self.closing = None
        return self.base._replace(origin=self.base.origin._replace(call=call))

    def _message(self, role: str, text: str) -> Iterator[Observation]:
        text = text.strip()
        if role == "assistant" and text and not (self.closing and self.closing.text == text):
            self.closing = self.base._replace(type="message", text=text)
        elif role == "user" and text and not re.match(_NOT_TYPED, text) and not self.base.agent:
            if text != self.prompt or self.closing:
                yield from self.end_turn()
                yield self.base._replace(type="prompt", text=text)
            self.prompt = text

    def _item(self, item: Json) -> Iterator[Observation]:
        kind, call = item.get("type"), string(item, "id")
        if kind in ("UserMessage", "AgentMessage"):
            yield from self._message("user" if kind == "UserMessage" else "assistant", text_of(item.get("content")))
        elif kind in ("CommandExecution", "FileChange") and item.get("status") == "declined":
            yield self._finish(call)._replace(type="rejection", command=command_line(item.get("command")))
        elif kind == "CommandExecution":
            command, output = command_line(item.get("command")), string(item, "aggregated_output")
            found = self._finish(call)._replace(type="command", tool="Bash", command=command, output=output)
            yield items.with_execution(found, item)
        elif kind == "FileChange" and item.get("status") == "completed":
            yield patches.edit(self._finish(call), patches.from_report(table(item, "changes")))
        elif kind == "McpToolCall":
            tool = f"mcp__{string(item, 'server')}__{string(item, 'tool')}"
            yield self._finish(call)._replace(tool=tool, text=as_text(table(item, "arguments")))

    def _output(self, call: str, name: str, arguments: Json, result: object) -> Iterator[Observation]:
        output, exit_code, process = _result(result)
        base = self._finish(call)._replace(tool=name)
        command = command_line(arguments.get("cmd") or arguments.get("command"))
        if exit_code is None and re.match(r".{0,60}(?:rejected|aborted) by (?:the )?user", output):
            yield base._replace(type="rejection" if "rejected" in output[:80] else "interruption", command=command)
        elif (patch := _patch(name, arguments)) and (exit_code == 0 or output.startswith("Success")):
            folder = posixpath.join(base.cwd, string(arguments, "workdir")).rstrip("/")
            yield patches.edit(base._replace(cwd=folder), from_patch(patch))
        elif name in _SHELLS or name == "write_stdin":
            folder = posixpath.join(base.cwd, string(arguments, "workdir", "cwd")).rstrip("/")
            started = base._replace(type="command", tool="Bash", command=command, cwd=folder)
            if run := started if name in _SHELLS else self.running.pop(str(arguments.get("session_id")), None):
                run = run._replace(output=run.output + output, exit_code=exit_code, time=base.time)
                if process:
                    self.running[process] = run
                else:
                    yield run
        elif name != "exec":  # that one holds JavaScript; the calls it made have rows of their own
            yield base._replace(type="delegation" if name == "spawn_agent" else "tool", text=as_text(arguments))


def _arguments(call: Json) -> Json:
    return decoded(call.get("arguments") or call.get("action") or {"input": call.get("input")})


def _patch(tool: str, arguments: Json) -> str:
    """Return the patch that a call applies, if any. Older versions had no patch tool, and used the shell."""
    if tool == "apply_patch":
        return string(arguments, "input")
    command = arguments.get("cmd") or arguments.get("command")
    if tool not in _SHELLS or not command_line(command).startswith("apply_patch "):
        return ""
    return text_of(command)


def _result(result: object) -> tuple[str, int | None, str]:
    """Return a call's output, its exit code, and the process's number if it is still running."""
    if isinstance(result, str) and result.startswith('{"output"'):
        with suppress(ValueError):
            result = json.loads(result)
    if isinstance(result, dict):
        output = string(result, "output", "content") or string(result, "stdout") + string(result, "stderr")
        return output, integer(table(result, "metadata") or result, "exit_code", "exitCode"), ""
    header, found, output = text_of(result).partition("Output:\n")
    if not found or len(header) > 400:
        return text_of(result), None, ""
    code = re.search(r"(?:exited with code|Exit code:) (-?\d{1,10})", header)
    process = re.search(r"running with session ID (\d+)", header)
    return output, int(code[1]) if code else None, process[1] if process else ""
