"""Joins the notification that a background command has ended to the command, which only the journal knows."""

import os
from contextlib import suppress

from hardwon.home.folders import Home
from hardwon.hosts.claude_code.saved_output import saved_output
from hardwon.model.errors import HardwonError
from hardwon.model.journal.events import Observation, end_of
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.journal import journal, sessions, timeline
from hardwon.store.opening import open_store
from hardwon.workflows.core.context import AppContext
from hardwon.workspace.locate import read_checkout

_STORE_TIMEOUT = 0.3


def checkouts_awaiting(home: Home, notice: Observation, own: Checkout) -> list[Checkout]:
    """Return the checkouts that recorded the start of the command whose end a notification reports, or else `own`."""
    origin, roots = notice.origin._replace(call=notice.ends, delivery=""), []
    with suppress(HardwonError), open_store(home, timeout=_STORE_TIMEOUT, may_migrate=False) as store:
        names = (journal.recorded_as(store, part.repository, origin) for part in sessions.parts_of(store, *origin[:2]))
        roots = [started.worktree for name in names if name and (started := timeline.get(store, name))]
    return [own if root == own.root else read_checkout(root) for root in roots if os.path.isdir(root)] or [own]


def ended_run(ctx: AppContext, notice: Observation) -> Observation | None:
    """Return the run whose end a notification reports, or None if it cannot be taken for a run of the present files.

    One that was overtaken by an edit is left to the transcript's reader, which dates it by its start.
    """
    origin = notice.origin._replace(call=notice.ends, delivery="")
    name = journal.recorded_as(ctx.store, ctx.repository, origin)
    started = timeline.get(ctx.store, name) if name else None
    if started is None or not (started.running and started.command):
        return None
    if any(event.type == "edit" for event in timeline.latest(ctx.store, started.session, -1, since=started.time)):
        return None
    # Redaction may have taken from the command what shows that its output is secret.
    output = "" if started.redacted else "".join(map(saved_output, notice.paths))
    folder = os.path.normpath(os.path.join(started.worktree, started.directory))
    run = notice._replace(type="command", origin=end_of(origin), tool=started.tool, text="", paths=())
    return run._replace(command=started.command, output=output, cwd=folder, agent=started.agent)
