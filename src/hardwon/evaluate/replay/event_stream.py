"""Reads transcripts as `import` does, and gives their events as one stream, in the order in which they happened."""

import heapq
from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import NamedTuple

from hardwon.home.folders import Home
from hardwon.hosts import HOOKED
from hardwon.model.errors import BadInput, NotFound
from hardwon.model.journal.events import Event, Origin
from hardwon.model.progress import Progress, unseen
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.opening import store_in_memory
from hardwon.workflows.install.host_setup import past_transcripts
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter


class StreamEntry(NamedTuple):
    """An event, with its repository and where it came from."""

    repository: str
    origin: Origin
    event: Event


class EventStream(NamedTuple):
    """The events of some transcripts in time order, and the errors for the files that were left out."""

    entries: list[StreamEntry]
    refusals: list[BadInput]  # why each file that was left out could not be read


class _Collector(TranscriptImporter):
    collected: list[StreamEntry]

    def keep(self, batch: list[tuple[str, Origin, Event]]) -> None:
        # Outputs are most of a transcript's size, and each has been read by now.
        self.collected += [
            StreamEntry(repository, origin, event._replace(output="")) for repository, origin, event in batch
        ]


def read_transcripts(
    home: Home,
    files: Sequence[str],
    *,
    into: Checkout | None = None,
    only: Checkout | None = None,
    progress: Progress = unseen,
) -> EventStream:
    """Merge the files' events into one stream. Of `home`, only the configuration is read, for its redaction rules."""
    streams, refusals = [], []
    with (
        TemporaryDirectory(prefix="hardwon-replay-") as scratch,
        store_in_memory() as store,
        progress("Reading transcripts", len(files)) as advance,
    ):
        collector = _Collector(home._replace(data=scratch), store, into=into, only=only)
        for path in files:
            collector.collected = []
            try:
                collector.import_file(path)
            except BadInput as refusal:
                refusals.append(refusal)
            streams.append(sorted(collector.collected, key=lambda entry: entry.event.time))
            advance(1)
    # A failure goes before whatever another session did in the same instant, which it could not have known of.
    merged = heapq.merge(*streams, key=lambda entry: (entry.event.time, not has_failed(entry.event)))
    return EventStream(list(merged), refusals)


def stream_of_checkout(home: Home, checkout: Checkout, progress: Progress) -> EventStream:
    """Return the events of a checkout's past sessions, from the hosts' own folders, or raise NotFound.

    Those folders hold other files too, so a refusal matters only if nothing is found.
    """
    past = read_transcripts(home, past_transcripts(checkout, HOOKED.values()), only=checkout, progress=progress)
    if not past.entries:
        reason = f" {past.refusals[0].cause}" if past.refusals else ""
        raise NotFound(f"No transcript was found for {checkout.root}.{reason}", "Give the path of some transcripts.")
    return past


def has_failed(event: Event) -> bool:
    """Return whether an event is a run that failed, or whose output shows an error."""
    return bool(event.reading and (event.reading.verdict == "failed" or event.reading.signatures))
