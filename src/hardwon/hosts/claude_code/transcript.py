"""Reads Claude Code's transcripts. Only `user` and `assistant` rows are read: the many other types repeat them."""

import re
from collections.abc import Iterator

from hardwon.hosts.claude_code import tools
from hardwon.hosts.fields import Json, integer, string, table, tables, text_of
from hardwon.hosts.transcript_files import Transcript
from hardwon.model.journal.events import COMPACTOR, Observation, Origin

_APPROVED = "Implement the following plan:\n"  # older versions mark the prompt in no other way
_BACKGROUND_REPORT = r"(?s)<task-notification>\s*<task-id>(\w+)</task-id>.*?<result>(.*)</result>"


def recognises(row: Json) -> bool:
    return row.get("type") in ("user", "assistant") and "message" in row and ("sessionId" in row or "uuid" in row)


def read(transcript: Transcript) -> Iterator[Observation]:
    calls: dict[str, tuple[Json, Observation]] = {}
    closing: Observation | None = None  # the assistant's last words, unless a tool call follows them
    for number, row in enumerate(transcript.rows()):
        role, blocks = _role_and_blocks(row)
        if not role:
            continue
        base = _begin(transcript, row, number)
        said = text_of([block for block in blocks if block.get("type") == "text"])
        if role == "assistant":
            closing = base._replace(type="message", text=said) if said.strip() else closing
            for block in blocks:
                if block.get("type") == "tool_use":
                    calls[string(block, "id")], closing = (block, base), None
        elif results := [block for block in blocks if block.get("type") == "tool_result"]:
            for block in results:
                if call := calls.pop(string(block, "tool_use_id"), None):
                    yield _tool_call(*call, block, result := table(row, "toolUseResult"), base.time)
                    yield from _report(base, string(result, "agentId"), text_of(result.get("content")))
        else:
            yield from filter(None, [closing, *_user_row(row, base, said)])
            closing = None
    if closing:
        yield closing


def _role_and_blocks(row: Json) -> tuple[str, list[Json]]:
    kind, content = row.get("type"), table(row, "message").get("content")
    if kind == "tool_use":  # the oldest versions gave calls and results rows of their own
        return "assistant", [row]
    if kind == "tool_result":
        return "user", [{"content": row.get("output"), **row}]
    if kind not in ("user", "assistant"):
        return "", []
    return str(kind), [{"type": "text", "text": content}] if isinstance(content, str) else tables(content)


def _begin(transcript: Transcript, row: Json, number: int) -> Observation:
    delivery = string(row, "uuid") or f"{transcript.name}:{number}"
    origin = Origin("claude-code", string(row, "sessionId") or transcript.name, "transcript", delivery=delivery)
    return Observation(
        "tool",
        origin,
        transcript.clock(row.get("timestamp")),
        cwd=string(row, "cwd", "project"),
        agent=string(row, "agentId") or ("sidechain" if row.get("isSidechain") else ""),
        model=string(table(row, "message"), "model"),
        branch=string(row, "gitBranch"),
        tokens=integer(table(row, "message", "usage"), "output_tokens"),
    )


def _tool_call(call: Json, base: Observation, result: Json, structured: Json, ended: float) -> Observation:
    origin, duration = base.origin._replace(call=string(call, "id")), round((ended - base.time) * 1000)
    base = base._replace(origin=origin, time=ended, duration_ms=max(duration, 0))
    said, failed = text_of(result.get("content")), bool(result.get("is_error"))
    return tools.tool_call(base, string(call, "name"), table(call, "input"), structured, said, failed=failed)


def _report(base: Observation, agent: str, text: str) -> Iterator[Observation]:
    """Yield what a subagent told its parent. Its own transcript is a separate file, which is often not kept."""
    if agent and text.strip():
        origin = base.origin._replace(delivery=f"{base.origin.delivery}:report")
        yield base._replace(type="message", origin=origin, agent=agent, text=text.strip())


def _user_row(row: Json, base: Observation, said: str) -> Iterator[Observation | None]:
    if row.get("isMeta") or base.agent:  # a subagent's prompt is its parent's words
        return
    if row.get("isCompactSummary"):
        yield from _report(base, COMPACTOR, said)
        return
    if finished := re.match(_BACKGROUND_REPORT, said):
        yield from _report(base, finished[1], finished[2])
    if table(row, "origin").get("kind") != "task-notification" or said.startswith("<task-notification>"):
        yield tools.user_text(base, said)
    # Approving a plan into a fresh context arrives as that context's first prompt.
    quoted = said.removeprefix(_APPROVED).strip() if said.startswith(_APPROVED) else ""
    if plan := string(row, "planContent") or quoted:
        yield base._replace(
            type="plan", text=plan, origin=base.origin._replace(delivery=f"{base.origin.delivery}:plan")
        )
