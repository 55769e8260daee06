"""Formats a task for a person or an agent."""

import json
import math
from typing import Any

from hardwon.model import exact_values
from hardwon.model.clock import iso
from hardwon.model.tasks import EffectCase, TaskRecord
from hardwon.privacy.redactor import Redactor, mask
from hardwon.privacy.text import readable
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.tasks.operations import cases_of


def shown(ctx: AppContext, task: TaskRecord, *, is_current: bool = True) -> dict[str, Any]:
    """Return a task in the public TASK form. The state is stored exactly, so it is redacted here, on its way out."""
    state = task.state
    fields = {name: value for name, value in state.to_dict().items() if name not in ("clocks", "ending", "results")}
    done = {case.effect.key: _in_brief(case) for case in (cases_of(ctx, task.id) if is_current else ())}
    head = {"id": task.id, "revision": task.revision, "status": state.status, "updated_at": iso(task.updated_at)}
    rest = {"key": task.key, "next_step": state.next_step, **fields, "results": list(state.results), "effects": done}
    return {**head, **redacted(ctx, rest)}


def _in_brief(case: EffectCase) -> dict[str, Any]:
    effect = case.effect
    return {"status": effect.status, "attempts": effect.attempts, "error": effect.error, "stamp": case.stamp}


def redacted(ctx: AppContext, exact: Any) -> Any:
    """Return an exact value as JSON values, without its secrets."""
    return _redacted(redactor_of(ctx.settings), exact)


def in_one_text(redactor: Redactor, exact: Any) -> str:
    """Return a text, a dictionary of named values or a list of those, as one text without its secrets."""
    if isinstance(exact, list):
        return ", ".join(in_one_text(redactor, part) for part in exact)
    if not isinstance(value := _redacted(redactor, exact), dict):
        return str(value)
    return ", ".join(
        f"{name} = {item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)}"
        for name, item in value.items()
    )


def _redacted(redactor: Redactor, exact: Any) -> Any:
    redact = redactor.redact

    def clean(value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            # A fact's `value` goes by the fact's name.
            return {redact(str(key)): clean(item, name if key == "value" else str(key)) for key, item in value.items()}
        if isinstance(value, list | tuple | set | frozenset):
            return [clean(item, name) for item in value]
        if value is None or isinstance(value, bool) or (type(value) is int and abs(value) < 10**9):
            return value
        # A password is known only by the name that it is under.
        named, text = f"{name}: '{value}'", exact_values.text_in(value)
        if redact(named) != readable(named) and redact(text) == readable(text):
            return mask("secret")
        is_json_number = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
        return value if is_json_number and redact(text) == text else redact(text)

    return clean(exact)


def state_in_rows(task: dict[str, Any]) -> list[tuple[str, str]]:
    """Return the label and the text of each row of a task's state. `task` comes from `shown`."""
    rows = [
        *(("Criterion", criterion) for criterion in task["criteria"]),
        *(("Constraint", constraint) for constraint in task["constraints"]),
        *(("Fact", f"{name} = {fact['value']} (from {fact['source']})") for name, fact in task["facts"].items()),
        *(
            ("Belief", f"{name} = {belief['value']} ({belief['confidence']})")
            for name, belief in task["beliefs"].items()
        ),
        *(("Data", f"{name} = {value}") for name, value in task["data"].items()),
        ("Results", ", ".join(task["results"])),
        *(("Error", error) for error in task["errors"][-5:]),
        ("Earlier errors", f"and {earlier:,} more" if (earlier := len(task["errors"][:-5])) else ""),
        ("Next", task["next_action"]),
        ("Outcome", task["outcome"]),
    ]
    return [row for row in rows if row[1]]
