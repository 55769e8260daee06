"""Settles conflicts between memories. Both are kept until a stronger source or a person decides."""

from hardwon.govern.records import record
from hardwon.model.actors import Actor
from hardwon.model.errors import BadInput
from hardwon.model.memories.memory import Memory, Source, outranks
from hardwon.store.connection import Store
from hardwon.store.memories import claims, memories


def conflicts_of(store: Store, memory: Memory) -> list[Memory]:
    """Return the live memories that contradict this one."""
    return memories.get_many(store, claims.conflicting_with(store, memory))


def outranked_by(store: Store, memory: Memory) -> list[Memory]:
    """Return the conflicting memories that give way to this one. None that a person has ruled on does.

    A contradiction found in the wording may be a false alarm, so it never retires what a person said.
    """
    losers = []
    for name, by_key in claims.conflicting_with(store, memory).items():
        other = memories.get(store, name)
        # One person's own preference does not overrule the team's memory.
        if other is None or other.decided_by or memory.kind == "preference" or (other.quote and not memory.approver):
            continue
        if outranks(memory.authority, other.authority) and (by_key or outranks("instructions", other.authority)):
            losers.append(other)
    return losers


def settle(store: Store, memory: Memory, actor: Actor) -> None:
    """Supersede the conflicting memories that give way to this one."""
    for other in outranked_by(store, memory):
        _supersede(store, other, memory, actor)


def resolve(store: Store, kept: Memory, shown: list[Memory], person: Actor, *, keep_all: bool) -> None:
    """Approve `kept`, and supersede its rivals or, with `keep_all`, mark them as compatible with it.

    The rivals are those that the person was `shown` or, with none, all that it has. No authority rises, since that
    would settle other conflicts too.
    """
    if kept.status != "active" or not (rivals := shown or conflicts_of(store, kept)):
        raise BadInput(f"{kept.id} is not an active memory with a conflict.", "`hardwon review` shows those that are.")
    for other in rivals:
        ruled = other._replace(decided_by=person.name)
        if keep_all:
            memories.link(store, kept.id, "compatible", Source("memory", other.id))
            memories.link(store, other.id, "compatible", Source("memory", kept.id))
            record(store, _approved(ruled, person) if shown else ruled, other, person, "resolved")
        else:
            _supersede(store, ruled, kept, person)
    record(store, _approved(kept, person), kept, person, "resolved")


def _approved(memory: Memory, person: Actor) -> Memory:
    return memory._replace(approver=memory.approver or person.name, decided_by=person.name)


def _supersede(store: Store, loser: Memory, winner: Memory, actor: Actor) -> None:
    record(store, loser._replace(status="superseded", status_reason=f"superseded by {winner.id}"), loser, actor)
