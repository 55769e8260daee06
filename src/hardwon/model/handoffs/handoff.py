"""Defines the handoff, which says where unfinished work stands. It is worked out from the journal, and never stored."""

from hardwon.model.journal.events import Event
from hardwon.model.record import Record


class CheckResult(Record):
    """The latest result of a test, lint or build command."""

    command: str
    event: Event  # with only the errors that have not been got past
    passed: bool
    is_stale: bool = False  # files have changed since
    remedy: str = ""  # what memory knows to have cured this failure

    @property
    def may_not_be_the_code(self) -> bool:
        """Whether it failed only with errors that come from no place in the code."""
        errors = self.event.signatures
        return bool(errors) and all(error.is_about_the_command for error in errors)


class Todo(Record):
    """An item of the agent's own to-do list."""

    text: str
    status: str  # in the host's words

    @property
    def is_open(self) -> bool:
        return self.status not in ("completed", "done", "cancelled", "deleted")


class Request(Record):
    """Something that the person asked for, approved, chose or corrected."""

    event: Event
    text: str
    is_a_correction: bool = False  # they stopped the agent, or seem to object; it is left out last
    answers: str = ""  # the agent's words just before, without which "the second one" says nothing


class Handoff(Record):
    """Where some work stands, as the next session is told of it, or the same one after a compaction."""

    sessions: list[str]  # the latest first
    last: Event
    requests: list[Request]  # oldest first
    todos: list[Todo]
    is_list_old: bool  # a whole turn has passed since it was last changed
    uncommitted: list[str]
    commits: list[str]  # the subjects of those that the work has made
    checks: list[CheckResult]
    tried: list[str]
    last_steps: list[str]  # of a turn that was cut off
    last_words: str  # of one that was not
    questions: list[str]
    next_steps: list[str]  # in the agent's words
    changed_unseen: int = 0  # other uncommitted files, which a script, a person or another session changed
    is_unchecked: bool = False  # git gave no answer, so `uncommitted` holds every file that was changed
