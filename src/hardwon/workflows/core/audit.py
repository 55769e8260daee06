"""Reads and verifies the audit log, and adds reads and exports to it."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from hardwon.govern import audit_chain
from hardwon.home.folders import Home
from hardwon.model.clock import iso
from hardwon.model.errors import StoreLocked, StoreUnwritable
from hardwon.model.memories.memory import Memory
from hardwon.model.wording import plural
from hardwon.privacy.text import readable
from hardwon.store import sidecar
from hardwon.store.admin import audit, people
from hardwon.store.admin.audit import AuditEntry
from hardwon.store.connection import Store
from hardwon.store.recall import recalls
from hardwon.store.recall.recalls import Recall
from hardwon.workflows.core.context import AppContext

_ONE = {"memories": "memory", "repositories": "repository"}


def note_reads(ctx: AppContext, read: Iterable[Memory]) -> None:
    """Log that the actor has read these memories."""
    _note(ctx, recalls.READ, {memory.id: 0 for memory in read})


def note_brief(ctx: AppContext, costs: dict[str, int]) -> None:
    """Log that the actor was given a brief. `costs` has each memory's tokens, by its id."""
    _note(ctx, "brief", costs)


def _note(ctx: AppContext, moment: str, costs: dict[str, int]) -> None:
    """Log a recall of each memory. In a sandbox that can read the store but not write it, they go unlogged."""
    if not costs:
        return
    store = ctx.store
    with suppress(StoreLocked, StoreUnwritable), store.transaction():
        known, last = store.together(lambda: people.known_label(store, ctx.actor), lambda: recalls.last(store))
        reader, now = known or people.label(store, ctx.actor), time.time()
        recalls.log(
            store, *(Recall(now, name, moment, reader, tokens=cost) for name, cost in costs.items()), after=last
        )


def seal(home: Home, store: Store) -> None:
    """Add the recalls logged since the last seal to the audit chain, and note the chain's length outside the store."""
    with store.transaction():
        audit_chain.seal(store)
    sidecar.note_audit_length(home, store, max(audit.head(store).sequence, sidecar.audit_length(home, store)))


def verify(ctx: AppContext) -> dict[str, Any]:
    """Check the audit chain and return a summary of it, or raise AuditBroken.

    What has not been sealed is sealed afterwards, so that a broken log is left as it is.
    """
    with ctx.store.with_visibility(None):  # every memory has its entry, whoever may read it
        with ctx.store.reading():
            audit_chain.verify(ctx.store, sidecar.audit_length(ctx.home, ctx.store))
        with suppress(StoreLocked, StoreUnwritable, OSError):
            seal(ctx.home, ctx.store)
    head = audit.head(ctx.store)
    gaps = {"unproven": count} if (count := audit_chain.unproven(ctx.store)) else {}
    return {"ok": True, "entries": head.sequence, "head": head.hash, **gaps}


def entries(
    ctx: AppContext, limit: int, about: str = "", offset: int = 0, *, person: str = "", action: str = ""
) -> list[dict[str, Any]]:
    """Return the latest audit entries whose subject starts with `about`, oldest first.

    `person` keeps only what they or their agents did, and `action` only that action.
    """
    with suppress(StoreLocked, StoreUnwritable, OSError):
        seal(ctx.home, ctx.store)
    return [
        {**entry._asdict(), "time": iso(entry.time), "actor": people.behind(ctx.store, entry.actor), **_details(entry)}
        for entry in audit.latest(
            ctx.store, limit, readable(about), offset, person=readable(person), action=readable(action)
        )
    ]


def people_and_actions(ctx: AppContext) -> tuple[list[str], list[str]]:
    """Return the names and the actions by which the log can be filtered."""
    return sorted(people.names(ctx.store)), audit.actions(ctx.store)


def in_words(counts: dict[str, int]) -> list[str]:
    """Return an erasure's counts in words, as in ["1 memory", "4 events"]."""
    return [plural(count, _ONE.get(name, name[:-1]), name) for name, count in counts.items() if count]


def _details(entry: AuditEntry) -> dict[str, Any]:
    """Return what an erasure or a settlement says besides its subject: as fields, and in `detail` as words."""
    if entry.action == audit.ERASED:
        return {"receipt": entry.digest, "detail": f"receipt {entry.digest}"}
    if entry.action == audit.ERASURE:
        with suppress(ValueError, LookupError, TypeError):  # an earlier release kept only a digest of the counts
            noted = json.loads(entry.digest)
            target, counts = noted["target"], noted["counts"]
            named = f"{target['kind']} {target['id']}" if "id" in target else target and f"a {target['kind']}"
            detail = ": ".join(filter(None, (named, ", ".join(in_words(counts)))))
            return {"receipt": entry.subject, "target": target or None, "counts": counts, "detail": detail}
    return {"detail": entry.digest if entry.action.endswith(" an effect") else ""}


def note_export(ctx: AppContext) -> None:
    """Add an export to the audit log, unless the store cannot be written."""
    with suppress(StoreLocked, StoreUnwritable), ctx.store.transaction():
        audit.append(ctx.store, ctx.actor, "exported", "")
