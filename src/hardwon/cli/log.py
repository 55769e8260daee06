"""`hardwon log` shows sessions, their events, and the work behind a commit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, say
from hardwon.model.clock import age
from hardwon.model.errors import BadInput
from hardwon.model.wording import plural, shorten

if TYPE_CHECKING:
    from hardwon.workflows.core.context import AppContext

_WORK = {"handoff": "a handoff from {}", "working_memory": "its working memory", "task": "the unfinished task {}"}


def log(
    session: Annotated[str, typer.Argument(help="Its id, or the host's. The latest if left out.")] = "",
    sessions: Annotated[
        bool, typer.Option("--sessions", help="List recent sessions, or those that --search finds.")
    ] = False,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Find the commands, errors and prompts that hold these words.")
    ] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Find past commands that failed.")] = False,
    risky: Annotated[bool, typer.Option("--risky", help="Find destructive and production commands.")] = False,
    commit: Annotated[str, typer.Option(metavar="REV", help="Show the turns whose changes a commit took.")] = "",
    drafts: Annotated[bool, typer.Option("--drafts", help="Show the turns whose changes are uncommitted.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many to list or find.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Show a session's timeline or a commit's reasons, or search past sessions."""
    from hardwon.workflows.startup.open_context import open_context

    is_search = (search is not None and not sessions) or failed or risky
    if sum(map(bool, (session, sessions, is_search, commit, drafts))) > 1:
        raise BadInput(
            "A session, --sessions, --commit, --drafts and a search are different views.", "Ask for one at a time."
        )
    with open_context() as ctx:
        if sessions:
            _list_sessions(ctx, search or "", limit, as_json)
        elif commit or drafts:
            _turns(ctx, commit, as_json)
        elif is_search:
            _search(ctx, search or "", limit, as_json, failed=failed, risky=risky)
        else:
            _timeline(ctx, session, as_json)


def _list_sessions(ctx: AppContext, query: str, limit: int, as_json: bool) -> None:
    from hardwon.workflows.recall.session_search import sessions_holding
    from hardwon.workflows.recall.timelines import recent_outlines
    from hardwon.workflows.transfer.export import session_json

    if query.strip():
        found = [match.outline for match in sessions_holding(ctx, query, 1, everyone_s=True, size=limit).items]
    else:
        found = recent_outlines(ctx, limit)
    if as_json:
        rows = [
            {**session_json(session), "opening": opening, "events": events, "failures": failures}
            for session, opening, events, failures in found
        ]
        print_json({"sessions": rows})
        return
    for session, opening, events, failures in found:
        counts = f"{plural(events, 'event')}, {plural(failures, 'failed run')}"
        say((session.id, "cyan"), f"  {session.host:<15}{age(session.active_at):<16}", (counts, "dim"))
        if opening:
            say("  ", shorten(opening, 200), one_line=True)
    if query.strip() and not found:
        say("No recorded session matches.")
    elif not found:
        _say_nothing_recorded()


def _search(ctx: AppContext, query: str, limit: int, as_json: bool, *, failed: bool, risky: bool) -> None:
    from hardwon.cli.views.memories import event_line
    from hardwon.workflows.recall.session_search import events_holding
    from hardwon.workflows.transfer.export import event_json

    found = events_holding(ctx, query, failed=failed, risky=risky, limit=limit)
    if as_json:
        print_json({"events": list(map(event_json, found))})
        return
    for event in found:
        event_line(event, with_date=True)
    if not found:
        say("No recorded command matches, and no error or prompt.")


def _timeline(ctx: AppContext, name: str, as_json: bool) -> None:
    from hardwon.cli.views.memories import event_line
    from hardwon.workflows.memories.browse import timeline_of
    from hardwon.workflows.recall.timelines import pushed_work
    from hardwon.workflows.transfer.export import event_json, session_json

    timeline = timeline_of(ctx, name)
    if as_json:
        events, pushes = (timeline.events, timeline.pushes) if timeline else ([], [])
        session = timeline and session_json(timeline.session)
        print_json({"session": session, "events": list(map(event_json, events)), "pushes": pushes})
    elif timeline is None:
        _say_nothing_recorded()
    else:
        say((timeline.session.id, "cyan"), f"  {timeline.session.host}, {age(timeline.session.active_at)}")
        for event in timeline.events:
            event_line(event)
            for push in (push for push in timeline.pushes if push["event"] == event.id):
                verb = "pushed" if push["delivered"] else "would have pushed"
                what = _WORK[work.type].format(work.id) if (work := pushed_work(ctx, push)) else push["memory"]
                say((f"           {verb} {what} ({push['tokens']} tokens)", "cyan"))


def _turns(ctx: AppContext, commit: str, as_json: bool) -> None:
    """Show the turns whose changes a commit took or, with no commit, those whose changes are uncommitted."""
    from hardwon.workflows.handoffs import commit_summaries

    commit, turns = commit_summaries.checkpoint(ctx, commit) if commit else ("", commit_summaries.drafts(ctx))
    if as_json:
        print_json({"commit": commit or None, "turns": [turn.to_json() for turn in turns]})
        return
    for position, turn in enumerate(turns):
        about = f"  {age(turn.summary.created_at)}, {', '.join(turn.files)}"
        if position:
            say()
        say((turn.summary.id, "cyan"), (about, "dim"))
        for line in turn.summary.text.splitlines():
            say("  ", line)
        for decision in turn.decisions:
            say("  Decision: ", decision.text, (f" {decision.id}", "cyan"))
            for alternative in decision.details.get("alternatives", ()):
                say("    Rejected: ", alternative)
    if not turns:
        say(f"No recorded turn made the changes in {commit[:10]}." if commit else "No recorded turn is uncommitted.")


def _say_nothing_recorded() -> None:
    say("Nothing has been recorded in this repository. `hardwon init` sets that up.")
