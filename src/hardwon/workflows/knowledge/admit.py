"""Takes what was read from documents, commits and discussions through the gate."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from hardwon.govern import gate
from hardwon.model.kinds import KINDS
from hardwon.model.memories.claims import same_words
from hardwon.model.memories.memory import Memory
from hardwon.model.settings import NEVER
from hardwon.store import knowledge
from hardwon.store.erasure import tombstones
from hardwon.store.memories import memories
from hardwon.workflows.core.context import AppContext

_Item = TypeVar("_Item")
_LONGEST_WRITE = 0.02  # seconds


def in_short_writes(ctx: AppContext, items: Iterable[_Item], write: Callable[[_Item], object]) -> None:
    """Write each item, in transactions that end by the clock, so that no hook waits long even on a busy machine."""
    waiting = deque(items)
    while waiting:
        with ctx.store.transaction():
            until = time.monotonic() + _LONGEST_WRITE
            write(waiting.popleft())
            while waiting and time.monotonic() < until:
                write(waiting.popleft())


def admit(ctx: AppContext, candidates: Sequence[Memory]) -> int:
    """Pass the candidates through the gate, and return how many were new or had changed."""
    changed: list[bool] = []
    in_short_writes(ctx, candidates, lambda memory: changed.append(_admit(ctx, memory)))
    return sum(changed)


def withdraw(ctx: AppContext, fingerprints: Sequence[str], reason: str) -> int:
    """Withdraw the memories with these fingerprints, and return how many were not superseded already."""
    current = [found for name in fingerprints if (found := stored(ctx, name)) and found.status != "superseded"]
    in_short_writes(ctx, current, lambda memory: gate.withdraw(ctx.store, ctx.repository, memory.identity, reason))
    return len(current)


def stored(ctx: AppContext, fingerprint: str) -> Memory | None:
    """Return this repository's memory with a fingerprint, if it has one."""
    return memories.by_identity(ctx.store, ctx.repository, ctx.store.digest(fingerprint))


def _admit(ctx: AppContext, candidate: Memory) -> bool:
    store, repository, words = ctx.store, ctx.repository, same_words(candidate.text)
    identity = store.digest(candidate.fingerprint)
    # What was forgotten stays out, whether its text changes in its place or moves as it is to another.
    namesake = knowledge.mark(store, repository, "text", words)
    if tombstones.exists(store, [("identity", repository, name) for name in (identity, namesake) if name]):
        return False
    retired = candidate.details.get("retired", "")
    existing = memories.by_identity(store, repository, identity)
    if existing and _gist(existing) == _gist(candidate) and (existing.status == "superseded") == bool(retired):
        return False
    # It lasts as long as its source does.
    settings = ctx.settings._replace(expiry=tuple((kind, NEVER) for kind in KINDS))
    gate.admit(store, candidate._replace(repository=repository), settings)
    if retired:
        gate.withdraw(store, repository, identity, retired)
    knowledge.set_mark(store, repository, "text", words, state=identity)
    return True


def _gist(memory: Memory) -> tuple[object, ...]:
    return memory.content, memory.authority, memory.scope, {anchor.path for anchor in memory.anchors}
