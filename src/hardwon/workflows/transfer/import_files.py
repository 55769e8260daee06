"""Imports transcripts and exports for `hardwon import`, and learns from them."""

import os
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import NamedTuple

from hardwon.home.folders import Home
from hardwon.hosts.transcript_files import find_transcripts
from hardwon.model.errors import BadInput
from hardwon.model.progress import Progress
from hardwon.store.connection import Store
from hardwon.store.journal.sessions import unlearned, unreflected
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.learning.session_pass import reflect
from hardwon.workflows.transfer.entire import EntireTranscript, entire_transcripts
from hardwon.workflows.transfer.import_export import ExportImporter, is_export
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter, size_of, transcripts_in
from hardwon.workspace.locate import locate


class ImportReport(NamedTuple):
    """What an import added, and what it left out."""

    sessions: set[str]  # that gained events
    events: int
    skipped: int  # rows that could not be read
    refusals: list[BadInput]  # why each file that was left out could not be read
    absent_folders: list[str]  # that transcripts ran in, and that are not on this machine
    memories: int | None = None  # from exports, if there were any

    def to_json(self) -> dict[str, int]:
        counts = {"sessions": len(self.sessions), "events": self.events, "skipped": self.skipped}
        from_exports = {} if self.memories is None else {"memories": self.memories}
        return {**counts, "unread_files": len(self.refusals), **from_exports}


def sources_in(paths: Sequence[str], here: str) -> tuple[list[str], list[EntireTranscript]]:
    """Return the files to import, and the transcripts in git refs. With no paths, the refs are those of `here`."""
    kept = entire_transcripts(paths or [locate(here).root])
    if not (paths or kept):
        raise BadInput(
            "No transcript is named, and the Entire CLI keeps none in this repository's refs.",
            "Give a transcript or a folder of them, or fetch the branch entire/checkpoints/v1.",
        )
    roots = {transcript.root for transcript in kept}
    others = [path for path in paths if os.path.realpath(path) not in roots or find_transcripts(path)]
    return transcripts_in(others) if others else [], kept


def import_files(
    ctx: AppContext, files: Sequence[str], progress: Progress, *, into_here: bool, kept: Sequence[EntireTranscript] = ()
) -> ImportReport:
    """Import the exports and then the transcripts, and learn from both.

    With `into_here`, all belongs to this repository, wherever it ran.
    """
    reimport, exports = ExportImporter(ctx, into_here=into_here), list(filter(is_export, files))
    for path in exports:
        reimport.import_file(path)
    importer = TranscriptImporter(ctx.home, ctx.store, into=ctx.checkout if into_here else None)
    importer.sessions, importer.events, importer.skipped = reimport.sessions, reimport.events, reimport.skipped
    imported = read_and_learn(importer, [path for path in files if path not in exports], progress, kept)
    return imported._replace(memories=reimport.memories) if exports else imported


def read_and_learn(
    importer: TranscriptImporter, transcripts: Sequence[str], progress: Progress, kept: Sequence[EntireTranscript] = ()
) -> ImportReport:
    """Import transcripts and learn from them. A file that cannot be read is reported, and stops no other.

    Those that are `kept` in git come last, so that a session which is also on this machine is read from its own file.
    """
    with importer.store.in_bulk():
        refusals = [refusal for refusal in read_all(importer, transcripts, progress, kept) if refusal]
        learn(importer.home, importer.store, progress)
    return report_of(importer, refusals)


def read_all(
    importer: TranscriptImporter, transcripts: Sequence[str], progress: Progress, kept: Sequence[EntireTranscript]
) -> Generator[BadInput | None, None, None]:
    """Import the transcripts and then those that are `kept`, and yield for each why it was refused, if it was."""
    sizes = [*map(size_of, transcripts), *(transcript.size() for transcript in kept)]
    with progress("Reading transcripts", sum(sizes)) as advance, closing(importer.import_files(transcripts)) as files:
        for refusal, size in zip(chain(files, map(partial(_import_kept, importer), kept)), sizes, strict=True):
            advance(size)
            yield refusal


def _import_kept(importer: TranscriptImporter, transcript: EntireTranscript) -> BadInput | None:
    try:
        importer.import_kept(transcript)
    except BadInput as refusal:
        return refusal
    return None


def learn(home: Home, store: Store, progress: Progress) -> None:
    """Learn from every session that has gained events."""
    with progress("Learning", len(unlearned(store))) as advance:
        catch_up(home, store, lambda: advance(1))
    with progress("Summing up", len(unreflected(store))) as advance:
        reflect(home, store, lambda: advance(1))


def report_of(importer: TranscriptImporter, refusals: list[BadInput]) -> ImportReport:
    return ImportReport(importer.sessions, importer.events, importer.skipped, refusals, sorted(importer.absent_folders))
