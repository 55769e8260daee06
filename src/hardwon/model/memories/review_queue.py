"""Defines the queue of what waits for a person's review, and the card on which they are shown a memory."""

from typing import Any

from hardwon.model.memories.memory import Memory
from hardwon.model.record import Record


class ReviewQueue(Record):
    """The proposals and conflicts that a person is to be shown."""

    proposals: list[Memory]  # those with one reason are together, and the most often met come first
    held_back: int  # by the weekly limit
    conflicts: list[tuple[Memory, Memory]]

    @property
    def size(self) -> int:
        return len(self.proposals) + len(self.conflicts)


class ReviewCard(Record):
    """All that a person is shown of one memory before they rule on it."""

    memory: Memory
    would_retire: list[Memory]  # if it were approved
    would_conflict: list[Memory]  # it contradicts these too, but they would stay

    @property
    def seen(self) -> list[str]:
        """The stamps that a decision on this card names."""
        return [memory.stamp for memory in (self.memory, *self.would_retire)]

    def to_json(self) -> dict[str, Any]:
        return {**self.memory.to_json(), "would_retire": [memory.to_json() for memory in self.would_retire]}


def group_of(memory: Memory) -> str:
    """Return the kind of reason that a proposal waits for, such as "risky", by which the queue is grouped."""
    return memory.status_reason.partition(":")[0]
