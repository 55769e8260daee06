"""`hardwon why` shows what lies behind a piece of code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, say
from hardwon.model.clock import age
from hardwon.model.wording import shorten

if TYPE_CHECKING:
    from hardwon.model.memories.memory import Memory

_BY_ORIGIN = {
    "commit": "Commits",
    "owners": "Owners",
    "module": "What it is for",
    **dict.fromkeys(("issue", "pull_request", "review_comment"), "Discussions"),
}


def why(
    target: Annotated[str, typer.Argument(metavar="PATH[:LINE or :SYMBOL]", help="As in src/cart.py:total.")],
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="The most hits.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show the decisions, constraints, fixes, commits and owners behind a piece of code."""
    from hardwon.workflows.recall import why as workflow
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        hits, companions = workflow.why(ctx, target, limit), workflow.companions(ctx, target)
    if as_json:
        usual = [{"path": each.path, "together": each.together, "commits": each.commits} for each in companions]
        print_json({"hits": [hit.to_json() for hit in hits], "changes_with": usual})
        return
    if not (hits or companions):
        say(f"Nothing remembered bears on {target}. `hardwon index` reads this repository's documents and commits.")
    for position, heading in enumerate(dict.fromkeys(map(_heading, hits))):
        if position:
            say()
        say((heading, "bold underline"))
        for hit in hits:
            if _heading(hit) == heading:
                _show(hit)
    if companions:
        say("\n" * bool(hits), ("Usually changes with", "bold underline"))
    for each in companions:
        say(each.path, (f"  {each.together} of its last {each.commits} commits", "dim"), one_line=True)


def _show(memory: Memory) -> None:
    from hardwon.cli.views.memories import memory_in_brief

    if not memory.is_indexed:
        memory_in_brief(memory)
        return
    source = memory.sources[0]
    place = source.id[:10] if source.type == "commit" else source.id
    when = "" if source.type == "file" else f", {age(memory.seen_at)}"
    say((memory.id, "cyan"), "  ", (place, "blue"), (f"  {memory.authority}{when}", "dim"), one_line=True)
    # The text of a commit, an issue or a pull request begins with its title.
    title, _, text = memory.text.partition("\n")
    if memory.details["indexed"] not in ("commit", "issue", "pull_request", "owners"):
        title, text = memory.title, memory.text
    say("  ", (shorten(title, 200), "bold"))
    if text.strip():
        say("  ", shorten(text, 400))
    if memory.is_doubtful_here:
        say("  ", (f"{memory.applicability.capitalize()}: {memory.applicability_reason}", "yellow"))


def _heading(memory: Memory) -> str:
    return _BY_ORIGIN.get(memory.details.get("indexed", "")) or memory.rules.heading
