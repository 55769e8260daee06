"""Applies a person's decisions about memories, and anyone's feedback on them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from hardwon.govern import conflicts, lifecycle, review
from hardwon.govern.rules import instructions
from hardwon.model.choices import one_of
from hardwon.model.errors import BadInput
from hardwon.model.memories.confidence import FEEDBACK, Feedback
from hardwon.model.memories.memory import Memory
from hardwon.model.memories.review_queue import ReviewCard, ReviewQueue
from hardwon.store.memories import memories
from hardwon.workflows.core.as_seen import Standing, require_as_seen
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.memories.browse import find_memory, show_memory, with_applicability_here
from hardwon.workflows.rules.preview import with_previews


class Seen(NamedTuple):
    """What a person was shown before they decided."""

    stamps: Sequence[str] = ()  # of the memory, and of each other one that the decision may reach
    version: int | None = None  # of the memory, from a caller that knows no stamps


UNSTATED = Seen()  # the decision is about the memory as it is now


def waiting(ctx: AppContext, *, everything: bool) -> ReviewQueue:
    """Expire what is overdue, and return the proposals and conflicts that wait for review."""
    with ctx.store.transaction():
        lifecycle.expire(ctx.store, ctx.settings)
    queue = review.queue(ctx.store, ctx.repository, ctx.settings, everything=everything)
    # An agent may look at the queue, but what is quarantined was written to steer it.
    proposals = [proposal for proposal in queue.proposals if ctx.actor.is_person or proposal.status != "quarantined"]
    pairs = [(with_applicability_here(ctx, one), with_applicability_here(ctx, other)) for one, other in queue.conflicts]
    shown = with_previews(ctx, [with_applicability_here(ctx, proposal) for proposal in proposals])
    return ReviewQueue(shown, queue.held_back, pairs)


def left_out(ctx: AppContext, queue: ReviewQueue) -> int:
    """Return how many proposals wait besides those in the queue, for whatever reason."""
    return len({memory.id for memory in memories.waiting(ctx.store, ctx.repository)} - {p.id for p in queue.proposals})


def note_offered(ctx: AppContext, name: str) -> None:
    """Record that a proposal has been offered for review, which counts against the weekly allowance."""
    with ctx.store.transaction():
        review.note_offered(ctx.store, find_memory(ctx, name), ctx.actor)


def note_shown(ctx: AppContext, proposals: list[Memory]) -> None:
    """Record that these proposals were offered, if a person saw them. An agent uses up none of a person's allowance."""
    for memory in proposals:
        if ctx.actor.is_person and not memory.offered_at:
            note_offered(ctx, memory.id)


def card_for(ctx: AppContext, memory: Memory) -> ReviewCard:
    """Return a memory with those that it contradicts, and which of them an approval would retire."""
    retired = {other.id for other in review.retired_by_approving(ctx.store, memory)}
    rivals = [with_applicability_here(ctx, other) for other in conflicts.conflicts_of(ctx.store, memory)]
    staying = [other for other in rivals if other.id not in retired]
    return ReviewCard(memory, [other for other in rivals if other.id in retired], staying)


def as_json(ctx: AppContext, queue: ReviewQueue) -> dict[str, Any]:
    """Return the queue's proposals and conflicts in their public form."""
    return {
        "proposals": [card_for(ctx, proposal).to_json() for proposal in queue.proposals],
        "conflicts": [[memory.to_json() for memory in pair] for pair in queue.conflicts],
    }


def to_rule_on(ctx: AppContext, name: str, deed: str) -> ReviewCard:
    """Return the card to show a person before they `deed` a memory. An agent is refused before it sees anything."""
    review.require_person(ctx.actor, f"{deed} a memory")
    return card_for(ctx, with_previews(ctx, [show_memory(ctx, name)])[0])


def require_unchanged(ctx: AppContext, memory: Memory) -> None:
    """Raise BadInput if a memory has been edited or ruled on since it was read."""
    _as_stamped(ctx, memory.stamp)


def approve(ctx: AppContext, name: str, seen: Seen = UNSTATED) -> Memory:
    """Approve a memory, and return it as it then is."""
    with _deciding(ctx, name, "approve a memory", seen) as (memory, others):
        _require_losers_shown(ctx, memory, others, seen)
        review.approve(ctx.store, memory, ctx.actor)
    return _as_it_is(ctx, memory)


def reject(ctx: AppContext, name: str, seen: Seen = UNSTATED) -> Memory:
    """Reject a memory, and return it as it then is."""
    with _deciding(ctx, name, "reject a memory", seen) as (memory, _):
        review.reject(ctx.store, memory, ctx.actor)
        if memory.quote:
            instructions.undo(ctx.store, memory, ctx.settings)
    return _as_it_is(ctx, memory)


def resolve(ctx: AppContext, name: str, seen: Seen = UNSTATED, *, keep_all: bool = False) -> Memory:
    """Resolve a memory's conflicts in its favour or, with `keep_all`, mark them as compatible with it.

    If `seen` has stamps, only the conflicts with the memories that they name are resolved.
    """
    with _deciding(ctx, name, "resolve a conflict", seen) as (memory, others):
        if seen.stamps and not others:
            raise BadInput("No rival is named as seen.", "Add the `stamp` of each memory that this one conflicts with.")
        rivals = {other.id for other in conflicts.conflicts_of(ctx.store, memory)}
        for other in others:
            if other.id not in rivals:
                outcome = f"{memory.id} and {other.id} do not conflict"
                raise Standing(other.id, other.stamp, other.decided_by, outcome).refusal()
        conflicts.resolve(ctx.store, memory, others, ctx.actor, keep_all=keep_all)
    return _as_it_is(ctx, memory)


def pin(ctx: AppContext, name: str, seen: Seen = UNSTATED, *, pinned: bool = True) -> Memory:
    """Pin a memory, which also approves it, or unpin it."""
    with _deciding(ctx, name, "pin a memory", seen) as (memory, others):
        if pinned:
            _require_losers_shown(ctx, memory, others, seen)
        review.pin(ctx.store, memory, ctx.actor, pinned=pinned)
    return _as_it_is(ctx, memory)


def give_feedback(ctx: AppContext, name: str, feedback: str) -> Memory:
    """Record the actor's feedback on a memory, and return the memory as it then is."""
    verdict = one_of(feedback, FEEDBACK, "feedback")
    with ctx.store.transaction():
        lifecycle.take_feedback(ctx.store, memory := find_memory(ctx, name), verdict, ctx.actor)
    return _as_it_is(ctx, memory)


def rate_as_person(ctx: AppContext, name: str, feedback: Feedback, seen: Seen) -> Memory:
    """Record feedback from the pages, which an agent may only read. To call a memory wrong is to reject it."""
    with _deciding(ctx, name, "rate a memory on these pages", seen) as (memory, _):
        lifecycle.take_feedback(ctx.store, memory, feedback, ctx.actor)
    return _as_it_is(ctx, memory)


@contextmanager
def _deciding(ctx: AppContext, name: str, deed: str, seen: Seen) -> Iterator[tuple[Memory, list[Memory]]]:
    """Open the transaction of a person's decision, unless something that they saw has changed.

    Yield the memory, and the others that they saw with it.
    """
    review.require_person(ctx.actor, deed)
    with ctx.store.transaction():
        memory = find_memory(ctx, name)
        if seen.version is not None:
            require_as_seen(str(seen.version), Standing(memory.id, str(memory.version)))
        shown = {each.id: each for each in (_as_stamped(ctx, stamp) for stamp in seen.stamps)}
        if shown and not shown.pop(memory.id, None):
            raise BadInput(f"{memory.id} is not named as seen.", "Add its own `stamp`.")
        yield memory, list(shown.values())


def _as_stamped(ctx: AppContext, stamp: str) -> Memory:
    """Return the memory that a stamp names, if it still has that stamp."""
    if not (parts := re.fullmatch(r"([^@]+)@(\d+)\..+", str(stamp))):
        raise BadInput("That is not a memory's stamp.", "Give its `stamp`, as `hardwon show ID --json` prints it.")
    memory = find_memory(ctx, parts[1])
    # Another version is a change of the words, whoever has ruled on it.
    decided_by = memory.decided_by if parts[2] == str(memory.version) else ""
    outcome = "pinned" if memory.pinned else memory.status
    require_as_seen(stamp, Standing(memory.id, memory.stamp, decided_by, f"{memory.id} is {outcome}"))
    return memory


def _require_losers_shown(ctx: AppContext, memory: Memory, shown: list[Memory], seen: Seen) -> None:
    """Raise BadInput if an approval that names what was seen would retire something else."""
    retired = {other.id for other in review.retired_by_approving(ctx.store, memory)}
    if seen.stamps and (unseen := sorted(retired - {other.id for other in shown})):
        raise BadInput(
            f"Approving {memory.id} would retire {', '.join(unseen)}, which you were not shown.",
            "Review it again, with all that it contradicts.",
        )


def _as_it_is(ctx: AppContext, memory: Memory) -> Memory:
    return with_applicability_here(ctx, find_memory(ctx, memory.id))
