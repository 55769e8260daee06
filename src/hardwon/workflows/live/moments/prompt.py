"""Pushes what bears on a prompt: fixes for the errors that it quotes, and memories of what it names."""

from collections.abc import Iterator

from hardwon.recall.push import Push, room_after
from hardwon.recall.selection import named_in
from hardwon.workflows.live.push import Reply, advise

_ERROR_CUES = ("rror", "FAIL", "not found", "panic", "xception")


def select(reply: Reply, budget: int) -> Iterator[Push | None]:
    """Yield the fixes, and then the memories. What was kept from this very prompt is not said back."""
    ctx, event, fixes = reply.ctx, reply.event, None
    if any(cue in event.text for cue in _ERROR_CUES):
        from hardwon.runs.reading import signatures_quoted_in

        yield (fixes := advise(ctx, event, budget, signatures_quoted_in(event.text), reply.known))
    named = named_in(ctx.store, ctx.repository, event.text, event.directory)
    earlier = (memory for memory in named if all(source.id != event.id for source in memory.sources))
    if reply.pushed_at("task"):  # one precedent is enough
        earlier = (memory for memory in earlier if memory.kind != "summary")
    yield reply.brief(earlier, room_after(fixes, budget))
