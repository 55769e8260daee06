"""Lists the extractors, which each draw one kind of memory from a whole session. A new one is a row and a file."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from hardwon.learn.sessions.corrections import corrections_in
from hardwon.learn.sessions.decisions import decisions_in
from hardwon.learn.sessions.findings import findings_in
from hardwon.learn.sessions.summaries import summaries_in
from hardwon.model.journal.events import Event
from hardwon.model.kinds import Kind
from hardwon.model.memories.memory import Authority, Memory


class Extractor(NamedTuple):
    """A function from a session's events to memories, with the kind and authority by which those are known again."""

    extract: Callable[[Sequence[Event]], Iterable[Memory]]
    kind: Kind
    authority: Authority
    needs_the_request: bool = False  # even if it was made of an earlier session


EXTRACTORS = (
    Extractor(corrections_in, "correction", "chat"),
    Extractor(decisions_in, "decision", "agent"),
    Extractor(findings_in, "finding", "agent"),
    Extractor(summaries_in, "summary", "agent", needs_the_request=True),
)


def extract_all(events: Sequence[Event], carried_on: Event | None = None) -> list[Memory]:
    """Return the candidate memories that every extractor finds in a session, which may carry on a request."""
    with_request = [carried_on, *events] if carried_on else events
    return [memory for row in EXTRACTORS for memory in row.extract(with_request if row.needs_the_request else events)]


def was_extracted(memory: Memory) -> bool:
    """Return whether an extractor made this memory, which goes if a later pass no longer finds it."""
    return memory.derived and any((memory.kind, memory.authority) == (row.kind, row.authority) for row in EXTRACTORS)
