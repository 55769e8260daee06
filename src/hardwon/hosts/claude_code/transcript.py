"""Reads Claude Code's transcripts. Only messages, sent or queued, are read: the many other rows repeat them."""

import re
from collections.abc import Iterator

from hardwon.hosts.claude_code import tools
from hardwon.hosts.claude_code.background import BackgroundCommands
from hardwon.hosts.claude_code.saved_output import with_whole_output
from hardwon.hosts.fields import Json, integer, string, table, tables, text_of
from hardwon.hosts.transcript_files import Transcript
from hardwon.model.journal.events import COMPACTOR, Observation, Origin

_APPROVED = "Implement the following plan:\n"  # older versions mark the prompt in no other way
_UUID_LENGTH = 32
_THE_HOST = "<synthetic>"  # the model named where the host speaks for it, as of an API error
_BACKGROUND_REPORT = r"(?s)<task-notification>\s*<task-id>(\w+)</task-id>.*?<result>(.*)</result>"


def recognises(row: Json) -> bool:
    return row.get("type") in ("user", "assistant") and "message" in row and ("sessionId" in row or "uuid" in row)


def read(transcript: Transcript) -> Iterator[Observation]:
    background = BackgroundCommands(is_local=transcript.is_local)
    for observation in _observations(transcript, background):
        if observation.type not in ("read", "tool"):  # until then, the agent may be fetching their output
            yield from background.take_ended()
        yield observation
    yield from background.take_ended()


def _observations(transcript: Transcript, background: BackgroundCommands) -> Iterator[Observation]:
    calls: dict[str, tuple[Json, Observation]] = {}
    closing: Observation | None = None  # the assistant's last words, unless a tool call follows them
    is_call_due = False  # its row may not have been written yet
    for number, row in transcript.numbered_rows():
        role, blocks = _role_and_blocks(row)
        if not role:
            continue
        base = _begin(transcript, row, number)
        said = text_of([block for block in blocks if block.get("type") == "text"])
        if role == "assistant":
            closing = base._replace(type="message", text=said) if said.strip() and base.model != _THE_HOST else closing
            is_call_due = table(row, "message").get("stop_reason") == "tool_use"
            if uses := [block for block in blocks if block.get("type") == "tool_use"]:
                calls.update((string(block, "id"), (block, base)) for block in uses)
                closing = None
        elif role == "queued":  # it arrived in mid-turn, and ends none
            yield from filter(None, _user_row(table(row, "attachment"), base, said, background))
        elif results := [block for block in blocks if block.get("type") == "tool_result"]:
            result = table(row, "toolUseResult")
            result = with_whole_output(result) if transcript.is_local else result
            for block in results:
                if call := calls.pop(string(block, "tool_use_id"), None):
                    background.note_call(made := _tool_call(*call, block, result, base.time), result)
                    yield made
                    yield from _report(base, string(result, "agentId"), text_of(result.get("content")))
        else:
            yield from filter(None, [closing])
            if (running := background.in_mind()) is not None:
                transcript.between_turns({**calls, **running})
            yield from filter(None, _user_row(row, base, said, background))
            closing = None
    if closing and not is_call_due:
        yield closing


def _role_and_blocks(row: Json) -> tuple[str, list[Json]]:
    kind, content = row.get("type"), table(row, "message").get("content")
    if kind == "tool_use":  # the oldest versions gave calls and results rows of their own
        return "assistant", [row]
    if kind == "tool_result":
        return "user", [{"content": row.get("output"), **row}]
    if kind == "attachment" and (queued := table(row, "attachment")).get("type") == "queued_command":
        is_text = queued.get("commandMode", "prompt") in ("prompt", "task-notification")
        return "queued" if is_text else "", [{"type": "text", "text": text_of(queued.get("prompt"))}]
    if kind not in ("user", "assistant"):
        return "", []
    return str(kind), [{"type": "text", "text": content}] if isinstance(content, str) else tables(content)


def _begin(transcript: Transcript, row: Json, number: int) -> Observation:
    delivery = string(row, "uuid") or f"{transcript.name}:{number}"
    origin = Origin("claude-code", string(row, "sessionId") or transcript.name, "transcript", delivery=delivery)
    return Observation(
        "tool",
        origin._replace(row=delivery if len(string(row, "uuid")) >= _UUID_LENGTH else ""),
        transcript.clock(row.get("timestamp")),
        cwd=string(row, "cwd", "project"),
        agent=string(row, "agentId") or ("sidechain" if row.get("isSidechain") else ""),
        model=string(table(row, "message"), "model"),
        branch=string(row, "gitBranch"),
        tokens=integer(table(row, "message", "usage"), "output_tokens"),
    )


def _tool_call(call: Json, base: Observation, result: Json, structured: Json, ended: float) -> Observation:
    name, duration = string(call, "id"), round((ended - base.time) * 1000)
    origin = _part(base.origin, name)._replace(call=name)
    base = base._replace(origin=origin, time=ended, duration_ms=max(duration, 0))
    said, failed = text_of(result.get("content")), bool(result.get("is_error"))
    return tools.tool_call(base, string(call, "name"), table(call, "input"), structured, said, failed=failed)


def _part(origin: Origin, name: str) -> Origin:
    """Return the origin of one of the several events in a row."""
    return origin._replace(delivery=f"{origin.delivery}:{name}", row=origin.row and f"{origin.row}:{name}")


def _report(base: Observation, agent: str, text: str) -> Iterator[Observation]:
    """Yield what a subagent told its parent. Its own transcript is a separate file, which is often not kept."""
    if agent and text.strip():
        yield base._replace(type="message", origin=_part(base.origin, "report"), agent=agent, text=text.strip())


def _user_row(row: Json, base: Observation, said: str, background: BackgroundCommands) -> Iterator[Observation | None]:
    found = tools.user_text(base, said)
    if found and found.type == "tool" and background.note_notification(said, found.exit_code):
        return
    if row.get("isMeta") or base.agent:  # a subagent's prompt is its parent's words
        return
    if row.get("isCompactSummary"):
        yield from _report(base, COMPACTOR, said)
        return
    if finished := re.match(_BACKGROUND_REPORT, said):
        yield from _report(base, finished[1], finished[2])
    if table(row, "origin").get("kind", "human") == "human" or said.startswith("<task-notification>"):
        yield found
    # Approving a plan into a fresh context arrives as that context's first prompt.
    quoted = said.removeprefix(_APPROVED).strip() if said.startswith(_APPROVED) else ""
    if plan := string(row, "planContent") or quoted:
        yield base._replace(type="plan", text=plan, origin=_part(base.origin, "plan"))
