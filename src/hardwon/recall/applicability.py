"""Checks a memory before it is shown: whether it is in scope, how far it is believed, and whether it still applies."""

import time
from collections import Counter
from collections.abc import Sequence

from hardwon.model.clock import DAY, age
from hardwon.model.memories import confidence
from hardwon.model.memories.memory import ApplicabilityVerdict, Memory, Scope, Usage
from hardwon.model.memories.signals import SignalRecord, in_effect
from hardwon.model.record import Record
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.connection import Store
from hardwon.store.memories import claims, memories, signals
from hardwon.store.recall import recalls
from hardwon.workspace.applicability import verdict_on
from hardwon.workspace.history import GitHistory

_TRUST_A_FLAKY_NOTE_FOR = 14 * DAY


class TrackRecord(Record):
    """What the store has on a memory besides the memory itself."""

    signals: list[SignalRecord]
    conflicts: tuple[str, ...]
    recalls: tuple[int, int]  # pushes, and reads


def is_in_scope(memory: Memory, checkout: Checkout) -> bool:
    """Return whether the memory's scope covers this checkout."""
    return covers(memory.scope, checkout)


def covers(scope: Scope, checkout: Checkout) -> bool:
    """Return whether a scope covers this checkout. A task's covers none: it is found only by asking for that task."""
    wanted = {"branch": checkout.branch, "worktree": checkout.root, "task": ""}
    return scope.name == wanted.get(scope.place, scope.name)


def is_credible(store: Store, memory: Memory) -> bool:
    """Return whether a memory is believed enough to be pushed. Pass it as stored, before `with_applicability`."""
    return confidence.weighed(memory, signals.counts(store, memory.id)) >= confidence.FLOOR


def with_applicability(store: Store, memory: Memory, history: GitHistory) -> Memory:
    """Return a stored memory with its applicability, current confidence, conflicts, usage and signals filled in."""
    return with_track_record(store, with_verdict(memory, history))


def read_with_applicability(store: Store, repository: str, names: Sequence[str], history: GitHistory) -> list[Memory]:
    """Return the repository's memories with these ids as `with_applicability` would, reading all of them at once."""
    found, records = store.together(
        lambda: memories.get_many(store, names), lambda: _track_records(store, repository, names)
    )
    return [_with_record(with_verdict(memory, history), records[memory.id]) for memory in found]


def with_verdict(memory: Memory, history: GitHistory) -> Memory:
    """Return a memory with only its applicability filled in, which needs nothing of the store."""
    verdict = _overdue(memory) or verdict_on(memory, history)
    return memory._replace(applicability=verdict.applicability, applicability_reason=verdict.reason)


def with_track_record(store: Store, memory: Memory) -> Memory:
    """Return a stored memory with its current confidence, conflicts, usage and signals filled in."""
    return _with_record(memory, _track_records(store, memory.repository, [memory.id])[memory.id])


def _track_records(store: Store, repository: str, names: Sequence[str]) -> dict[str, TrackRecord]:
    signalled, conflicts, counts = store.together(
        lambda: signals.of_each(store, names),
        lambda: claims.conflicts_of_each(store, repository, names),
        lambda: recalls.counts(store, names),
    )
    return {name: TrackRecord(signalled[name], tuple(conflicts[name]), counts[name]) for name in names}


def _with_record(memory: Memory, record: TrackRecord) -> Memory:
    counted = in_effect(record.signals)
    seen: Counter[str] = Counter(signal.kind for signal in counted)
    helpful, wrong = seen["helpful"] + seen["praised"], seen["wrong"] + seen["doubted"]
    return memory._replace(
        confidence=confidence.decayed(memory, confidence.weighed(memory, seen)),
        conflicts=record.conflicts if memory.status in ("active", "pending") else (),
        usage=Usage(*record.recalls, seen["restated"], helpful, wrong),
        signals=tuple(signal.to_json(memory) for signal in counted),
    )


def _overdue(memory: Memory) -> ApplicabilityVerdict | None:
    if memory.details.get("failure") == "flaky" and memory.seen_at < time.time() - _TRUST_A_FLAKY_NOTE_FOR:
        return ApplicabilityVerdict(
            "unknown",
            f"last seen {age(memory.seen_at)}, so check it again (outside a sandbox: hardwon verify {memory.id})",
        )
    return None
