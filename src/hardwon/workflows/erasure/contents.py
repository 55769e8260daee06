"""Names what an erasure plan takes, and warns of what a person would not expect of it."""

from collections.abc import Iterator
from typing import NamedTuple

from hardwon.govern.erasure.lineage import ErasurePlan
from hardwon.model.clock import iso
from hardwon.model.tasks import TaskRecord
from hardwon.model.wording import plural, shorten
from hardwon.store.erasure import erased_effects
from hardwon.store.handoffs import snapshots
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of

_LONGEST_LABEL = 100
_ELSEWHERE = "of another repository"


class ErasedItem(NamedTuple):
    """One thing that an erasure takes, other than a memory."""

    kind: str
    id: str  # empty for what is known only by its name
    label: str = ""  # only in a preview, as it may hold the very text that is to go


def items_of(ctx: AppContext, plan: ErasurePlan) -> Iterator[ErasedItem]:
    """Yield all that the plan takes but its memories. A session stands for its events."""
    redact = redactor_of(ctx.settings).redact

    def label(repository: str, text: str) -> str:
        # Another repository may have rules for redaction that are not known here.
        return shorten(redact(text), _LONGEST_LABEL) if repository == ctx.repository else _ELSEWHERE

    yield from (ErasedItem("repository", name) for name in sorted(plan.repositories))
    yield from (ErasedItem("person", "", name) for name in sorted(plan.people))
    for token in plan.tokens:
        yield ErasedItem("token", token.id, f"{token.caller.role}, {token.status}")
    for name, task in sorted(plan.tasks.tasks.items()):
        about = ": ".join(filter(None, (task.key, task.state.objective)))
        yield ErasedItem("task", name, f"{label(task.repository, about)} ({task.state.status})")
    for thread in sorted(plan.tasks.threads):
        yield ErasedItem("thread", "", label(thread.repository, thread.name))
    for snapshot in snapshots.everywhere(plan.store):
        if snapshot.id in plan.snapshots:
            about = label(snapshot.repository, snapshot.note or ", ".join(snapshot.files))
            yield ErasedItem("snapshot", snapshot.id, about)
    for name, session in plan.sessions.items():
        yield ErasedItem("session", name, f"{session.host}, {iso(session.started_at)}")
    for name, event in plan.events.items():
        if event.session not in plan.sessions:
            yield ErasedItem("event", name, f"{event.type} in {event.session}, {iso(event.time)}")
    yield from (ErasedItem("address", "", redact(name)) for name in sorted(plan.names))


def warnings_of(plan: ErasurePlan) -> list[str]:
    """Return a sentence about each consequence beyond the loss of text. None of them quotes what is erased."""
    firsts = (task for name, task in sorted(plan.tasks.tasks.items()) if name == task.family)
    warnings = list(filter(None, (_about_effects(plan, task) for task in firsts)))
    if plan.tasks.threads:
        warnings.append("A graph whose thread is erased starts from its beginning, and runs its nodes again.")
    if plan.tokens:
        warnings.append(f"This person loses their {plural(len(plan.tokens), 'token')}, and can no longer sign in.")
    if plan.matches_a_user:
        warnings.append("The text is in a user's name, which stays until that person is erased.")
    return warnings + unsearched(plan)


def unsearched(plan: ErasurePlan) -> list[str]:
    """Return a sentence about each snapshot that stays although some of its files could not be searched."""
    return [
        f"Snapshot {name} stays, but could not be searched in full. Not text: {', '.join(paths)}."
        for name, paths in sorted(plan.unsearched.items())
        if name not in plan.snapshots
    ]


def _about_effects(plan: ErasurePlan, first: TaskRecord) -> str:
    if not (spent := erased_effects.spent(plan.store, first.family)):
        return ""
    loss = f"Task {first.id} loses its record of {plural(len(spent), 'effect')} that ran, or may have."
    if any(task.key for task in plan.tasks.tasks.values() if task.family == first.family):
        return f"{loss} A task with the same key repeats none, but gets no results."
    return f"{loss} It has no key, so a new task that does the same work repeats them."
