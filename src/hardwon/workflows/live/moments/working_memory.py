"""Pushes a session's own working memory after a compaction or a resume."""

from collections.abc import Iterator

from hardwon.recall.push import Push
from hardwon.workflows.handoffs.working_memory import working_memory
from hardwon.workflows.live.push import Reply


def select(reply: Reply, budget: int) -> Iterator[Push | None]:
    """Yield the working memory, unless it has been given since the context was compacted or resumed."""
    if reply.can_push and reply.event.session not in reply.told_since(reply.triggers["working_memory"]):
        yield working_memory(reply.ctx, reply.event, reply.fresh_history(), budget)
