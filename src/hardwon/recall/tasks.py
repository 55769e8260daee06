"""Words a task for a model: redacted, screened, fenced as data, and within a budget."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from hardwon.model.clock import age
from hardwon.model.recall import fence
from hardwon.model.tasks import Effect, TaskRecord, TaskState
from hardwon.model.wording import shorten
from hardwon.privacy.screening import WITHHELD, steering_in
from hardwon.recall.citing import count_tokens
from hardwon.recall.push import Push

_SIZES = ((200, 2000), (40, 600), (20, 300), (10, 200), (5, 160), (3, 120), (2, 100), (1, 80))  # items, characters
_ESSENTIAL = ("Objective", "May or may not have happened", "Waits for approval")
_Section = tuple[str, list[Any], bool]  # its label, its items, and whether the last ones matter most


class TaskWording:
    """One task's lines. Its state is stored exactly and has passed no gate, so `show` must redact what it is given."""

    def __init__(self, task: TaskRecord, effects: Sequence[Effect], show: Callable[[Any], str]) -> None:
        self._task, self._effects, self._show = task, effects, show
        self._shown: dict[tuple[str, int], str] = {}

    def as_context(self, budget: int) -> str:
        """Return all that a model needs to carry the task on, or an empty string if its essentials do not fit."""
        task = self._task
        heading = f"{task.id}, task: {task.state.status}, at revision {task.revision}"
        return self._fitted(heading, [*_progress(task.state, self._effects), *_notes(task.state)], budget)

    def as_handoff(self, budget: int, *, is_attended: bool = False) -> Push | None:
        """Return where the task stands, without the values that it holds, or None if that does not fit."""
        task = self._task
        state = "a program is at work on it" if is_attended else f"last changed {age(task.updated_at)}"
        heading = f"{task.id}, unfinished task, which may not be yours: {state}. In full: hardwon task show {task.id}"
        if not (text := self._fitted(heading, list(_progress(task.state, self._effects)), budget)):
            return None
        about = self._item("Objective", 0, task.state.objective, 110)
        return Push(text, f"Hardwon found the unfinished task {task.id}: {about}", {task.id: count_tokens(text)})

    def _fitted(self, heading: str, sections: list[_Section], budget: int) -> str:
        """Shorten every section until all fit, and then give up the last ones."""
        sections = [section for section in sections if section[1]]
        for most, length in _SIZES:
            lines = [self._line(section, min(most, budget // 10 + 1), length) for section in sections]
            if count_tokens(text := fence.wrap("\n".join([heading, *lines]))) <= budget:
                return text
        for kept in range(len(lines) - 1, sum(label in _ESSENTIAL for label, _, _ in sections) - 1, -1):
            if count_tokens(text := fence.wrap("\n".join([heading, *lines[:kept], "| … and more"]))) <= budget:
                return text
        return ""

    def _line(self, section: _Section, most: int, length: int) -> str:
        label, items, prefers_last = section
        if label in _ESSENTIAL:
            most, length = max(most, 3), 2 * length
        places = range(len(items))[-most:] if prefers_last else range(len(items))[:most]
        count = f" ({'last' if prefers_last else 'first'} {most} of {len(items)})" if len(items) > most else ""
        text = "; ".join(self._item(label, at, items[at], length) for at in places)
        return f"| {label}{count}: {WITHHELD if len(places) > 1 and steering_in(text) else text}"

    def _item(self, label: str, at: int, item: Any, length: int) -> str:
        if (label, at) not in self._shown:
            text = self._show(item)
            is_steering = steering_in(text[:4000]) or steering_in(shorten(text, 4000))
            self._shown[label, at] = WITHHELD if is_steering else text
        return shorten(self._shown[label, at], length)


def _progress(state: TaskState, effects: Sequence[Effect]) -> Iterator[_Section]:
    """Yield the sections that say where a task stands, the most needed first."""

    def having(status: str) -> list[str]:
        return [effect.key for effect in effects if effect.status == status]

    def asked(status: str) -> list[str]:
        return [f"{name}: {each.question}" for name, each in state.approvals.items() if each.status == status]

    completed = set(state.completed)
    yield "Objective", [state.objective], False
    yield "May or may not have happened", having("in_doubt"), False
    yield "Waits for approval", asked("waiting"), False
    yield "Refused by a person", asked("denied"), True
    yield "Outcome", [state.outcome] if state.outcome else [], False
    yield "Constraints", state.constraints, False
    yield "Steps to do", [step for step in state.plan if step not in completed], False
    yield "Steps done", state.completed, True
    yield "Next action", [state.next_action] if state.next_action else [], False
    yield "Effects under way", having("running"), False
    yield "Effects done", having("done"), True
    yield "Effects that failed", having("failed"), True
    yield "Done when", state.criteria, False
    yield "Errors", state.errors, True


def _notes(state: TaskState) -> Iterator[_Section]:
    facts = [[{name: fact.value}, f"from {fact.source}"] for name, fact in state.facts.items()]
    beliefs = [[{name: belief.value}, f"confidence {belief.confidence}"] for name, belief in state.beliefs.items()]
    yield "Facts", facts, True
    yield "Beliefs, not checked", beliefs, True
    yield "Approved", [name for name, each in state.approvals.items() if each.status == "approved"], True
    yield "Results kept", list(state.results), True
