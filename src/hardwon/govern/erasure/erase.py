"""Deletes what an erasure plan names, and leaves tombstones.

Call inside a transaction, and scrub the file afterwards.
"""

import json
import time
from typing import Literal

from hardwon.govern import audit_chain
from hardwon.govern.erasure.lineage import ErasurePlan
from hardwon.model.actors import Actor
from hardwon.model.ids import new_id
from hardwon.store import repositories
from hardwon.store.admin import audit, people, tokens
from hardwon.store.connection import Store
from hardwon.store.erasure import deletion, tombstones
from hardwon.store.erasure.deletion import ErasureRecord
from hardwon.store.handoffs import snapshots
from hardwon.store.learning import dirty_files, episodes, occurrences
from hardwon.store.memories import signals
from hardwon.store.recall import search

_WITH_A_SAY: tuple[Literal["person", "agent"], ...] = ("person", "agent")


def new_receipt_id() -> str:
    return new_id("x", 5)


def counts_of(plan: ErasurePlan) -> dict[str, int]:
    """Return how many things of each sort the plan deletes."""
    return {
        name: len(getattr(plan, name))
        for name in ("memories", "events", "sessions", "snapshots", "tasks", "repositories", "tokens")
    }


def erase(store: Store, plan: ErasurePlan, actor: Actor, receipt_id: str = "") -> ErasureRecord:
    """Carry out the plan, audit it, and return the record of the erasure."""
    erasure = ErasureRecord(receipt_id or new_receipt_id(), time.time(), counts_of(plan), scrubbed=False)
    audit_chain.seal(store)
    _leave_tombstones(store, plan, erasure.time)
    _delete_from_journal(store, plan)
    for memory in plan.memories:
        deletion.delete_memory(store, memory)
        audit.append(store, actor, audit.ERASED, memory, erasure.id)
    witnesses = (signals.witness_for(store, Actor(kind, name)) for name in plan.people for kind in _WITH_A_SAY)
    for memory in sorted(signals.withdraw_naming(store, {*plan.events, *plan.sessions, *witnesses})):
        audit.append(store, actor, "signalled", memory)  # which puts it in the laptops' feeds
    for snapshot in plan.snapshots:
        snapshots.delete(store, snapshot)
    plan.tasks.erase(erasure.time)
    for repository in plan.repositories:
        repositories.delete(store, repository)
    repositories.drop_names(store, plan.names)
    # Dirty files are kept as they were, and matter only until a failure's rerun.
    dirty_files.drop_older_than(store, float("inf"))
    deletion.drop_unused_artifacts(store)
    search.rebuild(store)
    deletion.note_erasure(store, erasure)
    _audit(store, plan, erasure, actor)
    for name in {token.caller.user for token in plan.tokens}:
        tokens.erase(store, name)
    for name in plan.people:  # last, since the person may be the actor, whose name an entry stores
        people.erase(store, name)
    return erasure


def _delete_from_journal(store: Store, plan: ErasurePlan) -> None:
    for _, episode in plan.episodes.values():
        episodes.remove(store, episode)
    for event in plan.events.values():
        if event.session not in plan.sessions:
            deletion.delete_event(store, event.session, event.id, envelope_too=event.id in plan.envelopes)
    for session in plan.sessions:
        deletion.delete_session(store, session)
    for session in {event.session for event in plan.events.values() if event.type == "command"}:
        occurrences.drop_earlier_commands(store, session)


def _audit(store: Store, plan: ErasurePlan, erasure: ErasureRecord, actor: Actor) -> None:
    """Log each whole thing that went, and then the erasure with its target and counts. All are random ids."""
    named_events = [name for name in plan.target.values() if name in plan.events]
    wholes = (*plan.sessions, *sorted(plan.snapshots), *plan.tasks.tasks, *plan.repositories)
    for name in (*named_events, *wholes, *(token.id for token in plan.tokens)):
        audit.append(store, actor, audit.ERASED, name, erasure.id)
    # In the place of a digest, so that the entry's hash covers it and an archive of the log has it.
    noted = json.dumps({"target": plan.target, "counts": erasure.counts})
    audit.append(store, actor, audit.ERASURE, erasure.id, noted)


def _leave_tombstones(store: Store, plan: ErasurePlan, now: float) -> None:
    marks: list[tombstones.Mark] = [("memory", memory) for memory in plan.memories]
    for event in plan.events:
        marks += [("event", event), *(("alias", alias) for alias in deletion.aliases_of(store, event))]
    marks += [("episode", episode.session, episode.signature.exact) for _, episode in plan.episodes.values()]
    marks += [*(("person", name) for name in plan.people), *(("name", name) for name in plan.names)]
    marks += [("lesson", memory) for memory in plan.unlearnable]  # so that the team's copies go the same way
    marks += [("stash", snapshot) for snapshot in plan.snapshots]
    tombstones.add(store, marks)
    # A session may go on, and a lesson may be learned anew.
    for session in plan.sessions.values():
        tombstones.add(store, [("session", session.host, session.host_id)], until=max(now, session.active_at))
    for memory in plan.memories.values():
        if memory.id in plan.unlearnable or memory.status == "rejected":
            mark = ("identity", memory.repository, memory.identity)
            tombstones.add(store, [mark], until=max(now, memory.seen_at))
