"""Defines the records of what a replay found. docs/measuring.md explains each figure."""

from typing import Any, Literal, NamedTuple

from hardwon.model.clock import iso
from hardwon.model.journal.events import Event
from hardwon.model.journal.run_results import Signature
from hardwon.model.learning.episodes import Remedy
from hardwon.model.memories.memory import Memory
from hardwon.workflows.live.moments import MOMENTS

Verdict = Literal["helpful", "wrong", "unjudged"]
VERDICTS: tuple[Verdict, ...] = ("helpful", "wrong", "unjudged")


class OfferedFix(NamedTuple):
    """A memory that would have been pushed at a failure."""

    memory: Memory  # as it stood when it was pushed
    signature: Signature  # the error that it answers
    is_from_another_session: bool


class ReplayedFailure(NamedTuple):
    """A failed run, and what was known at that moment."""

    event: Event
    session: str  # the host's name for it
    repeated: list[Signature]  # the errors that another session had already met
    offers: list[OfferedFix]
    pushed: str  # the text, as the agent would have read it
    brief: list[Memory]  # what its agent would have been told at the start

    def to_json(self, signature: Signature) -> dict[str, Any]:
        event = self.event
        where = {"time": iso(event.time), "host": event.host, "session": self.session}
        return {**where, "command": event.command, "error": signature.headline}


class ReplayCase(NamedTuple):
    """A failure that would have had a push, and the verdict on that push."""

    failure: ReplayedFailure
    offer: OfferedFix  # the one that decided the verdict
    got_past_by: Remedy | None
    verdict: Verdict
    reason: str

    def to_json(self) -> dict[str, Any]:
        return {
            **self.failure.to_json(self.offer.signature),
            "pushed": self.failure.pushed,
            "remedy": _remedy_json(self.offer.memory.remedy),
            "from_another_session": self.offer.is_from_another_session,
            "got_past_by": _remedy_json(self.got_past_by),
            "verdict": self.verdict,
            "reason": self.reason,
        }


class CoveredFailure(NamedTuple):
    """A repeated failure that a memory in the session's brief could have prevented."""

    failure: ReplayedFailure
    signature: Signature
    by: Memory

    def to_json(self) -> dict[str, Any]:
        return {**self.failure.to_json(self.signature), "brief": self.by.text}


class ReplayReport(NamedTuple):
    """Everything that a replay found."""

    sessions: int
    failures: list[ReplayedFailure]
    cases: list[ReplayCase]
    covered: list[CoveredFailure]
    tokens: dict[str, int]  # by the moment of the push

    @property
    def repeats(self) -> int:
        """The number of failures with an error that another session had already met."""
        return sum(bool(failure.repeated) for failure in self.failures)

    @property
    def helpful_across_sessions(self) -> int:
        """The number of helpful pushes whose fix came from another session."""
        return sum(case.offer.is_from_another_session for case in self.judged("helpful"))

    def judged(self, verdict: Verdict) -> list[ReplayCase]:
        """Return the cases with this verdict."""
        return [case for case in self.cases if case.verdict == verdict]

    def to_json(self) -> dict[str, Any]:
        return {
            "estimate": True,
            "sessions": self.sessions,
            "failures": len(self.failures),
            "repeats": self.repeats,
            "pushed": len(self.cases),
            **{verdict: len(self.judged(verdict)) for verdict in VERDICTS},
            "helpful_across_sessions": self.helpful_across_sessions,
            "preventable": len(self.covered),
            "tokens": sum(self.tokens.values()),
            "tokens_by_moment": {moment.name: self.tokens.get(moment.name, 0) for moment in MOMENTS},
            "cases": [case.to_json() for case in self.cases],
            "preventable_cases": [failure.to_json() for failure in self.covered],
        }


def _remedy_json(remedy: Remedy | None) -> dict[str, Any] | None:
    return {name: getattr(remedy, name) for name in ("type", "commands", "files", "diff")} if remedy else None
