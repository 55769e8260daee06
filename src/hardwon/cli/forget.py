"""`hardwon forget` erases something for good."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from hardwon.cli.terminal import AsJson, Yes, confirm_as_person, print_json, say

if TYPE_CHECKING:
    from hardwon.workflows.erasure.forget import Receipt

_MOST_SHOWN = 20  # of each kind


def forget(
    name: Annotated[
        str, typer.Argument(metavar="[ID]", help="A memory, an event, a session, a snapshot or a task.")
    ] = "",
    session: Annotated[str, typer.Option(metavar="ID", help="A session, by its id or the host's.")] = "",
    repository: Annotated[bool, typer.Option("--repository", help="All of this repository.")] = False,
    person: Annotated[str, typer.Option(metavar="NAME", help="A user's sessions and memories.")] = "",
    matching: Annotated[str, typer.Option(metavar="TEXT", help="All that holds this text, in every repository.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Erase something for good, with all that was derived from it."""
    from hardwon.workflows.erasure import forget as workflow
    from hardwon.workflows.startup.open_context import open_context

    target = workflow.ErasureTarget(name, session, repository, person, matching)
    with open_context() as ctx:
        seen = ""
        if ctx.actor.is_person and not (dry_run or yes):
            _show_receipt(shown := workflow.preview(ctx, target), most=_MOST_SHOWN, errors=True)
            confirm_as_person(ctx.actor, "Erase this? It cannot be undone.", yes=False, default=False)
            seen = shown.stamp
        receipt = workflow.preview(ctx, target) if dry_run else workflow.forget(ctx, target, seen=seen)
    if as_json:
        print_json(receipt.to_json())
    else:
        _show_receipt(receipt, most=None if dry_run else _MOST_SHOWN)


def _show_receipt(receipt: Receipt, *, most: int | None, errors: bool = False) -> None:
    verb = ("Erased", "bold green") if receipt.id else ("This erases", "bold")
    say(verb, f" {', '.join(receipt.amounts)}.", f" Receipt {receipt.id}." if receipt.id else "", errors=errors)
    if shown := receipt.memories[:most]:
        say("  ", (" ".join(shown), "cyan"), errors=errors)
    left_out = len(receipt.memories) - len(shown)
    for kind, group in groupby(receipt.items, key=lambda item: item.kind):
        items = list(group)
        left_out += len(items) - len(items[:most])
        for item in items[:most]:
            say(f"  {kind} ", (item.id, "cyan"), " " if item.id and item.label else "", item.label, errors=errors)
    if left_out:
        say(f"  and {left_out:,} more", "" if receipt.id else ", which --dry-run lists", errors=errors)
    for warning in receipt.warnings:
        say(("  Warning: ", "yellow"), warning, errors=errors)
    for copy in receipt.outstanding:
        say(("  Outstanding: ", "yellow"), copy, errors=errors)
    if receipt.id:
        say(("  The hosts' own transcripts, and exports, are not Hardwon's to erase.", "dim"))
