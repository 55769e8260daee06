"""`import`, `log` and `export`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, progress, say
from hardwon.model.clock import age
from hardwon.model.errors import BadInput
from hardwon.model.wording import plural

if TYPE_CHECKING:
    from hardwon.workflows.here import Here
    from hardwon.workflows.importing import Importer

_MOST_REFUSALS_SHOWN = 5


def import_(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files or folders; also .gz and .xz.")],
    repo: Annotated[str, typer.Option(metavar="DIR", help="Where they belong, if not the folder each ran in.")] = "",
    as_json: AsJson = False,
) -> None:
    """Learn from transcripts of Claude Code, Codex, Gemini CLI or mini-swe-agent, or read an export back in."""
    from hardwon.upkeep.chores import make_room
    from hardwon.workflows.importing import Importer, transcripts_in
    from hardwon.workflows.opening import open_here
    from hardwon.workflows.reimport import Reimport, is_export

    files = transcripts_in(paths)
    with open_here(repo or ".") as here:
        importer = Importer(here.home, here.store, into=here.checkout if repo else None)
        reimport, exports = Reimport(here, into_here=bool(repo)), list(filter(is_export, files))
        for path in exports:
            reimport.import_file(path)
        importer.sessions, importer.events, importer.skipped = reimport.sessions, reimport.events, reimport.skipped
        refusals = import_with_progress(importer, [path for path in files if path not in exports])
        make_room(here.store, here.settings)
    tell_refusals(refusals, files)
    if absent := sorted(importer.absent_folders):
        hint = "If they belong to a checkout here, import them with --repo DIR."
        say(f"Some ran in folders that are not on this machine, such as {absent[0]}. {hint}", errors=True)
    if as_json:
        counts = {"sessions": len(importer.sessions), "events": importer.events, "skipped": importer.skipped}
        print_json({**counts, "unread_files": len(refusals), **({"memories": reimport.memories} if exports else {})})
    elif reimport.memories:
        say(f"Imported {plural(reimport.memories, 'memory', 'memories')} and {plural(importer.events, 'event')}.")
    else:
        say(import_summary(importer), " `hardwon list` shows what was learned." if importer.events else "")


def tell_refusals(refusals: list[BadInput], files: list[str]) -> None:
    if len(refusals) == len(files):
        raise refusals[0]
    for refusal in refusals[:_MOST_REFUSALS_SHOWN]:
        say(("Left out: ", "yellow"), refusal.cause, errors=True)
    if len(refusals) > _MOST_REFUSALS_SHOWN:
        say((f"Left out {plural(len(refusals) - _MOST_REFUSALS_SHOWN, 'more file')}.", "yellow"), errors=True)


def import_with_progress(importer: Importer, files: list[str]) -> list[BadInput]:
    """Returns why each file that was left out could not be read."""
    from hardwon.store.sessions import unlearned, unreflected
    from hardwon.workflows.reflect import reflect
    from hardwon.workflows.relearning import catch_up

    refusals = []
    sizes = [os.path.getsize(path) if os.path.exists(path) else 0 for path in files]
    with importer.store.in_bulk():
        with progress("Reading transcripts", sum(sizes)) as advance:
            for path, size in zip(files, sizes, strict=True):
                try:
                    importer.import_file(path)
                except BadInput as refusal:
                    refusals.append(refusal)
                advance(size)
        with progress("Learning", len(unlearned(importer.store))) as advance:
            catch_up(importer.home, importer.store, lambda: advance(1))
        with progress("Summing up", len(unreflected(importer.store))) as advance:
            reflect(importer.home, importer.store, lambda: advance(1))
    return refusals


def import_summary(importer: Importer) -> str:
    skipped = f" Skipped {plural(importer.skipped, 'row')} that could not be read." if importer.skipped else ""
    if not importer.events:
        return f"Nothing new to import.{skipped}"
    return f"Imported {plural(importer.events, 'event')} from {plural(len(importer.sessions), 'session')}.{skipped}"


def log(
    session: Annotated[str, typer.Argument(help="Its id, or the host's. The latest if left out.")] = "",
    sessions: Annotated[bool, typer.Option("--sessions", help="List recent sessions.")] = False,
    search: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Find past commands that hold these words.")
    ] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Find past commands that failed.")] = False,
    risky: Annotated[bool, typer.Option("--risky", help="Find destructive and production commands.")] = False,
    commit: Annotated[str, typer.Option(metavar="REV", help="Show the turns whose changes a commit took.")] = "",
    drafts: Annotated[bool, typer.Option("--drafts", help="Show the turns whose changes are uncommitted.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many to list or find.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Show a session's timeline or a commit's reasons, or search past commands."""
    from hardwon.cli.handoffs import show_turns
    from hardwon.workflows.opening import open_here

    is_search = search is not None or failed or risky
    if bool(session) + sessions + is_search + bool(commit) + drafts > 1:
        raise BadInput(
            "A session, --sessions, --commit, --drafts and a search are different views.", "Ask for one at a time."
        )
    with open_here() as here:
        if sessions:
            _list_sessions(here, limit, as_json)
        elif commit or drafts:
            show_turns(here, commit, as_json)
        elif is_search:
            _search(here, search or "", limit, as_json, failed=failed, risky=risky)
        else:
            _timeline(here, session, as_json)


def _list_sessions(here: Here, limit: int, as_json: bool) -> None:
    from hardwon.workflows.browse import recent_sessions
    from hardwon.workflows.export import session_json

    found = recent_sessions(here, limit)
    if as_json:
        print_json(
            {"sessions": [{**session_json(s.session), "events": s.events, "failures": s.failures} for s in found]}
        )
        return
    for session, events, failures in found:
        counts = f"{plural(events, 'event')}, {plural(failures, 'failed run')}"
        say((session.id, "cyan"), f"  {session.host:<15}{age(session.active_at):<16}", (counts, "dim"))
    if not found:
        _say_nothing_recorded()


def _search(here: Here, query: str, limit: int, as_json: bool, *, failed: bool, risky: bool) -> None:
    from hardwon.cli.views import event_line
    from hardwon.workflows.browse import search_commands
    from hardwon.workflows.export import event_json

    found = search_commands(here, query, failed=failed, risky=risky, limit=limit)
    if as_json:
        print_json({"events": list(map(event_json, found))})
        return
    for event in found:
        event_line(event, with_date=True)
    if not found:
        say("No recorded command matches.")


def _timeline(here: Here, name: str, as_json: bool) -> None:
    from hardwon.cli.views import event_line
    from hardwon.workflows.browse import timeline_of
    from hardwon.workflows.export import event_json, session_json

    timeline = timeline_of(here, name)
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
                say((f"           {verb} {push['memory']} ({push['tokens']} tokens)", "cyan"))


def _say_nothing_recorded() -> None:
    say("Nothing has been recorded in this repository. `hardwon init` sets that up.")


def export() -> None:
    """Print everything in the store, for every repository, as JSON Lines."""
    from hardwon.workflows import export as workflow
    from hardwon.workflows.auditing import note_export
    from hardwon.workflows.opening import open_here

    with open_here() as here:
        note_export(here)
        for record in workflow.export(here.store):
            print_json(record)
