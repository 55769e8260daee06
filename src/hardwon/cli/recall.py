"""`hardwon recall` searches the memories."""

from typing import Annotated, Any

import typer

from hardwon.cli.terminal import AsJson, print_json, say
from hardwon.model.wording import keyword_only_notice


def recall(
    query: Annotated[str, typer.Argument(help="A question, an error's text or a command.")],
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="The most hits.")] = 10,
    kind: Annotated[
        list[str] | None, typer.Option("--kind", metavar="KIND", help="Only this kind, such as fix. Repeatable.")
    ] = None,
    scope: Annotated[
        str, typer.Option("--scope", metavar="SCOPE", help="As for `remember`; or personal or team.")
    ] = "",
    language: Annotated[str, typer.Option(metavar="NAME", help="As in python.")] = "",
    source: Annotated[str, typer.Option(metavar="NAME", help="An authority or a type of source: adr, commit.")] = "",
    since: Annotated[str, typer.Option(metavar="TIME", help="A date, or a span such as 30d.")] = "",
    until: Annotated[str, typer.Option(metavar="TIME", help="Likewise.")] = "",
    explain: Annotated[bool, typer.Option("--explain", help="Show why each hit ranks where it does.")] = False,
    as_json: AsJson = False,
) -> None:
    """Search this repository's memories, by keyword and semantically."""
    from hardwon.cli.views.memories import memory_in_brief
    from hardwon.workflows.recall import search
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        filters = search.filters_from(kind or (), scope, language, source, since, until)
        hits, missing = search.recall(ctx, query, limit, filters)
        tasks = search.unfinished_tasks(ctx, query, filters)
    if missing:
        say((keyword_only_notice(missing), "dim"), errors=True)
    if as_json:
        found = [{**hit.memory.to_json(), **({"explain": hit.explanation()} if explain else {})} for hit in hits]
        print_json({"hits": found, **({"tasks": tasks.to_json()} if tasks else {})})
        return
    for position, hit in enumerate(hits):
        if position:
            say()
        memory_in_brief(hit.memory)
        if explain:
            _explain(hit.explanation())
    if tasks:
        say(f"\n{tasks.text}" if hits else tasks.text)
    elif not hits:
        say("Nothing remembered here bears on that.")


def _explain(why: dict[str, Any]) -> None:
    factors = "".join(f" × {name} {factor}" for name, factor in why["factors"].items() if factor != 1)
    say((f"  score {why['score']} = relevance {why['relevance']}{factors}", "dim"))
    grounds = {
        f"exact {why['exact']}": why["exact"],
        f"words: {', '.join(why['terms'][:12])} (BM25 {why['bm25'] or 0})": why["terms"],
        f"meaning: similarity {why['similarity']}": why["similarity"] is not None,
    }
    say((f"  from {'; '.join(text for text, holds in grounds.items() if holds)}", "dim"))
