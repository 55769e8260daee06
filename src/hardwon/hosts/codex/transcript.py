"""Reads Codex's rollout files.

Recent versions write each finished call as an `item_completed` row; older ones only a call and, later, its output.
Where both are there the item comes first, and the output is then passed over.
"""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from hardwon.hosts.codex import items, patches
from hardwon.hosts.edits import from_patch
from hardwon.hosts.fields import Json, as_text, command_line, decoded, integer, string, table, tables, text_of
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
    for number, row in transcript.numbered_rows():
        rollout.offer_bookmark()
        yield from map(rollout.with_row, rollout.read(row, number))
    if not rollout.is_commenting:
        yield from map(rollout.with_row, rollout.end_turn())


class _Rollout:
    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.base = Observation("tool", Origin("codex", transcript.name, "transcript"), 0.0)
        self.named = False
        self.calls: dict[str, tuple[str, Json]] = {}
        self.running: dict[str, Observation] = {}  # by process, until `write_stdin` polls it to its end
        self.closing: Observation | None = None
        self.is_commenting = False  # the last message says what it is about to do, and closes nothing
        self.prompt = ""  # the turn's, which up to three rows repeat
        self.first_thread, self.said = "", 0  # the thread that forks began from, and how many messages came so far
        self.has_items = False
        self.cells: dict[str, tuple[str, str, list[str]]] = {}  # scripts still running: call, source and output
        self.ended: dict[str, Json] = {}  # by call, the ends of processes that have not been polled
        self.is_between_turns = True

    def offer_bookmark(self) -> None:
        """Say what is kept from earlier rows, if no turn is under way."""
        if self.is_between_turns and not self.closing:
            kept: dict[str, Mapping[str, object]]
            kept = {"call": self.calls, "process": self.running, "cell": self.cells, "end": self.ended}
            in_mind: dict[str, object] = {f"{kind} {name}": each[name] for kind, each in kept.items() for name in each}
            base = self.base._replace(origin=self.base.origin._replace(delivery=""), time=0.0)
            in_mind["context"] = base, self.first_thread
            self.said, has_items = self.transcript.between_turns(in_mind, self.said, self.has_items)
            self.has_items = bool(has_items)

    def with_row(self, observation: Observation) -> Observation:
        """Name an event as a fork's copy will be named. A copy has other times and row numbers, but the same order."""
        origin, self.is_between_turns = observation.origin, False
        if not self.first_thread or origin.row:
            return observation
        self.said += not origin.call
        name = origin.call or f"{self.said}:{hashlib.sha256(observation.text.encode(errors='replace')).hexdigest()}"
        return observation._replace(origin=origin._replace(row=f"{self.first_thread}:{name}"))

    def read(self, row: Json, number: int) -> Iterator[Observation]:
        payload = table(row, "payload") or row
        kind = string(payload, "type") or string(row, "type")
        origin = self.base.origin._replace(delivery=f"{self.base.agent}:{number}")
        moment = self.transcript.clock(row.get("timestamp") or row.get("created_at"))
        self.base = self.base._replace(origin=origin, time=moment)
        if phase := string(table(payload, "item") or payload, "phase"):
            self.is_commenting = phase == "commentary"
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
        elif kind == "exec_command_end":
            self.ended[string(payload, "call_id")] = payload
        elif kind in ("task_complete", "turn_aborted"):
            yield from self._left_running()
            yield from self.end_turn() if kind == "task_complete" else [self.base._replace(type="interruption")]
            self.closing, self.prompt, self.is_between_turns = None, "", True
        elif kind in ("message", "user_message", "agent_message", ""):
            role = string(payload, "role") or {"user_message": "user", "agent_message": "assistant"}.get(kind, "")
            yield from self._message(role, string(payload, "message") or text_of(payload.get("content")))

    def end_turn(self) -> Iterator[Observation]:
        if self.closing:
            yield self.closing
        self.closing = None

    def _left_running(self) -> Iterator[Observation]:
        """Yield the commands that were not polled to their end in this turn."""
        for process, run in list(self.running.items()):
            if end := self.ended.get(run.origin.call):
                del self.running[process]
                run = run._replace(output=string(end, "aggregated_output") or run.output, running=False)
                yield items.with_execution(run, end)
            elif not run.running:
                self.running[process] = run = run._replace(running=True)
                name = f"{run.origin.call or run.origin.delivery}:started"  # a later turn may yet see its end
                yield run._replace(origin=run.origin._replace(call=name, row=""))
        self.ended.clear()

    def _note_context(self, payload: Json) -> None:
        base, git = self.base, table(payload, "git")
        if not self.said:  # a fork's own first row is followed by its ancestors'
            self.first_thread = string(payload, "forked_from_id", "id") or self.first_thread
        if not self.named and (own := string(payload, "id")):
            spawn = table(payload, "source", "subagent", "thread_spawn")
            parent = string({**spawn, **payload}, "parent_thread_id", "session_id") or own
            is_subagent = parent != own or "subagent" in table(payload, "source")
            base = base._replace(origin=base.origin._replace(session=parent), agent=own if is_subagent else "")
            self.named = True
        self.base = base._replace(
            cwd=string(payload, "cwd") or base.cwd,
            model=string(payload, "model") or base.model,
            branch=string(git, "branch") or base.branch,
            commit=string(git, "commit_hash") or base.commit,
        )

    def _finish(self, call: str) -> Observation:
        self.calls.pop(call, None)
        self.running = {process: run for process, run in self.running.items() if run.origin.call != call}
        self.closing = None
        return self.base._replace(origin=self.base.origin._replace(call=call))

    def _message(self, role: str, text: str) -> Iterator[Observation]:
        text = (items.request_in(text) if role == "user" else text).strip()
        if role == "assistant" and text and not (self.closing and self.closing.text == text):
            self.closing = self.base._replace(type="message", text=text)
        elif role == "user" and text and not re.match(_NOT_TYPED, text) and not self.base.agent:
            if text != self.prompt or self.closing:
                yield from self.end_turn()
                yield self.base._replace(type="prompt", text=text)
            self.prompt = text

    def _item(self, item: Json) -> Iterator[Observation]:
        kind, call = item.get("type"), string(item, "id")
        self.has_items |= kind in ("UserMessage", "CommandExecution")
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
            yield from self._shell(base._replace(output=output, exit_code=exit_code), arguments, process)
        elif name == "exec":
            if not self.has_items:  # or else the calls that it made have rows of their own
                yield from self._script(call, string(arguments, "input"), [], result)
        elif name == "wait" and (cell := self.cells.pop(str(arguments.get("cell_id")), None)):
            yield from self._script(*cell, result)
        else:
            yield base._replace(type="delegation" if name == "spawn_agent" else "tool", text=as_text(arguments))

    def _shell(self, call: Observation, arguments: Json, process: str) -> Iterator[Observation]:
        """Yield the command that a call ran or polled, unless `process` says that it is still running."""
        if call.tool in _SHELLS:
            folder = posixpath.join(call.cwd, string(arguments, "workdir", "cwd")).rstrip("/")
            command = command_line(arguments.get("cmd") or arguments.get("command"))
            run = call._replace(type="command", tool="Bash", command=command, cwd=folder)
        elif started := self.running.pop(str(arguments.get("session_id")), None):
            run = started._replace(output=started.output + call.output, exit_code=call.exit_code, time=call.time)
        else:
            return
        if process:
            self.running[process] = run
        else:
            yield run._replace(running=False)

    def _script(self, call: str, source: str, earlier: list[str], result: object) -> Iterator[Observation]:
        from hardwon.hosts.codex.scripts import shell_calls

        first, *rest = [text_of(part) for part in tables(result)] or [text_of(result)]
        header, _, output = first.partition("Output:\n")
        printed = [*earlier, *filter(None, [output]), *rest]
        if cell := re.match(r"Script running with cell ID (\S+)", header):
            self.cells[cell[1]] = call, source, printed
        elif header.startswith("Script completed"):  # of one that failed, it is not known how far it came
            for number, made in enumerate(shell_calls(source, printed)):
                # Its hook had an id that is not in the transcript, so the two are matched by their command.
                origin = self.base.origin._replace(delivery=f"{call}:{number}")
                origin = origin._replace(row=f"{self.first_thread or origin.session}:{origin.delivery}")
                found = self.base._replace(origin=origin, tool=made.tool, output=made.output, exit_code=made.exit_code)
                yield from self._shell(found, made.arguments, made.process)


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
