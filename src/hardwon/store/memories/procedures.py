"""Finds the procedures that were learned from chores, without reading any other memory."""

from collections.abc import Sequence

from hardwon.model.memories.memory import STATUSES, Memory, Status
from hardwon.store.connection import Store, sql_list
from hardwon.store.memories import memories


def learned(store: Store, repository: str, statuses: Sequence[Status] = STATUSES) -> list[Memory]:
    """Return a repository's learned procedures that have one of these statuses, the best attested first."""
    among = sql_list(statuses)
    condition = f"m.repository = :repository AND m.status IN ({among}) AND m.kind = 'procedure' AND m.derived = 1"
    found = memories.select(store, condition, repository=repository)
    wanted = (memory for memory in found if memory.status in statuses and memory.is_learned_procedure)
    return sorted(wanted, key=lambda memory: (-memory.confirmations, memory.created_at))


def quotes_a_retired_fix(store: Store, procedure: Memory) -> bool:
    """Return whether a remedy that the procedure passes on has since been rejected, replaced or left to expire."""
    return any(fix.status != "active" for fix in memories.get_many(store, procedure.cited("memory")))
