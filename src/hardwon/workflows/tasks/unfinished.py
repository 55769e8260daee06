"""Tells an agent or a person of the tasks that programs have left unfinished."""

import time
from collections.abc import Sequence

from hardwon.model.recall import fence
from hardwon.model.recall.terms import query_stems
from hardwon.model.tasks import TaskRecord
from hardwon.model.wording import plural
from hardwon.recall.citing import count_tokens
from hardwon.recall.push import Push, joined
from hardwon.recall.tasks import TaskWording
from hardwon.store.tasks import effects as stored_effects
from hardwon.store.tasks import tasks
from hardwon.tasks import effects, presence
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.tasks.views import in_one_text

_MOST_IN_A_BRIEF, _MOST_IN_FULL, _MOST_SEARCHED = 2, 5, 200
_LEAST_ROOM = 120  # tokens that a task needs to be of any use


def for_a_brief(ctx: AppContext, budget: int) -> Push | None:
    """Return the latest tasks that no running program is at work on. They lapse as handoffs do."""
    names = tasks.unfinished(ctx.store, ctx.repository, max(time.time() - ctx.settings.lifetime("handoff"), 0))
    attended = presence.attended(ctx.home, names)
    return _told(ctx, [name for name in names if name not in attended], _MOST_IN_A_BRIEF, budget)


def in_full(ctx: AppContext, budget: int) -> Push | None:
    """Return the latest unfinished tasks, whatever their age and whoever is at work on them."""
    return _told(ctx, tasks.unfinished(ctx.store, ctx.repository), _MOST_IN_FULL, budget)


def matching(ctx: AppContext, query: str, budget: int) -> Push | None:
    """Return the unfinished tasks that the query names, or whose objective and plan hold half of its words."""
    wanted, shares = set(query_stems(query[:2000])), {}
    generic = set(query_stems("unfinished task"))
    wanted = wanted - generic or wanted  # those two words alone ask for all
    for name in tasks.unfinished(ctx.store, ctx.repository)[:_MOST_SEARCHED]:
        if task := tasks.get(ctx.store, name):
            held = query_stems(" ".join(("unfinished task", task.key, task.state.objective, *task.state.plan)))
            shares[name] = 1.0 if name in query else len(wanted.intersection(held)) / max(len(wanted), 1)
    found = sorted((name for name, share in shares.items() if share >= 0.5), key=lambda name: -shares[name])
    return _told(ctx, found, _MOST_IN_FULL, budget)


def _told(ctx: AppContext, names: Sequence[str], most: int, budget: int) -> Push | None:
    """Word the first tasks, each in an equal share of the budget, and count the rest."""
    chosen = names[: max(min(most, budget // _LEAST_ROOM), 1)]
    rest = plural(len(names) - len(chosen), "other unfinished task")
    more = fence.wrap(f"And {rest}: hardwon task list") if len(names) > len(chosen) else ""
    extra = count_tokens(more) - count_tokens(fence.wrap("")) + 1 if more else 0
    attended, share = presence.attended(ctx.home, chosen), (budget - extra) // max(len(chosen), 1)
    found = filter(None, (tasks.get(ctx.store, name) for name in chosen))
    push = joined([_wording(ctx, task).as_handoff(share, is_attended=task.id in attended) for task in found])
    if not push.text:
        return None
    push.costs[next(iter(push.costs))] += extra
    return push._replace(text=fence.joined([push.text, more])) if more else push


def _wording(ctx: AppContext, task: TaskRecord) -> TaskWording:
    # Without the write lock, which a hook must not wait for. At worst, an effect that ends just now seems in doubt.
    found = (effects.current(ctx.home, ctx.store, task, key) for key in stored_effects.keys_of(ctx.store, task.family))
    redactor = redactor_of(ctx.settings)
    return TaskWording(task, list(filter(None, found)), lambda value: in_one_text(redactor, value))
