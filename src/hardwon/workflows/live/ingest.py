"""Records and answers an event that is sent to a team's server, as a hook does with one that it sees."""

from typing import NamedTuple

from hardwon.model.access import Caller
from hardwon.model.journal.events import CI_HOST, HEARSAY_HOST, Observation, Origin
from hardwon.recall.push import Push, joined
from hardwon.store.journal import journal, sessions
from hardwon.workflows.core.context import AppContext, require_enabled
from hardwon.workflows.core.redaction import redacted, redactor_of, with_result, with_risk
from hardwon.workflows.live.holdout import may_push
from hardwon.workflows.live.moments import FAILURE_BUDGET
from hardwon.workflows.live.observe import record, reply_to
from hardwon.workflows.live.push import advise


class IngestResult(NamedTuple):
    """The ids under which an event is stored, and the reply to it."""

    event: str | None  # None if it has been erased
    session: str | None
    is_new: bool
    reply: Push


def origin_of(ctx: AppContext, caller: Caller, session: str, delivery: str) -> Origin:
    """Return the origin of an event that a caller sends.

    Each user's sessions are their own, whatever they call them, so nobody can add a run to one of CI's.
    """
    host = CI_HOST if caller.role == "ci" else HEARSAY_HOST
    return Origin(host, ctx.store.digest(caller.user, session), "hook", delivery=delivery, owner=caller.user)


def ingest(ctx: AppContext, observation: Observation, root: str, platform: str) -> IngestResult:
    """Redact an event, record it and answer it.

    `root` is the top of the sender's checkout. An event that is sent again is stored once, and answered again.
    """
    require_enabled(ctx)
    store, origin, redactor = ctx.store, observation.origin, redactor_of(ctx.settings)
    labels = {name: redactor.redact(getattr(observation, name)) for name in ("agent", "model", "tool")}
    event = redacted(ctx.home, observation._replace(**labels), root, redactor, is_local=False)  # type: ignore[arg-type]
    event = event._replace(worktree=redactor.redact(root), platform=platform)
    event = with_result(ctx.home, with_risk(event, ctx.settings))
    # Learning must find a memory that the sender may not see, or it would make an open twin of it.
    with store.with_visibility(None):
        stored = record(ctx, origin, event, redactor)
    if stored:
        return IngestResult(stored.id, stored.session, True, reply_to(ctx, stored) or joined([]))
    reply = joined([advise(ctx, event, FAILURE_BUDGET) if event.signatures and may_push(ctx, origin) else None])
    session = sessions.find(store, ctx.repository, origin)
    return IngestResult(
        journal.recorded_as(store, ctx.repository, origin), session.id if session else None, False, reply
    )
