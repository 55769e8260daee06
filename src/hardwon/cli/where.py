"""`hardwon where` names the files to look at for a task."""

from typing import Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, say


def where(
    task: Annotated[str, typer.Argument(help="What is to be done, in your own words.")],
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="The most files.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Name the files to look at for a task, and the past work that is most like it."""
    from hardwon.cli.views.memories import memory_in_brief
    from hardwon.workflows.recall import where as workflow
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        files, precedents = workflow.where(ctx, task, limit)
    if as_json:
        print_json({"files": [file._asdict() for file in files], "precedents": [each.to_json() for each in precedents]})
        return
    if not files:
        say("Nothing remembered here points to a file for that. `hardwon index` reads this repository's commits.")
    for file in files:
        say((file.path, "bold"), one_line=True)
        say("  ", (file.reason, "dim"), one_line=True)
    if precedents:
        say()
        say(("Past work like it", "bold underline"))
    for memory in precedents:
        memory_in_brief(memory)
