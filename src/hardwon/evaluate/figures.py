"""Defines the plain records that `stats` gives. Times are seconds since the epoch, and None stands for "no data"."""

from typing import Any, Literal, NamedTuple

from hardwon.model.clock import iso

Every = Literal["day", "week", "month"]
Unit = Literal["share", "seconds", "tokens", "count", "number"]  # a share runs from 0 to 1
Better = Literal["higher", "lower", ""]
Finding = Literal["too_little_data", "no_clear_difference", "better", "worse"]  # of the sessions with pushes

_TIMES = ("since", "until", "start", "last_seen")


class Point(NamedTuple):
    """A metric's value in one period."""

    start: float
    value: float | None
    samples: int


class Metric(NamedTuple):
    """A metric's definition, its value over the whole span, and its series by period."""

    name: str
    title: str
    group: str
    unit: Unit
    definition: str
    better: Better
    value: float | None
    samples: int
    series: list[Point]


class Totals(NamedTuple):
    """The counts for the whole span, and the number of active memories."""

    sessions: int
    events: int
    failures: int
    pushes: int
    active_memories: int


class Activity(NamedTuple):
    """The counts for one period."""

    start: float
    sessions: int
    failures: int
    repeated_failures: int
    pushes: int


class CostlyFailure(NamedTuple):
    """An error, how often it was met, and the steps and time that it cost."""

    error: str
    tool: str
    times: int
    sessions: int
    steps: int
    seconds: float
    last_seen: float
    session: str  # the last one that met it
    fix: str | None
    event: str  # its last occurrence
    signature: str  # by which the sessions that met it are found


class Repeats(NamedTuple):
    """The failures that an earlier session had met too, what they cost, and how many now have a fix."""

    errors: int
    times: int
    steps: int
    seconds: float
    times_with_a_fix: int
    steps_with_a_fix: int


class RepeatedInstruction(NamedTuple):
    """Something that a person has had to say more than once."""

    memory: str
    quote: str
    times: int


class Contrast(NamedTuple):
    """One metric in both groups, as means over the sessions that have it."""

    name: str
    title: str
    unit: Unit
    better: Better
    pushed: float | None
    held_out: float | None
    pushed_sessions: int
    held_out_sessions: int
    difference: float | None  # with pushes, less without
    low: float | None  # the ends of its 95% confidence interval
    high: float | None
    finding: Finding


class Comparison(NamedTuple):
    """How the sessions that got pushes compare with those that were held out."""

    share: float  # as it is configured now
    pushed_sessions: int
    held_out_sessions: int
    withheld_pushes: int
    contrasts: list[Contrast]
    summary: str


class DistillSpend(NamedTuple):
    """The tokens that `distill` has spent, in all repositories together."""

    tokens: int  # since the span began
    today: int
    daily_cap: int


class Stats(NamedTuple):
    """Everything that was measured over one span of a repository's history."""

    since: float
    until: float
    every: Every
    totals: Totals
    metrics: list[Metric]
    holdout: Comparison | None
    costly: list[CostlyFailure]
    activity: list[Activity]
    signals: dict[str, int]  # how many of each kind bore on a memory's confidence
    distill: DistillSpend
    repeats: Repeats
    said_again: list[RepeatedInstruction]  # ever, the most repeated first

    def to_json(self) -> dict[str, Any]:
        return dict(plain(self))


def plain(value: Any) -> Any:
    """Return records and lists as plain JSON values, with times in ISO 8601 and other floats rounded."""
    if hasattr(value, "_asdict"):
        return {name: iso(field) if name in _TIMES else plain(field) for name, field in value._asdict().items()}
    if isinstance(value, list):
        return list(map(plain, value))
    return round(value, 4) if isinstance(value, float) else value
