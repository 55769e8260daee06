"""Works out what a session's new turns teach. It is the slow part of a pass, and needs no store."""

from typing import NamedTuple

from hardwon.govern.rules.loosening import loosening_in
from hardwon.hosts import HOSTS
from hardwon.learn.procedures.runs import requests_in
from hardwon.learn.sessions.bearing import bearing_on_later_turns
from hardwon.learn.sessions.command_outcomes import outcomes_in
from hardwon.learn.sessions.extractors import extract_all
from hardwon.learn.sessions.summaries import commit_made_by
from hardwon.learn.sessions.turns import turns_in
from hardwon.model.journal.events import Event
from hardwon.model.learning.chores import ChoreRequest
from hardwon.model.learning.command_outcomes import CommandOutcome
from hardwon.model.memories.memory import Memory
from hardwon.model.settings import Settings
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning.passes import ReflectionMark
from hardwon.workflows.learning.new_turns import NewTurns
from hardwon.workflows.rules.keep import plain_instructions


class Lessons(NamedTuple):
    """What a pass has found, before it is stored."""

    instructions: list[Memory]
    drafts: list[Memory]  # every other kind
    outcomes: list[CommandOutcome]  # of the whole session
    requests: list[ChoreRequest]
    mark: ReflectionMark


def lessons_in(session: SessionRecord, turns: NewTurns, settings: Settings) -> Lessons:
    """Return what these turns add to the ones before them."""
    events = turns.events
    instructions, drafts = _instructions(session, events, _drafts(turns), settings)
    outcomes = outcomes_in([*turns.lead_in, *events], turns.outcomes, turns.bearing)
    commits = (event.time for work in turns_in(events) for event in work.events if commit_made_by(event))
    bearing = [event.id for event in bearing_on_later_turns([*turns.bearing, *events])]
    mark = ReflectionMark(turns.sequence, max([turns.committed_at, *commits]), bearing)
    return Lessons(instructions, drafts, outcomes, list(requests_in(events)), mark)


def _drafts(turns: NewTurns) -> list[Memory]:
    """Return the drafts of the new turns, and the decisions of the plan that they may still be carrying out."""
    before = {event.id: event for event in (*turns.bearing, *turns.lead_in[-1:])}.values()
    plan = turns.open_plan
    muted = [event if event in plan else event._replace(text="") for event in before]
    return [
        draft
        for draft in extract_all([*muted, *turns.events], turns.carried_on)
        if draft.created_at >= turns.start or draft.kind == "decision"
        # An agent's word that a safeguard can be done without is not worth a person's review.
        if draft.kind != "finding" or not loosening_in(draft.text)
    ]


def _instructions(
    session: SessionRecord, events: list[Event], drafts: list[Memory], settings: Settings
) -> tuple[list[Memory], list[Memory]]:
    """Return the session's plain instructions, and the other drafts. One that is a correction keeps its subject."""
    if any(host.isolated and host.name == session.host for host in HOSTS):  # a harness wrote its prompts
        return [], drafts
    corrections = {draft.sources[0].id: draft for draft in drafts if draft.kind == "correction"}
    said, taken = [], []
    for event in events:
        found = plain_instructions(event, session.owner, session.repository, settings)
        if found and (draft := corrections.get(event.id)):
            details, sources = draft.details | {"quote": draft.text}, (*draft.sources, *found[0].sources)
            found = [
                draft._replace(details=details, sources=sources, owner=session.owner, repository=session.repository)
            ]
            taken.append(draft)
        said += found
    return said, [draft for draft in drafts if draft not in taken]
