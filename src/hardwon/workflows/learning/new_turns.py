"""Reads the turns of a session that a pass must go over, with the little that it needs of those before them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from hardwon.learn.sessions.command_outcomes import made_by, rests_on
from hardwon.learn.sessions.summaries import commit_made_by
from hardwon.learn.sessions.turns import says_what
from hardwon.model.journal.events import REPORT_TOOL, Event
from hardwon.model.learning.command_outcomes import CommandOutcome
from hardwon.store.connection import Store
from hardwon.store.journal import timeline
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import command_outcomes, passes
from hardwon.store.learning.passes import ReflectionMark
from hardwon.workflows.learning.carried_on import request_carried_on

_LEAD_IN = 200  # events, among which a new command may be the answer to one that failed
_SAME_MOMENT = 8  # events


class NewTurns(NamedTuple):
    """A session from one of its requests on. With a `start` of 0, it is the whole session."""

    events: list[Event]
    sequence: int  # of the last event that had been recorded
    start: float = 0.0
    carried_on: Event | None = None  # an earlier session's request
    bearing: Sequence[Event] = ()  # the earlier events that still matter
    lead_in: Sequence[Event] = ()  # those just before the start, of which the last ends a turn
    outcomes: Sequence[CommandOutcome] = ()  # from before the lead-in
    committed_at: float = 0.0  # as the last pass found it

    @property
    def open_plan(self) -> list[Event]:
        """The last plan before the start, if there is one."""
        return [event for event in self.bearing if event.type == "plan"][-1:]


def new_turns(store: Store, session: SessionRecord) -> NewTurns:
    """Return the turns that have changed since the last pass, and those for which that has consequences."""
    if (mark := passes.last_reflection(store, session)) and (part := _since(store, session.id, mark)):
        return part
    sequence, _ = timeline.recorded_after(store, session.id, 0)
    events = _events(store, session.id, -1e18)
    return NewTurns(events, sequence, carried_on=request_carried_on(store, session.repository, events))


def _since(store: Store, session: str, mark: ReflectionMark) -> NewTurns | None:
    sequence, earliest = timeline.recorded_after(store, session, mark.sequence)
    if earliest <= mark.committed_at or not (start := _request_before(store, session, earliest)):
        return None
    events = _events(store, session, start)
    if any(event.time > mark.committed_at and commit_made_by(event) for event in events):
        # It is the commit of every turn since the last one.
        if not (start := _request_before(store, session, min(start, mark.committed_at))):
            return None
        events = _events(store, session, start)
    before = math.nextafter(start, 0)
    if not (latest := timeline.with_reads(store, session, _LEAD_IN, until=before)):
        return None
    lead_in = _observed(timeline.with_reads(store, session, since=latest[0].time, until=before))
    bearing = [event for event in timeline.among(store, mark.bearing) if event.time < start]
    outcomes = [each for each in command_outcomes.of_session(store, session) if each.time < latest[0].time]
    if (made := made_by(events)) and any(rests_on(each, made) for each in outcomes):
        return None
    return NewTurns(events, sequence, start, None, bearing, lead_in, outcomes, mark.committed_at)


def _request_before(store: Store, session: str, moment: float) -> float:
    """Return the time of the last prompt, up to a moment, that follows a finished turn and says what to do, or 0."""
    moment = min(math.nextafter(moment, math.inf), 1e18)
    while prompt := timeline.last_before(store, session, "prompt", moment):
        moment = prompt.time
        if says_what(prompt.text):
            near = timeline.with_reads(store, session, _SAME_MOMENT, until=moment)
            for last, first in pairwise(near):
                if first.id == prompt.id and last.type == "message" and not last.agent and last.time < moment:
                    return moment
    return 0.0


def _events(store: Store, session: str, since: float) -> list[Event]:
    return timeline.with_commits_output(store, _observed(timeline.with_reads(store, session, since=since)))


def _observed(events: list[Event]) -> list[Event]:
    # Anyone can write a report, so it shows nothing of which commands work here.
    return [event for event in events if event.tool != REPORT_TOOL]
