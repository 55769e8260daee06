"""Plans an erasure, carries it out, and writes its receipt."""

import os
import time
from hashlib import sha256
from typing import Any, NamedTuple

from hardwon.govern.erasure.erase import counts_of, erase, new_receipt_id
from hardwon.govern.erasure.lineage import ErasurePlan
from hardwon.govern.erasure.matching import TextMatcher, folded
from hardwon.govern.review import require_person
from hardwon.home.folders import Home, noted_trial
from hardwon.home.hook_log import wait_for_late_hooks
from hardwon.model.actors import Actor
from hardwon.model.clock import iso
from hardwon.model.errors import BadInput, NotFound
from hardwon.model.settings import Settings
from hardwon.model.tasks import TaskRecord
from hardwon.model.wording import plural
from hardwon.model.workspace.checkouts import NO_CHECKOUT
from hardwon.privacy.text import readable
from hardwon.store import sidecar
from hardwon.store.admin import copies, people, tokens
from hardwon.store.connection import Store
from hardwon.store.erasure import deletion, tombstones
from hardwon.store.handoffs import snapshots
from hardwon.store.journal import held_pushes, sessions, spool, timeline
from hardwon.store.memories import memories
from hardwon.workflows.core.as_seen import Standing, require_as_seen
from hardwon.workflows.core.audit import in_words
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.erasure import contents, team_copies
from hardwon.workflows.erasure.contents import ErasedItem
from hardwon.workflows.knowledge.indexing import stop_indexing
from hardwon.workflows.learning.rebuild import learn_again_from
from hardwon.workflows.memories.browse import find_session
from hardwon.workflows.startup.finish_erasure import finish_erasing
from hardwon.workflows.startup.open_context import drain_spool

_SHORTEST_TEXT = 3


class ErasureTarget(NamedTuple):
    """What to erase. Exactly one field is set."""

    id: str = ""  # of a memory, an event, a session, a snapshot or a task
    session: str = ""
    repository: bool = False
    person: str = ""
    matching: str = ""


class Receipt(NamedTuple):
    """What an erasure removed or would remove, and the copies that it has still to reach."""

    id: str  # empty for a dry run
    time: float
    counts: dict[str, int]
    memories: list[str]
    backups: list[str]  # managed ones, which go too
    outstanding: list[str]
    items: list[ErasedItem]  # all else that goes
    warnings: list[str]
    stamp: str  # differs if anything else would go

    @property
    def amounts(self) -> list[str]:
        """The counts in words, as in ["1 memory", "4 events"]."""
        counts = in_words(self.counts)
        if self.backups:
            counts.append(plural(len(self.backups), "managed backup"))
        return counts or ["a name"]

    def to_json(self) -> dict[str, Any]:
        shown = {"id": self.id or None, "time": iso(self.time), "items": [item._asdict() for item in self.items]}
        return {**self._asdict(), **shown, "dry_run": not self.id}


def preview(ctx: AppContext, target: ErasureTarget, *, on_server: bool = False) -> Receipt:
    """Return the receipt that erasing the target would give, and erase nothing."""
    return _receipt(ctx, _plan_erasure(ctx, target, on_server))


def reserve_receipt_id() -> str:
    """Return an id for an erasure to come, by which a request that is sent twice can find what it did."""
    return new_receipt_id()


def done_before(ctx: AppContext, receipt_id: str) -> tuple[float, list[str]] | None:
    """Return the time of the erasure with this id and what the store still holds of it, or None if there was none."""
    if not (done := next((each for each in deletion.erasures(ctx.store) if each.id == receipt_id), None)):
        return None
    return done.time, _finish(ctx)


def _finish(ctx: AppContext) -> list[str]:
    """Scrub the store, and return what that could not reach."""
    return [*([] if finish_erasing(ctx.home, ctx.store) else [ctx.store.unscrubbed]), *ctx.store.remnants]


def forget(
    ctx: AppContext, target: ErasureTarget, *, seen: str = "", on_server: bool = False, receipt_id: str = ""
) -> Receipt:
    """Erase the target and all that derives from it, and return the receipt. Only a person may.

    `seen` is the stamp of the preview that they saw. Raise BadInput if anything else would now go.
    """
    require_person(ctx.actor, "erase")
    home, store = ctx.home, ctx.store
    if not on_server:
        wait_for_late_hooks(home)  # one may be about to store the same text
    drain_spool(home, store)
    with store.transaction():
        if receipt_id and any(each.id == receipt_id for each in deletion.erasures(store)):
            raise BadInput(f"The erasure {receipt_id} has been carried out.", "Preview the next one anew.")
        plan = _plan_erasure(ctx, target, on_server)
        receipt = _receipt(ctx, plan)
        if seen:
            require_as_seen(seen, Standing("What would be erased", receipt.stamp))
        team_copies.order_for_the_team(plan)
        done = execute(ctx, plan, receipt_id)
        mark_managed_copies(home, done)
    return receipt._replace(
        id=done.id,
        time=done.time,
        outstanding=[*_finish(ctx), *receipt.outstanding],
        items=[item._replace(label="") for item in receipt.items if item.id],
    )


def execute(ctx: AppContext, plan: ErasurePlan, receipt_id: str = "") -> deletion.ErasureRecord:
    """Carry out an erasure plan, and return its record. Call inside a transaction."""
    done = erase(ctx.store, plan, ctx.actor, receipt_id)
    if ctx.repository in plan.repositories:
        stop_indexing(ctx)
    # A lesson that other sessions taught too is drawn again, from their evidence alone.
    for memory in plan.memories.values():
        if memory.derived and memory.repository not in plan.repositories:
            learn_again_from(ctx, memory)
    sidecar.note_tombstones(ctx.home, tombstones.everything(ctx.store))
    return done


def erase_again(home: Home, store: Store, actor: Actor, replaced: Store | None = None) -> None:
    """Erase all that is known to have been forgotten, from a store that has gone back in time or lost rows."""
    tombstones.merge(store, sidecar.noted_tombstones(home))
    plan = ErasurePlan(store)
    for witness in filter(None, (store, replaced)):
        plan.add_tombstoned(witness)
    if plan:
        execute(AppContext(home, store, NO_CHECKOUT, "", Settings(), actor), plan)


def mark_managed_copies(home: Home, erasure: deletion.ErasureRecord) -> None:
    """Mark the managed copies for `finish_erasing` to delete. Call inside the erasure's transaction."""
    copies.mark_for_deletion(
        home,
        erasure.id,
        (*copies.managed(home), *copies.unfinished(home), *spool.unreadable(home), *held_pushes.waiting(home)),
    )


def _receipt(ctx: AppContext, plan: ErasurePlan) -> Receipt:
    home = ctx.home
    elsewhere = [f"the backup {path}; a restore from it erases this again" for path in sidecar.backups_elsewhere(home)]
    if os.path.isdir(trials := os.path.dirname(noted_trial(home))):
        elsewhere.append(f"the copy that `eval run` made in {trials}, until that run or the next ends")
    elsewhere += [
        f"the events that session {name} of another repository has too; `hardwon forget {name}` erases it"
        for name in sorted(plan.copies_left)
    ]
    elsewhere += team_copies.outstanding(plan)
    backups = [path for path in copies.managed(home) if not path.endswith(("-wal", "-journal", ".fingerprint"))]
    counts, names = counts_of(plan), sorted(plan.memories)
    items, warnings = list(contents.items_of(ctx, plan)), contents.warnings_of(plan)
    stamp = sha256(repr((counts, names, sorted(item[:2] for item in items), warnings)).encode()).hexdigest()
    return Receipt("", time.time(), counts, names, backups, elsewhere, items, warnings, stamp)


def _plan_erasure(ctx: AppContext, target: ErasureTarget, on_server: bool) -> ErasurePlan:
    if sum(map(bool, target)) != 1:
        remedy = "Give an id, or one of --session, --repository, --person and --matching."
        raise BadInput("Say one thing to forget.", remedy)
    plan = ErasurePlan(ctx.store)
    if target.id:
        _add_by_id(plan, readable(target.id))
    elif target.session:
        _add_by_id(plan, find_session(ctx, target.session).id)
    elif target.repository and ctx.repository:
        plan.add_repository(ctx.repository)
        plan.target = {"kind": "repository", "id": ctx.repository}
    elif target.person:
        _add_person(plan, target.person, on_server)
    elif target.matching:
        if len(folded(target.matching)) < _SHORTEST_TEXT:
            raise BadInput(
                "So short a text would match nearly everything.", f"Give {_SHORTEST_TEXT} characters or more."
            )
        plan.add_matching(TextMatcher(target.matching))
        plan.target = {"kind": "text"}
    if not plan:
        raise _nothing_found(ctx, target, plan)
    if not on_server:  # there, clients name their own sessions
        plan.add_copies()
    return plan


def _add_person(plan: ErasurePlan, name: str, on_server: bool) -> None:
    store = plan.store
    plan.tokens = [token for token in tokens.everything(store) if token.caller.user == name] if on_server else []
    owners = [session.owner for session in sessions.everywhere(store)]
    owners += [snapshot.owner for snapshot in snapshots.everywhere(store)]
    if plan.tokens or name in {*people.names(store), *owners}:
        plan.add_person(name)
    plan.target = {"kind": "person"}


def _nothing_found(ctx: AppContext, target: ErasureTarget, plan: ErasurePlan) -> NotFound:
    if target.id:
        return NotFound(f"There is nothing with the id {target.id}.", "Give a whole id, as `hardwon list --all` shows.")
    if target.person:
        return NotFound(f"Nothing here belongs to {target.person}.", "To erase mentions of a name, use --matching.")
    if unsearched := contents.unsearched(plan):
        cause = " ".join(("That text was not found.", *unsearched))
        return NotFound(cause, "If such a file may hold it, forget its snapshot by its id.")
    if plan.matches_a_user:
        return NotFound("Only a user's name holds that text.", "To erase that person, use --person.")
    if target.matching:
        return NotFound("Nothing stored holds that text.", "Check its spelling.")
    return NotFound(f"Nothing is stored for {os.path.basename(ctx.checkout.root)}.", "Run this in the repository.")


def _add_by_id(plan: ErasurePlan, name: str) -> None:
    if memory := memories.get(plan.store, name):
        plan.add_memory(memory)
        kind = "memory"
    elif event := timeline.get(plan.store, name):
        plan.add_event(event)
        kind = "event"
    elif session := sessions.get(plan.store, name):
        plan.add_session(session)
        kind = "session"
    else:
        plan.add_snapshots(lambda snapshot: snapshot.id == name)
        plan.add_tasks(lambda task: isinstance(task, TaskRecord) and task.id == name)
        kind = "snapshot" if plan.snapshots else "task"
    plan.target = {"kind": kind, "id": name}
