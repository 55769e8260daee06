"""Words what was found for an agent: fenced as data, with its evidence, and within a budget."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from hardwon.model.memories.memory import Memory
from hardwon.model.recall import fence
from hardwon.model.record import Record
from hardwon.model.wording import is_masked, shorten
from hardwon.privacy.screening import steering_in
from hardwon.recall.citing import citation, count_tokens
from hardwon.runs.commands.parser import parse_stages

if TYPE_CHECKING:
    from hardwon.recall.fixes import FixHit

_LONGEST_COMMAND = 240
_MASKED = "Part of this remedy was masked as a secret. Supply the real value; do not copy the mask."


class Push(Record):
    """The text that is handed to an agent, and what it costs."""

    text: str  # for the model
    notice: str  # one line for the person
    costs: dict[str, int]  # in tokens, for each memory cited
    applicability: tuple[tuple[str, str], ...] = ()  # of each memory, as it was checked for this push

    @property
    def tokens(self) -> int:
        return sum(self.costs.values())

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "tokens": self.tokens, "cited": list(self.costs)}


def as_push(entries: Sequence[tuple[Memory, str]], separator: str = "\n\n") -> Push | None:
    """Fence memories that are already worded as one push, or return None if there are none."""
    if not entries:
        return None
    text = fence.wrap(separator.join(entry for _, entry in entries))
    costs, first = {memory.id: count_tokens(entry) for memory, entry in entries}, entries[0][0]
    costs[first.id] += count_tokens(text) - sum(costs.values())
    applicability = tuple((memory.id, memory.applicability) for memory, _ in entries)
    return Push(text, f"Hardwon recalled {', '.join(costs)}: {shorten(first.text, 110)}", costs, applicability)


def room_after(push: Push | None, budget: int) -> int:
    """Return how many tokens of the budget a push leaves."""
    return budget - push.tokens if push else budget


def joined(pushes: Sequence[Push | None]) -> Push:
    """Merge pushes into one, in one fence. Its text is empty if there is nothing."""
    found = list(filter(None, pushes))
    costs = {name: tokens for push in found for name, tokens in push.costs.items()}
    return Push(fence.joined([push.text for push in found]), "\n".join(push.notice for push in found), costs)


def compose(hits: Sequence[FixHit], budget: int) -> Push | None:
    """Return a push of the fixes that fit the budget, or None if none does."""
    room = budget - count_tokens(fence.wrap(""))
    entries: list[tuple[Memory, str]] = []
    for hit in hits:
        # The first hit may be cut to fit. A second is shown whole or not at all.
        if entry := _describe(hit, room, may_cut=not entries):
            entries.append((hit.memory, entry))
            room -= count_tokens(entry) + 1
    return as_push(entries)


def _describe(hit: FixHit, room: int, *, may_cut: bool) -> str:
    memory, details = hit.memory, hit.memory.details
    # The error as it reads now has not been through the gate.
    error = shorten(hit.signature.headline, 140)
    error = memory.title if error != memory.title and steering_in(error) else error
    opening = [citation(memory), f"Error: {error}", shorten(memory.text, 700)]
    opening += [f"For this run: `{_without_long_texts(command)}`" for command in _fitted_commands(memory)]
    closing = []
    if attempts := details.get("attempts"):
        closing.append(f"Did not work: {shorten('; '.join(attempts), 200)}")
    if notes := details.get("grade_notes"):
        closing.append(f"Not verified: {notes[0]}.")
    if cause := details.get("cause"):
        closing.append(f'Likely cause, in the agent\'s words: "{shorten(cause["text"], 160)}"')
    diff = _diff_lines(memory)
    if any(map(is_masked, (*(memory.remedy.commands if memory.remedy else ()), *diff))):
        opening.append(_MASKED)
    attempts_to_fit = [(diff, closing)]
    if may_cut:
        changed = [line for line in diff if not line.startswith("|  ")]
        more = f"| … the rest: hardwon show {memory.id}"
        attempts_to_fit += [(changed, closing), (changed, closing[:1])]
        attempts_to_fit += [([*changed[:size], more], closing[:1]) for size in range(len(changed) - 1, -1, -1)]
    texts = ("\n".join([*opening, *middle, *end]) for middle, end in attempts_to_fit)
    return next((text for text in texts if count_tokens(text) <= room), "")


def _fitted_commands(memory: Memory) -> list[str]:
    """Return those that the memory's own text does not give. They are the agent's words, and have passed no gate."""
    commands = memory.remedy.commands if memory.remedy and memory.remedy.type != "patch" else ()
    return [command for command in commands if f"`{command}`" not in memory.text and not steering_in(command)]


def _without_long_texts(command: str) -> str:
    """Return the command on one line, with long texts elided. The agent already has its own script or message."""
    if "\n" in command or len(command) > _LONGEST_COMMAND:
        for call in parse_stages(command):
            for text in (word.raw for word in call.typed if "\n" in word.raw or len(word.raw) > _LONGEST_COMMAND // 2):
                command = command.replace(text, "'…'")
    first, more, _ = command.replace("\\\n", "").partition("\n")
    return shorten(first + " …" * bool(more), 2 * _LONGEST_COMMAND)


def _diff_lines(memory: Memory) -> list[str]:
    """Return the lines of the remedy's diff, each behind a bar, so that no line of a file can pose as ours."""
    diff = memory.remedy.diff if memory.remedy else None
    lines = [line for line in (diff or "").splitlines() if not line.startswith("--- a/") and line.strip()]
    return [f"| {line.removeprefix('+++ b/').expandtabs(2)[:200]}" for line in lines]
