"""`hardwon import` reads transcripts and exports."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, progress, say
from hardwon.model.errors import BadInput
from hardwon.model.wording import plural

if TYPE_CHECKING:
    from hardwon.workflows.transfer.import_files import ImportReport

UNTRUSTED_NOTE = "Sessions in Entire's refs are untrusted, so what they teach waits for `hardwon review`."


def import_(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...",
            help="Files or folders; also .gz, .xz and .zst. With none, the sessions that Entire keeps in git.",
            show_default=False,
        ),
    ] = None,
    repo: Annotated[str, typer.Option(metavar="DIR", help="Where they belong, if not the folder each ran in.")] = "",
    as_json: AsJson = False,
) -> None:
    """Learn from agents' transcripts, whose format it tells by itself, or read an export back in."""
    from hardwon.upkeep.jobs import make_room
    from hardwon.workflows.startup.open_context import open_context
    from hardwon.workflows.transfer.import_files import import_files, sources_in

    files, kept = sources_in(paths or [], repo or ".")
    with open_context(repo or ".") as ctx:
        imported = import_files(ctx, files, progress, into_here=bool(repo), kept=kept)
        make_room(ctx.store, ctx.settings)
    tell_refusals(imported.refusals, [*files, *(transcript.path for transcript in kept)])
    if absent := imported.absent_folders:
        hint = "If they belong to a checkout here, import them with --repo DIR."
        say(f"Some ran in folders that are not on this machine, such as {absent[0]}. {hint}", errors=True)
    if as_json:
        print_json(imported.to_json())
    elif imported.memories:
        say(f"Imported {plural(imported.memories, 'memory', 'memories')} and {plural(imported.events, 'event')}.")
    elif kept and imported.events:
        say(import_summary(imported), " ", UNTRUSTED_NOTE)
    else:
        say(import_summary(imported), " `hardwon list` shows what was learned." if imported.events else "")


def tell_refusals(refusals: list[BadInput], files: list[str]) -> None:
    """Say which files were left out, and why. If all of them were, raise the first refusal instead."""
    if len(refusals) == len(files):
        name_refusals(refusals[1:])
        raise refusals[0]
    name_refusals(refusals)


def name_refusals(refusals: list[BadInput]) -> None:
    for refusal in refusals:
        say(("Left out: ", "yellow"), refusal.cause, errors=True)


def import_summary(imported: ImportReport) -> str:
    """Describe an import of transcripts in a sentence or two."""
    skipped = f" Skipped {plural(imported.skipped, 'row')} that could not be read." if imported.skipped else ""
    skipped += f" Left out {plural(len(imported.refusals), 'file')}." if imported.refusals else ""
    if not imported.events:
        return f"Nothing new to import.{skipped}"
    return f"Imported {plural(imported.events, 'event')} from {plural(len(imported.sessions), 'session')}.{skipped}"
