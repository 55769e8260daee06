"""Points to the files and the precedent for a task, as it is given, if the evidence agrees."""

from collections.abc import Iterator

from hardwon.model.workspace.mentions import paths_named_in
from hardwon.recall.push import Push
from hardwon.workflows.live.push import Reply
from hardwon.workflows.recall.where import pointers_push, ranked


def select(reply: Reply, budget: int) -> Iterator[Push | None]:
    """Yield the pointers, once in a context. A prompt that names one of the files has pointed already."""
    if reply.pushed_at("task") or not (ranking := ranked(reply.ctx, reply.event.text)).is_agreed:
        return
    named = tuple(f"/{path}" for path in paths_named_in(reply.event.text[:4000]))
    if not any(f"/{place.path}".endswith(named) for place in ranking.places[:3]):
        yield pointers_push(reply.ctx, ranking, budget)
