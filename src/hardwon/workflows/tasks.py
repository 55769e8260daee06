"""Starting, finding and showing tasks, and a person's decisions on them."""

from typing import Any

from hardwon.govern.review import require_person
from hardwon.model import exact
from hardwon.model.clock import iso
from hardwon.model.errors import BadInput, NotFound
from hardwon.model.tasks import Change, Effect, State, TaskRecord
from hardwon.privacy.text import readable
from hardwon.store import audit, people, tasks
from hardwon.store import effects as stored_effects
from hardwon.tasks import effects, ledger
from hardwon.workflows.here import Here
from hardwon.workflows.identify import repository_of
from hardwon.workflows.prepare import redactor_of


def start(here: Here, state: State, key: str, parent: TaskRecord | None = None) -> TaskRecord:
    """With a key that a task here already has, that task, as it stands."""
    if not isinstance(key, str) or key != readable(key):
        raise BadInput("A task's key must be plain text.", "Correct the call.")
    repository = here.repository or repository_of(here.store, here.checkout)
    with here.store.transaction():
        existing = tasks.by_key(here.store, repository, key) if key else None
        if existing and parent and (existing.family != parent.family or existing.id == parent.id):
            raise BadInput(f"The key {key} belongs to task {existing.id}.", "Give the fork a key of its own.")
        return existing or ledger.begin(here.store, repository, key, state, here.actor, parent)


def find(here: Here, name: str) -> TaskRecord:
    """By its id or its key."""
    task = tasks.get(here.store, readable(name)) or (name and tasks.by_key(here.store, here.repository, readable(name)))
    if not task or task.repository != here.repository:
        raise NotFound(f"This repository has no task {name}.", "`hardwon task list --all` shows their ids and keys.")
    return task


def listed(here: Here, *, ended_too: bool) -> list[TaskRecord]:
    return tasks.of_repository(here.store, here.repository, ended_too=ended_too)


def change(here: Here, name: str, wanted: Change, seen: int | None = None) -> TaskRecord:
    with here.store.transaction():
        return ledger.commit(here.store, name, wanted, here.actor, seen=seen)


def effects_of(here: Here, task: TaskRecord) -> list[Effect]:
    keys = stored_effects.keys_of(here.store, task.family)
    with here.store.transaction() if keys else here.store.reading():
        return [effect for key in keys if (effect := effects.standing(here.home, here.store, task, key))]


def awaited(task: TaskRecord, approval: str) -> str:
    """The approval that is meant: the one named, or the only one."""
    waiting = task.state.waiting_for
    if approval in waiting or (not approval and len(waiting) == 1):
        return approval or waiting[0]
    remedy = f"Name one of: {', '.join(waiting)}." if waiting else "There is nothing to decide."
    raise BadInput(
        f"Task {task.id} waits for {f'no approval `{approval}`' if approval else f'{len(waiting)} approvals'}.", remedy
    )


def decide(here: Here, shown: TaskRecord, approval: str, *, approved: bool, note: str) -> TaskRecord:
    """`shown` is the task as the person saw it."""
    require_person(here.actor, "decide on an approval")
    name = awaited(shown, approval)
    fields = {"name": name, "question": shown.state.approvals[name].question, "approved": approved, "note": str(note)}
    with here.store.transaction():
        task = ledger.commit(here.store, shown.id, Change("decided", fields), here.actor)
        audit.append(
            here.store, here.actor, "approved a step" if approved else "denied a step", f"{task.id}@{task.revision}"
        )
    return task


def settle(here: Here, task: TaskRecord, key: str, *, happened: bool, result: Any) -> None:
    effects.settle(here.home, here.store, task.id, key, exact.dumps(result) if happened else None, here.actor)
    with here.store.transaction():
        audit.append(here.store, here.actor, "settled an effect", task.id)


def history(here: Here, task: TaskRecord) -> list[dict[str, Any]]:
    return [
        {
            "revision": revision,
            "time": iso(moment),
            "actor": people.behind(here.store, actor),
            "type": each.type,
            **each.fields,
        }
        for revision, moment, actor, each in tasks.events(here.store, task.id, task.revision)
    ]


def shown(here: Here, task: TaskRecord, *, is_current: bool = True) -> dict[str, Any]:
    """The public TASK form. The state is stored exactly, so it is redacted here, on its way out."""
    state, redact = task.state, redactor_of(here.settings).redact

    def clean(value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            # A fact's `value` goes by the fact's name.
            return {redact(str(key)): clean(each, name if key == "value" else str(key)) for key, each in value.items()}
        if isinstance(value, list | tuple | set | frozenset):
            return [clean(each, name) for each in value]
        if value is None or isinstance(value, bool) or (type(value) is int and abs(value) < 10**9):
            return value
        # A password is known only by the name that it is under.
        named, text = f"{name}: '{value}'", exact.text_in(value)
        if redact(named) != readable(named) and redact(text) == readable(text):
            return "[REDACTED:secret]"
        return value if isinstance(value, int | float) and redact(text) == text and value - value == 0 else redact(text)

    fields = {name: value for name, value in state.to_dict().items() if name not in ("clocks", "ending", "results")}
    done = {
        each.key: {"status": each.status, "attempts": each.attempts, "error": each.error}
        for each in (effects_of(here, task) if is_current else ())
    }
    head = {"id": task.id, "revision": task.revision, "status": state.status, "updated_at": iso(task.updated_at)}
    rest = {"key": task.key, "next_step": state.next_step, **fields, "results": list(state.results), "effects": done}
    return {**head, **clean(rest)}
