"""`list` and `show`."""

from typing import Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, say

_LINES_OF_EVIDENCE = 12


def list_(
    every_status: Annotated[bool, typer.Option("--all", help="Also those that are never pushed.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what has been learned in this repository."""
    from hardwon.cli import views
    from hardwon.workflows.browse import list_memories
    from hardwon.workflows.opening import open_here

    with open_here() as here:
        found = list_memories(here, every_status=every_status)
    if as_json:
        print_json({"memories": [memory.to_json() for memory in found]})
        return
    for position, memory in enumerate(found):
        if position:
            say()
        views.memory_in_brief(memory)
    if not found:
        say("Nothing has been learned here yet. A memory appears once a failure has been met and got past.")


def show(
    name: Annotated[str, typer.Argument(metavar="ID", help="Its id, or the start of it.")], as_json: AsJson = False
) -> None:
    """Show one memory, with its evidence."""
    from hardwon.cli import views
    from hardwon.workflows.browse import evidence_for, show_memory
    from hardwon.workflows.opening import open_here

    with open_here() as here:
        memory = show_memory(here, name)
        evidence = [] if as_json else evidence_for(here, memory)
    if as_json:
        print_json(memory.to_json())
        return
    views.memory_in_full(memory)
    if evidence:
        say()
        say(("Evidence", "bold"), (f"  (all of it: hardwon log {evidence[0].session})", "dim"))
    for event in evidence:
        views.event_line(event)
        if event.reading and event.reading.verdict == "failed":
            for line in event.output.splitlines()[-_LINES_OF_EVIDENCE:]:
                say((f"           | {line}", "dim"), one_line=True)
