"""The one way that a memory gets into the store: it merges duplicates, makes versions and sets the status."""

from hardwon.model.ids import new_id
from hardwon.model.memories import Memory, Status
from hardwon.runs.risk import risk_of
from hardwon.store import memories
from hardwon.store.connection import Store


def admit(store: Store, candidate: Memory) -> Memory:
    """A candidate with the key of an existing memory keeps that memory's id, and is a new version if it differs."""
    status, reason = _status(candidate)
    memory = candidate._replace(id=new_id("m", 5), status=status, status_reason=reason)
    if existing := memories.by_key(store, candidate.repository, candidate.key):
        changed = _content(existing) != _content(candidate)
        memory = memory._replace(id=existing.id, version=existing.version + changed)
    memories.save(store, memory)
    return memory


def supersede(store: Store, repository: str, key: str, reason: str) -> None:
    if existing := memories.by_key(store, repository, key):
        memories.save(store, existing._replace(status="superseded", status_reason=reason))


def _status(memory: Memory) -> tuple[Status, str]:
    if memory.details.get("grade") == "suspect":
        return "rejected", f"suspect: {memory.details['grade_notes'][0]}"
    # A pass proves the outcome, and never that the way there was safe.
    for command in memory.remedy.commands if memory.remedy else ():
        if risk := risk_of(command):
            return "pending", f"risky: it {risk}"
    return "active", ""


def _content(memory: Memory) -> tuple[object, ...]:
    return memory.title, memory.text, memory.details
