"""Lists what waits for a person's review, within a weekly limit, and records what they decide."""

import time

from hardwon.govern import conflicts
from hardwon.govern.records import record
from hardwon.model.actors import Actor
from hardwon.model.clock import DAY
from hardwon.model.errors import NotAllowed
from hardwon.model.memories.confidence import FIRST, Signal
from hardwon.model.memories.memory import Memory, outranks
from hardwon.model.memories.review_queue import ReviewQueue, group_of
from hardwon.model.memories.rule_checks import RuleCheck
from hardwon.model.memories.signals import REVIEW
from hardwon.model.settings import Settings
from hardwon.store.connection import Store
from hardwon.store.memories import claims, memories, signals


def require_person(actor: Actor, deed: str) -> None:
    """Raise NotAllowed unless the actor is a person. `deed` completes "Only a person can ..."."""
    if not actor.is_person:
        raise NotAllowed(f"Only a person can {deed}.", "Run this yourself, at a terminal that no agent host started.")


def queue(
    store: Store, repository: str, settings: Settings, *, everything: bool = False, among_latest: int = 0
) -> ReviewQueue:
    """Return the proposals and conflicts that wait for review.

    `everything` lifts the weekly limit and includes what was indexed in bulk. `among_latest` keeps only what concerns
    that many of the store's newest memories.
    """
    found = memories.waiting(store, repository, among_latest)
    waiting = [memory for memory in found if everything or not _comes_in_bulk(memory)]
    recurrence = {
        memory.id: max(memory.confirmations, 1 + signals.counts(store, memory.id).get("restated", 0))
        for memory in waiting
    }
    waiting.sort(key=lambda memory: (memory.status == "quarantined", -recurrence[memory.id], -memory.seen_at))
    allowance = max(settings.review_per_week - memories.offered_since(store, time.time() - 7 * DAY), 0)
    unseen = [memory.id for memory in waiting if not memory.offered_at]
    held_back = set() if everything else set(unseen[allowance:])
    shown = [memory for memory in waiting if memory.id not in held_back]
    groups = list(dict.fromkeys(map(group_of, shown)))
    named = claims.pairs(store, repository, among_latest)
    pairs = [(memories.get(store, one), memories.get(store, other)) for one, other in named]
    live = [(one, other) for one, other in pairs if one and other and one.status == other.status == "active"]
    return ReviewQueue(sorted(shown, key=lambda memory: groups.index(group_of(memory))), len(held_back), live)


def _comes_in_bulk(memory: Memory) -> bool:
    """Return whether it is indexed and can be left out: only steering and a proposed check are worth review."""
    if not RuleCheck.of(memory.details).is_empty:
        return False
    return memory.is_indexed and (memory.status != "quarantined" or memory.authority == "external")


def note_offered(store: Store, memory: Memory, person: Actor) -> None:
    """Record the first time that review shows a memory, which counts toward the weekly limit."""
    if not memory.offered_at:
        record(store, memory._replace(offered_at=time.time()), memory, person)


def approve(store: Store, memory: Memory, person: Actor) -> Memory:
    """Make a memory active with at least the authority of instructions, and settle its conflicts."""
    require_person(person, "approve a memory")
    approved = _as_approved(memory, person.name)
    record(store, approved, memory, person, "approved")
    _note_ruling(store, memory, "approved")
    conflicts.settle(store, approved, person)
    return approved


def retired_by_approving(store: Store, memory: Memory) -> list[Memory]:
    """Return the memories that an approval of this one would supersede."""
    return conflicts.outranked_by(store, _as_approved(memory, "anyone"))


def _as_approved(memory: Memory, approver: str) -> Memory:
    approved = memory._replace(status="active", status_reason="", approver=approver, decided_by=approver)
    if outranks("instructions", memory.authority):
        approved = approved._replace(authority="instructions", confidence=FIRST["instructions"], expires_at=None)
    return approved._replace(expires_at=None) if memory.status == "expired" else approved


def reject(store: Store, memory: Memory, person: Actor, reason: str = "a person rejected it") -> Memory:
    """Mark a memory as rejected by a person, which also takes away its approval and its pin."""
    require_person(person, "reject a memory")
    rejected = memory._replace(
        status="rejected", status_reason=reason, approver="", decided_by=person.name, pinned=False
    )
    _note_ruling(store, memory, "rejected")
    return record(store, rejected, memory, person, "rejected")


def _note_ruling(store: Store, memory: Memory, ruling: Signal) -> None:
    signals.withdraw(store, memory.id, REVIEW)
    signals.add(store, memory.id, ruling, REVIEW)


def pin(store: Store, memory: Memory, person: Actor, *, pinned: bool) -> Memory:
    """Pin or unpin a memory. A pinned memory is approved, and neither decays nor expires."""
    require_person(person, "pin a memory")
    if pinned:
        memory = approve(store, memory, person)._replace(expires_at=None)
    return record(store, memory._replace(pinned=pinned), memory, person, "pinned" if pinned else "unpinned")
