"""Admits and revises the memories that are learned, indexed or saved in this store.

Imports (`govern/imported.py`) and sync (`govern/sync/`) have their own ways in. All three write through
`govern/records.py`.

A candidate's text must already be redacted. Call inside a transaction.
"""

import time
from collections.abc import Sequence

from hardwon.govern import conflicts, status_rules
from hardwon.govern.records import record
from hardwon.model.actors import SYSTEM, Actor
from hardwon.model.errors import NotAllowed
from hardwon.model.ids import new_id
from hardwon.model.memories.memory import Anchor, Memory, outranks
from hardwon.model.settings import NEVER, Settings
from hardwon.store.admin import people
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.memories import memories, signals


def admit(store: Store, candidate: Memory, settings: Settings, actor: Actor = SYSTEM) -> Memory | None:
    """Store a candidate and return the stored memory, or None if it has been erased.

    A candidate with the identity of a stored memory is that memory, and updates it.
    """
    candidate = candidate._replace(identity=store.digest(candidate.fingerprint))
    if tombstones.exists(store, [("identity", candidate.repository, candidate.identity)], candidate.seen_at):
        return None
    existing = memories.by_identity(store, candidate.repository, candidate.identity)
    if existing is None:
        memory = _with_status(candidate._replace(id=candidate.id or new_id("m", 5)), settings, actor)
    elif candidate.derived:
        memory = _relearned(existing, candidate, settings)
    else:
        memory = _restated(store, existing, candidate, settings, actor)
    return _store(store, memory, existing, actor)


def revise(store: Store, existing: Memory, revised: Memory, settings: Settings, actor: Actor) -> Memory:
    """Store the next version of a memory. Its status is decided afresh, as an approval covers one version."""
    if not may_change(existing, revised, actor):
        raise NotAllowed(
            f"{existing.id} comes from a stronger source than an agent, or a person has ruled on it.",
            "Save your own note with `hardwon remember`; if they differ, a person is shown both.",
        )
    kept = {name: getattr(existing, name) for name in ("id", "owner", "created_at")}
    kept["identity"] = store.digest(revised.fingerprint)
    memory = revised._replace(**kept, version=existing.version + 1, approver="", decided_by="", offered_at=None)
    return _store(store, _with_status(memory, settings, actor), existing, actor)


def renew(store: Store, existing: Memory, candidate: Memory, settings: Settings) -> None:
    """Store the next version of a derived memory whose evidence now shows something else.

    An approval was of the old version, and lapses. What a person has pinned or set aside stays as it is.
    """
    if existing.approver and existing.status == "active" and not existing.pinned:
        lapsed = existing._replace(approver="", decided_by="", offered_at=None)
        _store(store, _relearned(lapsed, candidate._replace(identity=existing.identity), settings), existing, SYSTEM)
    else:
        admit(store, candidate, settings)


def may_change(existing: Memory, candidate: Memory, actor: Actor) -> bool:
    """Return whether the actor may replace a memory with the candidate.

    A person may, unless the candidate comes from outside. Otherwise the memory must have no person's ruling or
    words, and must not outrank the candidate.
    """
    if actor.is_person and candidate.authority != "external":
        return True
    return not (existing.decided_by or existing.quote) and not outranks(existing.authority, candidate.authority)


def withdraw(store: Store, repository: str, identity: str, reason: str) -> None:
    """Supersede a derived memory whose evidence no longer shows it, unless a person has ruled on it."""
    existing = memories.by_identity(store, repository, identity)
    if existing and not existing.decided_by:
        record(store, existing._replace(status="superseded", status_reason=reason), existing, SYSTEM)


def add_anchors(store: Store, name: str, anchors: Sequence[Anchor]) -> None:
    """Give a derived memory the anchors that only a checkout can supply. They are no part of a version."""
    if existing := memories.get(store, name):
        record(store, existing._replace(anchors=(*existing.anchors, *anchors)), existing, SYSTEM)


def _store(store: Store, memory: Memory, existing: Memory | None, actor: Actor) -> Memory:
    record(store, memory, existing, actor)
    if memory.status == "active":
        conflicts.settle(store, memory, actor)
    return memories.get(store, memory.id) or memory


def _with_status(memory: Memory, settings: Settings, actor: Actor) -> Memory:
    status, reason = status_rules.status_of(memory, settings, actor)
    memory = memory._replace(status=status, status_reason=reason)
    if actor.is_person and status == "active":
        return memory._replace(approver=actor.name, decided_by=actor.name)
    return memory if memory.expires_at else memory._replace(expires_at=_expiry(memory, settings))


def _expiry(memory: Memory, settings: Settings) -> float | None:
    # A remedy in an old transcript is new to us, and may still work. An old note on a failure is only old.
    start = memory.seen_at if memory.kind in ("failure", "handoff") else time.time()
    return None if memory.pinned or (lifetime := settings.lifetime(memory.kind)) == NEVER else start + lifetime


def _relearned(existing: Memory, candidate: Memory, settings: Settings) -> Memory:
    is_fresh = candidate.seen_at > existing.seen_at
    evidence = {name: getattr(candidate, name) for name in ("sources", "confirmations")}
    # Anchors that need a live checkout come only from a hook, and must outlast a rebuild.
    earlier = () if "noted_by" in candidate.details else existing.anchors  # a host's note is anchored when it is read
    live = (anchor for anchor in (*earlier, *candidate.anchors) if anchor.commit or anchor.version)
    anchors = {(anchor.type, anchor.path, anchor.name): anchor for anchor in (*candidate.anchors, *live)}
    if existing.decided_by:  # what a person approved, wrote or rejected stays as they saw it
        memory = existing._replace(**evidence, confidence=max(existing.confidence, candidate.confidence))
    else:
        version = existing.version + (existing.content != candidate.content)
        memory = candidate._replace(id=existing.id, version=version, offered_at=existing.offered_at)
        memory = _with_status(memory._replace(anchors=tuple(anchors.values())), settings, SYSTEM)
        if existing.status == "expired" and not is_fresh:
            memory = memory._replace(status=existing.status, status_reason=existing.status_reason)
    expires_at = _expiry(candidate, settings) if is_fresh and existing.expires_at else existing.expires_at
    return memory._replace(verified_at=max(existing.seen_at, candidate.seen_at), expires_at=expires_at)


def _restated(store: Store, existing: Memory, candidate: Memory, settings: Settings, actor: Actor) -> Memory:
    """Return the memory as it reads after being saved again.

    Saying a thing again is no evidence for it, so the confidence stays, unless a stronger source says it.
    """
    signals.add(store, existing.id, "restated", store.digest(people.label(store, actor), actor.session))
    if not may_change(existing, candidate, actor):
        return existing
    stated = {
        name: getattr(candidate, name) or getattr(existing, name) for name in ("revisit", "check", "key", "pinned")
    }
    sources = tuple(dict.fromkeys((*existing.sources, *candidate.sources)))
    details = existing.details | candidate.details
    memory = existing._replace(**stated, sources=sources, details=details, anchors=candidate.anchors)
    memory = memory._replace(version=existing.version + (memory.content != existing.content))
    if existing.status == "superseded" and not actor.is_person:
        return memory
    if outranks(candidate.authority, existing.authority):
        memory = memory._replace(authority=candidate.authority, confidence=candidate.confidence)
    expires_at = candidate.expires_at or (
        None if existing.status == "expired" or actor.is_person else existing.expires_at
    )
    return _with_status(memory._replace(expires_at=expires_at), settings, actor)
