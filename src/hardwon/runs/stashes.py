"""Finds the checks that ran while the work was stashed, as when an agent asks whether a test failed before it."""

from collections.abc import Iterable

from hardwon.model.journal.events import Event
from hardwon.runs.commands.programs import CHECKS
from hardwon.runs.steps import steps_in


def checked_while_stashed(events: Iterable[Event]) -> set[str]:
    """Return the ids of the events that ran a check between `git stash` and the step that brought the files back."""
    found, since_stashing = set[str](), None
    for step in steps_in(events):
        if step.call.name == "git stash":
            action = next((word for word in step.call.arguments[:1] if not word.startswith("-")), "push")
            if action in ("pop", "apply"):
                found, since_stashing = found | (since_stashing or set()), None
            elif action in ("push", "save"):
                since_stashing = set[str]()
        elif step.job in CHECKS and since_stashing is not None:
            since_stashing.add(step.event.id)
    return found
