"""Lists the moments at which memories are pushed. A new one is a row of `MOMENTS` and a module of its name here.

Every hook loads this table. A moment's module is imported only once its moment is due.
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

from hardwon.model.journal.events import Event, EventType
from hardwon.model.record import Record
from hardwon.model.settings import START_BUDGET
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.live import triggers

if TYPE_CHECKING:
    from hardwon.recall.push import Push
    from hardwon.workflows.live.push import Reply

FAILURE_BUDGET = 400


class Moment(Record):
    """A point in a session at which memories may be pushed."""

    name: str  # of its module, and in the log of recalls
    events: tuple[EventType, ...]  # that can trigger it; never "message" or "session_end"
    budget: int  # in tokens
    when: Callable[[AppContext, Event], object] | None = None  # a cheap further test; see `Reply.triggers`

    def select(self, reply: "Reply") -> "Iterator[Push | None]":
        """Yield what to push, as the `select` of the moment's module finds it."""
        yield from import_module(f"{__name__}.{self.name}").select(reply, self.budget)


MOMENTS = (
    Moment("working_memory", ("session_start", "compaction", "prompt"), 800, triggers.picked_up_at),
    Moment("start", ("session_start", "compaction", "prompt"), START_BUDGET, triggers.may_open_a_context),
    Moment("instruction", ("session_start", "prompt", "tool"), 60, triggers.may_have_been_told_something),
    Moment("chore", ("prompt",), 400),
    Moment("task", ("prompt",), 300, triggers.may_be_a_new_task),
    Moment("prompt", ("prompt",), 400),
    Moment("failure", ("command",), FAILURE_BUDGET, triggers.has_failed),
    Moment("undo", ("edit", "command"), 300, triggers.fixes_at_stake),
    Moment("commit", ("command",), 400, triggers.tried_to_commit),
    Moment("file", ("read", "edit", "command"), 200, triggers.memories_at_files),
    Moment("rule", ("prompt", "guard", "command", "read", "edit"), 200, triggers.rules_that_name_it),
    Moment("violation", ("edit",), 400, triggers.may_break_a_rule),
)


def moments_due(ctx: AppContext, event: Event) -> dict[str, Any]:
    """Return the names of the moments that an event triggers, each with what its `when` returned."""
    found = {row.name: row.when(ctx, event) if row.when else True for row in MOMENTS if event.type in row.events}
    return {name: trigger for name, trigger in found.items() if trigger}
