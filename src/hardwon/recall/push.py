"""Words what was found for an agent: fenced as data, with its evidence, and within a budget."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardwon.model import fence
from hardwon.model.clock import age
from hardwon.model.memories import Memory
from hardwon.model.wording import plural, shorten
from hardwon.privacy.screening import steering_in

if TYPE_CHECKING:
    from hardwon.recall.fixes import Hit

FAILURE_BUDGET = 400
_CHARACTERS_PER_TOKEN = 3.5  # code and paths take more tokens than prose


class Push(NamedTuple):
    text: str  # for the model
    notice: str  # one line for the person
    costs: dict[str, int]  # in tokens, for each memory cited


def count_tokens(text: str) -> int:
    """An estimate that errs high: each character outside ASCII counts as one."""
    plain = len(text.encode("ascii", errors="ignore"))
    return int(plain / _CHARACTERS_PER_TOKEN) + len(text) - plain + 1


def compose(hits: Sequence[Hit], budget: int = FAILURE_BUDGET) -> Push | None:
    room = budget - count_tokens(fence.wrap(""))
    parts: dict[str, str] = {}
    for hit in hits:
        # The first hit may be cut to fit. A second is shown whole or not at all.
        if part := _describe(hit, room, may_cut=not parts):
            parts[hit.memory.id] = part
            room -= count_tokens(part) + 1
    if not parts:
        return None
    text = fence.wrap("\n\n".join(parts.values()))
    costs = {memory: count_tokens(part) for memory, part in parts.items()}
    costs[next(iter(parts))] += count_tokens(text) - sum(costs.values())
    first = next(hit.memory for hit in hits if hit.memory.id in parts)
    return Push(text, f"Hardwon recalled {', '.join(parts)}: {shorten(first.text, 110)}", costs)


def _describe(hit: Hit, room: int, *, may_cut: bool) -> str:
    memory, details = hit.memory, hit.memory.details
    # The error as it reads now has not been through the gate.
    error = shorten(hit.signature.headline, 140)
    error = memory.title if error != memory.title and steering_in(error) else error
    opening = [_citation(memory), f"Error: {error}", shorten(memory.text, 700)]
    closing = []
    if attempts := details.get("attempts"):
        closing.append(f"Did not work: {shorten('; '.join(attempts), 200)}")
    if notes := details.get("grade_notes"):
        closing.append(f"Not verified: {notes[0]}.")
    if cause := details.get("cause"):
        closing.append(f'Likely cause, in the agent\'s words: "{shorten(cause["text"], 160)}"')
    diff = _diff_lines(memory)
    attempts_to_fit = [(diff, closing)]
    if may_cut:
        changed = [line for line in diff if not line.startswith("|  ")]
        more = f"| … the rest: hardwon show {memory.id}"
        attempts_to_fit += [(changed, closing), (changed, closing[:1])]
        attempts_to_fit += [([*changed[:size], more], closing[:1]) for size in range(len(changed) - 1, -1, -1)]
    texts = ("\n".join([*opening, *middle, *end]) for middle, end in attempts_to_fit)
    return next((text for text in texts if count_tokens(text) <= room), "")


def _citation(memory: Memory) -> str:
    label = f"{memory.details['grade']} fix" if memory.kind == "fix" else f"{memory.details['failure']} failure"
    host, reason = memory.details["conditions"]["host"], shorten(memory.applicability_reason, 120)
    facts = (
        f"{plural(memory.confirmations, 'session')} ({host}), last {age(memory.seen_at)}",
        f"{memory.scope.place} scope",
        f"confidence {memory.confidence:.2f}",
        f"applicability: {memory.applicability}" + (f" ({reason})" if reason else ""),
    )
    return f"{memory.id}, {label}: {'; '.join(facts)}"


def _diff_lines(memory: Memory) -> list[str]:
    """Each behind a bar, so that no line of a file can pose as a line of ours."""
    diff = memory.remedy.diff if memory.remedy else None
    lines = [line for line in (diff or "").splitlines() if not line.startswith("--- a/") and line.strip()]
    return [f"| {line.removeprefix('+++ b/').expandtabs(2)[:200]}" for line in lines]
