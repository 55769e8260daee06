"""Tells whether a run bears on a session's open failures. A hook asks before it loads the learner."""

from collections.abc import Sequence

from hardwon.model.journal.events import Event
from hardwon.model.journal.run_results import FailureOccurrence
from hardwon.runs.commands.parser import parse_command
from hardwon.runs.commands.programs import HOUSEKEEPING


def may_close(run: Event, still_open: Sequence[FailureOccurrence]) -> bool:
    """Return whether a run could end an open failure. Most runs only look around."""
    if any(occurrence.signature.is_about_the_command for occurrence in still_open):
        return True
    return bool(still_open) and any(call.job not in HOUSEKEEPING for call in parse_command(run.command))
