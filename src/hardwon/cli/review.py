"""`hardwon review` shows what waits for a person, and takes their decisions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from hardwon.cli.terminal import AsJson, MemoryId, Yes, confirm_as_person, print_json, say
from hardwon.model.errors import BadInput, NotFound

if TYPE_CHECKING:
    from collections.abc import Callable

    from hardwon.model.memories.memory import Memory
    from hardwon.model.memories.review_queue import ReviewQueue
    from hardwon.workflows.core.context import AppContext

app = typer.Typer(rich_markup_mode=None)
Stamps = Annotated[
    list[str] | None,
    typer.Option(
        "--seen", metavar="STAMP", help="The `stamp` of each memory that you read. Refused if one has changed."
    ),
]


@app.callback(invoke_without_command=True)
def review(
    context: typer.Context,
    everything: Annotated[bool, typer.Option("--all", help="Also those that the weekly limit holds back.")] = False,
    as_json: AsJson = False,
) -> None:
    """Go through the proposals and conflicts that wait for you."""
    if context.invoked_subcommand:
        return
    from hardwon.workflows.memories import review as workflow
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        queue = workflow.waiting(ctx, everything=everything)
        if as_json:
            print_json({**workflow.as_json(ctx, queue), "held_back": queue.held_back})
            return
        if ctx.actor.is_person:
            _work_through(ctx, queue)
        else:
            _list(queue)
    if queue.held_back:
        say((f"{queue.held_back} more can wait; `hardwon review --all` shows them now.", "dim"))
    elif not queue.size:
        say("Nothing waits for you.")


@app.command()
def approve(name: MemoryId, seen: Stamps = None, yes: Yes = False, as_json: AsJson = False) -> None:
    """Let a memory be recalled."""
    from hardwon.cli.views import memories
    from hardwon.workflows.memories import review as workflow
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        card = workflow.to_rule_on(ctx, name, "approve")
        if not (yes or as_json):
            memories.card_with_evidence(ctx, card)
        retiring = "".join(f", and retire {other.id}" for other in card.would_retire)
        confirm_as_person(ctx.actor, f"Approve {card.memory.id}{retiring}?", yes=yes, default=False)
        memories.report(workflow.approve(ctx, card.memory.id, workflow.Seen(seen or card.seen)), "Approved", as_json)
        if not as_json:
            memories.retired(card.would_retire)


@app.command()
def reject(name: MemoryId, seen: Stamps = None, as_json: AsJson = False) -> None:
    """Keep a memory from being recalled or proposed again. Approving it undoes this."""
    from hardwon.cli.views.memories import report
    from hardwon.workflows.memories import review as workflow
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        report(workflow.reject(ctx, name, workflow.Seen(seen or ())), "Rejected", as_json)


@app.command()
def resolve(
    name: MemoryId,
    keep_all: Annotated[bool, typer.Option("--keep-all", help="They do not contradict each other.")] = False,
    seen: Stamps = None,
    as_json: AsJson = False,
) -> None:
    """Settle a conflict: keep this memory, and retire those that contradict it."""
    from hardwon.cli.views import memories
    from hardwon.workflows.memories import browse
    from hardwon.workflows.memories import review as workflow
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        rivals = browse.with_applicability_here(ctx, browse.find_memory(ctx, name)).conflicts
        memories.report(workflow.resolve(ctx, name, workflow.Seen(seen or ()), keep_all=keep_all), "Kept", as_json)
        if not as_json:
            memories.retired([other for other in browse.as_stored(ctx, rivals) if other.status == "superseded"])


def _list(queue: ReviewQueue) -> None:
    from hardwon.cli.views.memories import memory_in_brief

    for memory in (*queue.proposals, *(side for pair in queue.conflicts for side in pair)):
        memory_in_brief(memory)
        say()
    if queue.size:
        say("A person decides on these, by running `hardwon review` at a terminal.")


def _work_through(ctx: AppContext, queue: ReviewQueue) -> None:
    from hardwon.model.memories.review_queue import group_of

    for position, memory in enumerate(queue.proposals, start=1):
        times = max(memory.confirmations, memory.usage.restated + 1)
        met = f", met {times} times" if times > 1 else ""
        _heading(position, queue.size, group_of(memory) + met)
        if not _going_on(_decide_proposal, ctx, memory):
            return
    for position, pair in enumerate(queue.conflicts, start=len(queue.proposals) + 1):
        _heading(position, queue.size, "conflict")
        if not _going_on(_decide_conflict, ctx, *pair):
            return


def _going_on(decide: Callable[..., bool], ctx: AppContext, *case: Memory) -> bool:
    """Put one case to the person, and return whether they want the next. A refusal does not end the review."""
    try:
        return decide(ctx, *case)
    except (BadInput, NotFound) as error:
        say((str(error), "yellow"))
        return True


def _decide_proposal(ctx: AppContext, memory: Memory) -> bool:
    from hardwon.cli.views.memories import card_with_evidence
    from hardwon.workflows.memories import review as workflow

    workflow.require_unchanged(ctx, memory)
    workflow.note_offered(ctx, memory.id)
    card = workflow.card_for(ctx, memory)
    card_with_evidence(ctx, card)
    choice = _choose({"a": "approve", "r": "reject", "s": "skip", "q": "quit"})
    if decide := {"a": workflow.approve, "r": workflow.reject}.get(choice):
        decide(ctx, memory.id, workflow.Seen(card.seen))
    return choice != "q"


def _decide_conflict(ctx: AppContext, *queued: Memory) -> bool:
    from hardwon.cli.views.memories import memory_in_full
    from hardwon.workflows.memories import review as workflow
    from hardwon.workflows.memories.browse import show_memory

    first, second = (show_memory(ctx, memory.id) for memory in queued)  # an earlier answer may have ruled on either
    if second.id not in first.conflicts:
        say("Settled by an earlier answer.")
        return True
    for number, memory in enumerate((first, second), start=1):
        say()
        say((f"[{number}]", "bold"))
        memory_in_full(memory)
    choice = _choose({"1": "keep the first", "2": "keep the second", "b": "both are true", "s": "skip", "q": "quit"})
    if kept := {"1": first, "2": second, "b": first}.get(choice):
        workflow.resolve(ctx, kept.id, workflow.Seen([first.stamp, second.stamp]), keep_all=choice == "b")
    return choice != "q"


def _heading(position: int, total: int, about: str) -> None:
    say()
    say((f"── {position} of {total}: {about} ──", "bold magenta"))


def _choose(choices: dict[str, str]) -> str:
    """Show the choices, and return the key that is pressed. It needs no Enter."""
    say()
    say(*(part for key, meaning in choices.items() for part in ((key, "bold cyan"), f" {meaning}   ")))
    while (key := typer.getchar().lower()[:1] or "q") not in choices:
        pass
    say((choices[key], "dim"))
    return key
