"""Finds the checks that ran while the work was stashed, as when an agent asks whether a test failed before it."""

import re
from collections.abc import Iterable
from itertools import pairwise

from hardwon.model.journal.events import Event
from hardwon.runs.commands.programs import CHECKS
from hardwon.runs.steps import Step, steps_before, steps_in

_PUTS_AWAY, _BRINGS_BACK = ("push", "save"), ("pop", "apply")
_PARTIAL_FLAGS = frozenset(("-k", "--keep-index", "-p", "--patch", "-S", "--staged"))
_MESSAGE_FLAG = r"-[a-z]*m|--message"  # the next word is no path


def checked_while_stashed(events: Iterable[Event]) -> set[str]:
    """Return the ids of the events that ran a check between `git stash` and the step that brought the files back."""
    found, since_stashing = set[str](), None
    for step in steps_in(events):
        if _action_of(step) in _BRINGS_BACK:
            found, since_stashing = found | (since_stashing or set()), None
        elif _action_of(step) in _PUTS_AWAY:
            since_stashing = set[str]()
        elif step.job in CHECKS and since_stashing is not None:
            since_stashing.add(step.event.id)
    return found


def follows_a_whole_stash(step: Step) -> bool:
    """Return whether the step's own command line had put all changes to its worktree away, and not yet back."""
    moves = [each for each in steps_before(step) if _action_of(each) in _PUTS_AWAY + _BRINGS_BACK]
    if not moves or not (last := moves[-1]).is_in_the_worktree or _action_of(last) in _BRINGS_BACK:
        return False
    words = [word for before, word in pairwise(("", *last.call.arguments)) if not re.fullmatch(_MESSAGE_FLAG, before)]
    names_paths = _action_of(last) == "push" and any(word != "push" and not word.startswith("-") for word in words)
    return not names_paths and _PARTIAL_FLAGS.isdisjoint(words)


def _action_of(step: Step) -> str:
    """Return which of `git stash`'s subcommands the step is, or nothing."""
    if step.call.name != "git stash":
        return ""
    return next((word for word in step.call.arguments[:1] if not word.startswith("-")), "push")
