"""Takes in a memory that another store made, with no more authority than whoever brings it has."""

from collections.abc import Sequence

from hardwon.govern import standing
from hardwon.govern.records import record
from hardwon.model.actors import SYSTEM, Actor
from hardwon.model.confidence import FIRST
from hardwon.model.memories import AUTHORITIES, KINDS, STATUSES, Memory, outranks
from hardwon.model.settings import Settings
from hardwon.store import memories, tombstones
from hardwon.store.connection import Store


def adopt(store: Store, versions: Sequence[Memory], settings: Settings, actor: Actor) -> bool:
    """`versions` are oldest first. False if the store has this memory, or has erased it or one of its sources."""
    latest = versions[-1]
    if latest.kind not in KINDS or latest.authority not in AUTHORITIES or latest.status not in STATUSES:
        raise ValueError("not a memory")
    if not 0 < latest.confidence < 1:
        raise ValueError("not a confidence")
    identity = store.digest(latest.fingerprint)
    marks = [("memory", latest.id), *((kind, source.id) for source in latest.sources for kind in ("event", "memory"))]
    if tombstones.stop(store, marks) or tombstones.stop(
        store, [("identity", latest.repository, identity)], latest.seen_at
    ):
        return False
    if memories.get(store, latest.id) or memories.by_identity(store, latest.repository, identity):
        return False
    before = None
    for version in versions:
        before = record(store, _vouched_for(version._replace(identity=identity), settings, actor), before, actor)
    return True


def _vouched_for(memory: Memory, settings: Settings, actor: Actor) -> Memory:
    if actor.is_person and memory.approver:
        return memory
    if not actor.is_person:
        decided_by = "" if memory.status == "active" else memory.decided_by
        memory = memory._replace(approver="", decided_by=decided_by, pinned=False)
        if not memory.derived and outranks(memory.authority, "agent"):
            memory = memory._replace(authority="agent", confidence=min(memory.confidence, FIRST["agent"]))
    if memory.status != "active":
        return memory
    status, reason = standing.status_of(memory, settings, SYSTEM)
    return memory._replace(status=status, status_reason=reason)
