"""Checks a memory before it is shown: whether it is in scope, how far it is believed, and whether it still applies."""

import time
from collections import Counter

from hardwon.model.clock import DAY, age
from hardwon.model.memories import confidence
from hardwon.model.memories.memory import ApplicabilityVerdict, Memory, Usage
from hardwon.model.memories.signals import in_effect
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.connection import Store
from hardwon.store.memories import claims, signals
from hardwon.store.recall import recalls
from hardwon.workspace.applicability import verdict_on
from hardwon.workspace.history import GitHistory

_TRUST_A_FLAKY_NOTE_FOR = 14 * DAY


def is_in_scope(memory: Memory, checkout: Checkout) -> bool:
    """Return whether the memory's scope covers this checkout.

    A task's memory is in scope nowhere: it is found only by asking for that task.
    """
    wanted = {"branch": checkout.branch, "worktree": checkout.root, "task": ""}
    return memory.scope.name == wanted.get(memory.scope.place, memory.scope.name)


def is_credible(store: Store, memory: Memory) -> bool:
    """Return whether a memory is believed enough to be pushed. Pass it as stored, before `with_applicability`."""
    return confidence.weighed(memory, signals.counts(store, memory.id)) >= confidence.FLOOR


def with_applicability(store: Store, memory: Memory, history: GitHistory) -> Memory:
    """Return a stored memory with its applicability, current confidence, conflicts, usage and signals filled in."""
    counted = in_effect(signals.records_of(store, memory.id))
    seen: Counter[str] = Counter(signal.kind for signal in counted)
    verdict = _overdue(memory) or verdict_on(memory, history)
    helpful, wrong = seen["helpful"] + seen["praised"], seen["wrong"] + seen["doubted"]
    return memory._replace(
        applicability=verdict.applicability,
        applicability_reason=verdict.reason,
        confidence=confidence.decayed(memory, confidence.weighed(memory, seen)),
        conflicts=tuple(claims.conflicting_with(store, memory)) if memory.status in ("active", "pending") else (),
        usage=Usage(*recalls.counts(store, memory.id), seen["restated"], helpful, wrong),
        signals=tuple(signal.to_json(memory) for signal in counted),
    )


def _overdue(memory: Memory) -> ApplicabilityVerdict | None:
    if memory.details.get("failure") == "flaky" and memory.seen_at < time.time() - _TRUST_A_FLAKY_NOTE_FOR:
        return ApplicabilityVerdict(
            "unknown",
            f"last seen {age(memory.seen_at)}, so check it again (outside a sandbox: hardwon verify {memory.id})",
        )
    return None
