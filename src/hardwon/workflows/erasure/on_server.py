"""Erases on a team's server. Grants bound what may be named and what the receipt shows, but never the lineage."""

from hardwon.model.access import Caller
from hardwon.model.errors import NotAllowed, NotFound
from hardwon.privacy.text import readable
from hardwon.store.memories import memories
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.erasure import forget
from hardwon.workflows.erasure.forget import ErasureTarget, Receipt
from hardwon.workflows.memories.citations import is_of_this_repository


def forget_within_grants(
    ctx: AppContext, caller: Caller, target: ErasureTarget, *, dry_run: bool, seen: str = "", receipt_id: str = ""
) -> Receipt:
    """Erase the target, or only preview that, and return as much of the receipt as the caller may see."""
    store, target = ctx.store, target._replace(id=readable(target.id), person=readable(target.person))
    if (target.repository or target.person or target.matching) and not caller.has_every_grant:
        remedy = "Use an admin's token for every repository, with `--sensitivity confidential`."
        raise NotAllowed("This could reach memories that your token does not.", remedy)
    if target.id and not is_of_this_repository(ctx, target.id):
        raise NotFound("This repository has nothing with that id.", "Give a whole id.")
    with store.with_visibility(None):
        receipt = forget.preview(ctx, target, on_server=True)
    shown = {name for name in receipt.memories if memories.get(store, name)}
    if not dry_run:
        with store.with_visibility(None):
            receipt = forget.forget(ctx, target, seen=seen, on_server=True, receipt_id=receipt_id)
    named = [name for name in receipt.memories if name in shown]
    counts = receipt.counts if caller.has_every_grant else {**receipt.counts, "memories": len(named)}
    return receipt._replace(memories=named, counts=counts)
