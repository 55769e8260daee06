"""`hardwon upkeep` runs the background jobs."""

from typing import Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, progress, say
from hardwon.home.folders import find_home
from hardwon.model.errors import ModelMissing
from hardwon.model.wording import plural


def upkeep(
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Learn from the whole journal again.")] = False,
    background: Annotated[bool, typer.Option("--background", hidden=True)] = False,
    as_json: AsJson = False,
) -> None:
    """Run the background jobs that hooks leave. Hooks start this by themselves."""
    from hardwon.upkeep import jobs
    from hardwon.workflows.knowledge.indexing import describe_unindexed
    from hardwon.workflows.startup.open_context import checkout_at

    home = find_home()
    if background:
        jobs.upkeep_in_background(home)
        return
    checkout = checkout_at(".")
    report = jobs.upkeep(home, checkout, rebuild=rebuild)
    embedded = embed_with_progress()
    if as_json:
        print_json({**report._asdict(), "embedded": embedded})
    elif any(report):
        taken = f"Took in {plural(report.spooled, 'spooled event')} and {report.from_transcripts:,} from transcripts"
        say(f"{taken}; learned from {plural(report.sessions_learned, 'session')}.")
        say(f"{plural(report.expired, 'memory', 'memories')} ran out; retention let {report.dropped:,} items go.")
        say(f"Indexed {plural(report.indexed, 'change')} from documents and commits.")
    elif not embedded:
        say("Nothing to do.")
    if embedded and not as_json:
        say(f"Embedded {plural(embedded, 'memory', 'memories')}.")
    if left := describe_unindexed(home, checkout):
        say(left, errors=as_json)


def embed_with_progress() -> int:
    """Embed the memories that need it, and return how many. If the model is missing, warn and return 0."""
    from hardwon.upkeep.embedding import embed

    try:
        return embed(find_home(), progress)
    except ModelMissing as error:
        say((f"Only keyword search is available. {error}", "yellow"), errors=True)
        return 0
