"""`hardwon pin` puts a memory in every brief."""

from hardwon.cli.terminal import AsJson, MemoryId, Yes, confirm_as_person


def pin(name: MemoryId, yes: Yes = False, as_json: AsJson = False) -> None:
    """Approve a memory, put it in every session's brief, and keep it from expiring."""
    from hardwon.cli.views import memories
    from hardwon.workflows.memories import review
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        card = review.to_rule_on(ctx, name, "pin")
        if not (yes or as_json):
            memories.memory_in_full(card.memory)
            memories.rivals_on(card)
        confirm_as_person(ctx.actor, "Pin it?", yes=yes, default=True)
        memories.report(review.pin(ctx, card.memory.id, review.Seen(card.seen)), "Pinned", as_json)
        if not as_json:
            memories.retired(card.would_retire)
