"""Joins the notification that a background command has ended to the command, which only the journal knows."""

import os

from hardwon.hosts.claude_code.saved_output import saved_output
from hardwon.model.journal.events import Observation, end_of
from hardwon.store.journal import journal, timeline
from hardwon.workflows.core.context import AppContext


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
