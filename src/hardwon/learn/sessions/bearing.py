"""Picks the few events of a session that bear on turns after their own, so that a later pass can skip the rest."""

from collections.abc import Iterator, Sequence

from hardwon.learn.sessions.command_outcomes import made_by
from hardwon.learn.sessions.findings import opened_by
from hardwon.learn.sessions.sources import removed_by
from hardwon.model.journal.events import Event
from hardwon.runs.steps import files_touched


def bearing_on_later_turns(events: Sequence[Event]) -> Iterator[Event]:
    """Yield the first event to open or make each file, and each plan with the first changes and the message after it.

    An extractor that needs anything else from before a request must have it added here.
    """
    opened: set[str] = set()
    made: set[str] = set()
    planned: set[str] | None = None  # the files that have changed since the latest plan
    awaits_message = False
    for event in events:
        if event.type == "plan":
            planned, awaits_message = set(), True
        bears = event.type == "plan" or (awaits_message and event.type == "message")
        awaits_message &= event.type != "message"
        bears |= _adds_to(opened, set(opened_by(event))) | _adds_to(made, made_by([event]))
        if planned is not None and removed_by(event):
            planned, bears = set(), True  # a file that it took may be made again
        elif planned is not None:
            bears |= _adds_to(planned, files_touched([event]))
        if bears:
            yield event


def _adds_to(known: set[str], names: set[str]) -> bool:
    is_new = not names <= known
    known |= names
    return is_new
