"""`hardwon index` reads a repository's documents and commits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, say
from hardwon.model.wording import plural

if TYPE_CHECKING:
    from hardwon.workflows.knowledge.indexing import IndexReport


def index(
    github: Annotated[bool, typer.Option("--github", help="Also issues, pull requests and review comments.")] = False,
    repo: Annotated[str, typer.Option(metavar="OWNER/NAME", help="On GitHub, if no remote names it.")] = "",
    api_url: Annotated[str, typer.Option(metavar="URL", envvar="GITHUB_API_URL", help="Of GitHub's API.")] = "",
    as_json: AsJson = False,
) -> None:
    """Read this repository's instruction files, ADRs, owners, docs, commits and hosts' notes now, as upkeep does."""
    from hardwon.workflows.knowledge import indexing
    from hardwon.workflows.knowledge.github import index_github
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        done, unread = indexing.index(ctx), indexing.unread(ctx)
        if not as_json:
            say(index_summary(done))
        for path, reason in unread.items():
            say((f"{path} was not indexed: {reason}.", "yellow"), errors=True, one_line=True)
        fetched = index_github(ctx, repo, api_url) if github or repo else None
    if as_json:
        named = {"unread": [{"path": path, "reason": reason} for path, reason in unread.items()]} if unread else {}
        print_json({**done._asdict(), **named, **({"github": fetched._asdict()} if fetched else {})})
    elif fetched:
        say(f"Indexed {plural(fetched.changed, 'change')} from GitHub.")
        if fetched.outsiders:
            say(f"  Outsiders wrote {fetched.outsiders:,}, which are not recalled; `hardwon review --all` shows them.")
        if not fetched.complete:
            say("  There is more. Run this again to go on.")


def index_summary(done: IndexReport) -> str:
    """Describe in one sentence what was indexed."""
    if not any(done):
        return "Nothing is new in the default branch's documents and commits."
    notes = f" Read {plural(done.notes, 'change')} in your agents' own notes." if done.notes else ""
    return f"Indexed {plural(done.documents, 'change')} from documents and {done.commits:,} from commits.{notes}"
