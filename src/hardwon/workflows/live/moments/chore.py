"""Offers the procedure for a chore that is asked for again."""

from collections.abc import Iterator

from hardwon.model.learning.chores import longest_cue, request_terms
from hardwon.model.memories.memory import Memory
from hardwon.recall.applicability import is_credible, is_in_scope, with_applicability
from hardwon.recall.citing import body, citation
from hardwon.recall.push import Push, as_push
from hardwon.store.memories import procedures
from hardwon.workflows.live.push import Reply

_WHOLE = 100_000  # characters; no procedure is cut at that


def select(reply: Reply, budget: int) -> Iterator[Push | None]:
    """Yield the one procedure whose cue fits the prompt best, unless this context has had it."""
    ctx, event = reply.ctx, reply.event
    if event.agent or not (active := procedures.learned(ctx.store, ctx.repository, ["active"])):
        return
    terms = request_terms(event.text)
    fits = [(fit, memory) for memory in active if (fit := longest_cue(memory.details["cues"], terms))]
    if not fits:
        return
    _, best = max(fits, key=lambda pair: pair[0])
    if best.id not in reply.known and is_in_scope(best, ctx.checkout) and is_credible(ctx.store, best):
        best = best.without_details("pitfalls") if procedures.quotes_a_retired_fix(ctx.store, best) else best
        yield _within(with_applicability(ctx.store, best, reply.fresh_history()), budget)


def _within(memory: Memory, budget: int) -> Push | None:
    """Word a procedure to fit. Its steps go in whole or not at all, since some of them would pass for all."""
    texts = (
        body(memory, _WHOLE),
        body(memory.without_details("pitfalls"), _WHOLE),
        f"{body(memory.without_details('pitfalls', 'steps'), 200)}\n| Its steps: hardwon show {memory.id}",
    )
    pushes = (as_push([(memory, f"{citation(memory)}\n{text}")]) for text in texts)
    return next((push for push in pushes if push and push.tokens <= budget), None)
