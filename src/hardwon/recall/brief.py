"""Fits memories into a budget. Those that conflict go in together or not at all."""

from collections.abc import Iterable, Sequence

from hardwon.model import fence
from hardwon.model.memories import Memory
from hardwon.recall.citing import body, citation, count_tokens
from hardwon.recall.push import Push, as_push

PROMPT_BUDGET, FILE_BUDGET = 400, 200
_LENGTHS = (600, 300, 150, 80)  # of one memory's text, tried in turn
_SMALLEST_ENTRY = 35


def compose_brief(groups: Iterable[Sequence[Memory]], budget: int, longest: int = _LENGTHS[0]) -> Push | None:
    """Each group is a memory and its rivals, the most wanted first. They are drawn only while there is room."""
    room = budget - count_tokens(fence.wrap(""))
    shown: list[tuple[Memory, str]] = []
    for group in groups:
        fresh = [memory for memory in group if all(memory.id != each.id for each, _ in shown)]
        # Only the first is cut hard: a stub of a lesser one is not worth its citation.
        for length in (longest, *_LENGTHS[1 : 2 if shown else None]):
            entries = [(memory, f"{citation(memory)}\n{body(memory, length)}") for memory in fresh]
            if (cost := sum(count_tokens(text) + 1 for _, text in entries)) <= room:
                shown, room = shown + entries, room - cost
                break
        if room < _SMALLEST_ENTRY:
            break
    return as_push(shown)
