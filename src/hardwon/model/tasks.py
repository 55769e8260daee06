"""Defines a task's working memory: its state, and the changes that make it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from hardwon.model import exact_values
from hardwon.model.errors import StoreVersion

# Raise this when a field changes its meaning, and upgrade the older form in `TaskState.from_dict`.
SCHEMA = 1

Status = Literal["running", "waiting", "done", "failed", "cancelled"]
EffectStatus = Literal["running", "done", "failed", "in_doubt"]
ENDINGS: tuple[Status, ...] = ("done", "failed", "cancelled")
# These two are stored as an effect's error, and known again by their words.
DISPUTED = "the answers on whether it happened disagree"
RESULT_LOST = "it ran, but its result could not be stored"


class Fact(NamedTuple):
    """Something that was checked against its source."""

    value: Any
    source: str
    confidence: float = 1.0


class Belief(NamedTuple):
    """Something that is only supposed."""

    value: Any
    confidence: float = 0.5


class TaskApproval(NamedTuple):
    """A question that a task has put to a person, and their answer."""

    question: str
    status: Literal["waiting", "approved", "denied"] = "waiting"
    note: str = ""


class TaskState(NamedTuple):
    """All that a task knows at one revision."""

    objective: str
    criteria: list[str]
    constraints: list[str]
    plan: list[str]
    completed: list[str]
    facts: dict[str, Fact]
    beliefs: dict[str, Belief]
    results: dict[str, str]  # each name's reference; the value itself is kept apart
    errors: list[str]
    approvals: dict[str, TaskApproval]
    data: dict[str, Any]  # the program's own
    clocks: dict[str, int]  # the sequence number of the last message that set each thing
    data_version: int = 1
    next_action: str = ""
    ending: Status | None = None
    outcome: str = ""

    @property
    def status(self) -> Status:
        return self.ending or ("waiting" if self.waiting_for else "running")

    @property
    def waiting_for(self) -> list[str]:
        """The names of the approvals that are still unanswered."""
        return [name for name, approval in self.approvals.items() if approval.status == "waiting"]

    @property
    def next_step(self) -> str | None:
        """The first step of the plan that is not completed, or None if there is none or the task has ended."""
        return None if self.ending else next((step for step in self.plan if step not in self.completed), None)

    def to_dict(self) -> dict[str, Any]:
        nested = {field: {name: item._asdict() for name, item in getattr(self, field).items()} for field in _NESTED}
        return {"schema": SCHEMA, **self._asdict(), **nested}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "TaskState":
        if data["schema"] > SCHEMA:
            raise StoreVersion("This task was saved by a newer Hardwon.", "Upgrade Hardwon.")
        nested = {field: {name: kind(**item) for name, item in data[field].items()} for field, kind in _NESTED.items()}
        return cls(**{**{name: data[name] for name in cls._fields if name in data}, **nested})


class TaskSpec(NamedTuple):
    """What a task is started with, before it is checked."""

    objective: str
    key: str = ""
    plan: Sequence[str] = ()
    criteria: Sequence[str] = ()
    constraints: Sequence[str] = ()
    data: dict[str, Any] | None = None
    data_version: int = 1


class StateChange(NamedTuple):
    """One change to a task's state."""

    type: str
    fields: dict[str, Any]
    sequence: int | None = None  # of the message that brought it


class TaskRecord(NamedTuple):
    """A stored task: its identity, its revision and its state."""

    id: str
    repository: str
    key: str
    family: str  # the task that it was forked from in the end, whose effects it shares
    owner: str
    revision: int
    edited: int  # the last revision that a worker made; effects and a person's decisions make nobody stale
    updated_at: float
    state: TaskState

    def to_wire(self) -> dict[str, Any]:
        """Return the task as JSON values, with its state in exact form."""
        return {**self._asdict(), "status": self.state.status, "state": exact_values.dumps(self.state.to_dict())}

    @classmethod
    def from_wire(cls, data: dict[str, Any]) -> "TaskRecord":
        return cls(
            **{
                **{name: data[name] for name in cls._fields},
                "state": TaskState.from_dict(exact_values.loads(data["state"])),
            }
        )


class Effect(NamedTuple):
    """The record of a task's side effect, which keeps it from being done twice."""

    key: str
    status: EffectStatus
    attempts: int
    claim: str = ""  # names its worker
    leased_until: float = 0.0  # for a worker on another machine
    result: str = ""  # in exact form
    error: str = ""

    @property
    def is_disputed(self) -> bool:
        return self.error == DISPUTED

    @property
    def lacks_its_result(self) -> bool:
        return (self.status, self.error) == ("done", RESULT_LOST)

    @property
    def is_open(self) -> bool:
        """Whether a worker cannot get past it until it is settled."""
        return self.status == "in_doubt" or self.lacks_its_result


class EffectAnswer(NamedTuple):
    """What a person or a program said of whether an effect happened."""

    number: int  # its place among the effect's answers
    attempt: int  # that it is about
    happened: bool
    actor: str  # a pseudonym

    @property
    def by_person(self) -> bool:
        return self.actor.startswith("person")


class EffectCase(NamedTuple):
    """An effect as it stands, with what has been said of whether it happened."""

    effect: Effect
    answers: list[EffectAnswer]  # the oldest first

    @property
    def stamp(self) -> str:
        """Its attempt, its status and its count of answers, by which a settlement names the state that was seen."""
        return f"{self.effect.attempts}.{self.effect.status}.{len(self.answers)}"

    @property
    def is_settled(self) -> bool:
        """Whether its outcome or its result rests on an answer, which could be wrong, and not on its worker."""
        if not self.effect.claim:
            return self.effect.status in ("done", "failed")
        return self.effect.status == "done" and any(each.attempt == self.effect.attempts for each in self.answers)

    @property
    def attempt_in_question(self) -> int:
        """The attempt that a further answer is about. A dispute may be over an earlier one than the last."""
        is_answered = self.answers and (self.effect.is_disputed or not self.effect.claim)
        return self.answers[-1].attempt if is_answered else self.effect.attempts


_NESTED: dict[str, Any] = {"facts": Fact, "beliefs": Belief, "approvals": TaskApproval}
