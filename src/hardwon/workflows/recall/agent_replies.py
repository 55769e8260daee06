"""Answers an agent's own questions, in the fenced form that pushes have."""

from collections.abc import Sequence

from hardwon.model.memories.memory import Memory
from hardwon.model.memories.notes import Note
from hardwon.model.recall import fence
from hardwon.model.wording import keyword_only_notice, shorten
from hardwon.recall.brief import compose_brief
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.memories import remember as remembering
from hardwon.workflows.memories import review
from hardwon.workflows.recall import search, where
from hardwon.workflows.recall.brief import conflicts_of
from hardwon.workflows.recall.why import companions
from hardwon.workflows.recall.why import why as reasons_for
from hardwon.workspace.history import GitHistory

_BUDGET, _MOST_HITS, _IN_FULL = 2000, 20, 4000
_POINTERS_BUDGET = 400
_NOTHING = "Nothing remembered here bears on that."


def recall(ctx: AppContext, query: str, kind: str, limit: int) -> str:
    """Return the memories and tasks that answer a query, with a notice if semantic search was unavailable."""
    filters = search.filters_from(kind)
    hits, missing = search.recall(ctx, query, min(limit, _MOST_HITS), filters)
    found = _fenced(ctx, [hit.memory for hit in hits])
    if tasks := search.unfinished_tasks(ctx, query, filters):
        found = tasks.text if found == _NOTHING else fence.joined([found, tasks.text])
    return f"{found}\n{keyword_only_notice(missing)}" if missing else found


def why(ctx: AppContext, target: str) -> str:
    """Return the memories behind a piece of code."""
    lines = [
        f"| {shorten(each.path, 200)} ({each.together} of {each.commits} commits)" for each in companions(ctx, target)
    ]
    found, usual = _fenced(ctx, reasons_for(ctx, target)), fence.wrap("\n".join(("Usually changes with:", *lines)))
    return found if not lines else usual if found == _NOTHING else fence.joined([found, usual])


def brief(ctx: AppContext, task: str) -> str:
    """Return where to look for a task and then its brief, or a line saying that there is nothing."""
    pointers = where.pointers_for(ctx, task, _POINTERS_BUDGET) if task.strip() else None
    return fence.joined(list(filter(None, (pointers and pointers.text, search.brief(ctx, task).text)))) or _NOTHING


def remember(ctx: AppContext, note: Note) -> str:
    """Save a note, and return a message that says what became of it."""
    return _outcome(remembering.remember(ctx, note), "Saved")


def feedback(ctx: AppContext, name: str, verdict: str) -> str:
    """Record feedback on a memory, and return a message that says what became of it."""
    return _outcome(review.give_feedback(ctx, name, verdict), "Noted for")


def _fenced(ctx: AppContext, found: Sequence[Memory]) -> str:
    history = GitHistory(ctx.checkout)
    groups = ([memory, *conflicts_of(ctx, memory, history)] for memory in found)
    push = compose_brief(groups, _BUDGET, in_full=_IN_FULL // max(len(found), 1) + 200)
    return push.text if push else _NOTHING


def _outcome(memory: Memory, verb: str) -> str:
    notes = [f"{verb} {memory.id}."]
    if memory.status != "active":
        notes.append(
            f"It is {memory.status} ({memory.status_reason}), and is not recalled unless a person approves it."
        )
    if memory.conflicts:
        notes.append(f"It conflicts with {', '.join(memory.conflicts)}; a person will be shown both.")
    return " ".join(notes)
