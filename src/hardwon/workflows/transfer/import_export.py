"""Reads an export back in. It adds what this store lacks, and nothing that was erased here."""

import re
import time
from collections.abc import Callable
from typing import Any

from hardwon.govern import imported
from hardwon.govern.type_check import check_types
from hardwon.hosts.transcript_files import Transcript
from hardwon.model.errors import BadInput
from hardwon.model.journal.events import Event, Origin
from hardwon.model.learning.episodes import Episode
from hardwon.model.memories.memory import Memory, Source
from hardwon.model.paging import batches
from hardwon.model.workspace.checkouts import Checkout
from hardwon.privacy.local_paths import with_each_text
from hardwon.store import repositories
from hardwon.store.admin import audit
from hardwon.store.erasure import tombstones
from hardwon.store.journal import journal, sessions
from hardwon.store.learning import episodes
from hardwon.store.memories import memories, signals
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import NAMES, redactor_of, with_result
from hardwon.workflows.core.repository import repository_of
from hardwon.workflows.transfer.export import FORMAT, Record

_BATCH = 100
_LEFT_BEHIND = ("export", "push")  # they tell of the store that made the export


def is_export(path: str) -> bool:
    """Return whether a file begins as an export does."""
    try:
        file = Transcript(path)
        return file.mentions_early('"export"') and next(file.rows(), {}).get("record") == "export"
    except BadInput:
        return False


class ExportImporter:
    """An importer of exports, which counts what it adds.

    With `into_here`, all belongs to this repository. Run `rebuild.catch_up` afterwards.
    """

    def __init__(self, ctx: AppContext, *, into_here: bool) -> None:
        self.ctx, self.store, self.into_here = ctx, ctx.store, into_here
        self.sessions: set[str] = set()
        self.events = self.memories = self.skipped = 0
        self._redact = redactor_of(ctx.settings).redact
        self._ids: dict[str, str] = {}  # what the export's ids are in this store
        self._sessions: dict[str, Record] = {}

    def import_file(self, path: str) -> None:
        """Import one export. A damaged row is skipped and counted."""
        file = Transcript(path)
        rows = file.rows()
        if not isinstance(version := next(rows).get("format"), int | float):
            raise BadInput(f"The first line of {path} has no format number.", "Export it again.")
        if version != FORMAT:
            raise BadInput(f"{path} is an export in format {version}, which is newer than this Hardwon.", "Upgrade it.")
        if self.into_here and sum(row.get("record") == "repository" for row in Transcript(path).rows()) > 1:
            raise BadInput(f"{path} holds several repositories.", "Import it without --repo.")
        if self.into_here:
            self.ctx = self.ctx._replace(repository=repository_of(self.store, self.ctx.checkout))
        takers: dict[str, Callable[[Record], None]] = {
            "repository": self._repository,
            "session": lambda row: self._sessions.update({row["id"]: row}),
            "event": self._event,
            "episode": self._episode,
            "memory": self._memory,
        }
        for batch in batches(rows, _BATCH):
            with self.store.transaction():
                for row in batch:
                    self._take(takers, row)
        self.skipped += file.skipped
        with self.store.transaction():
            audit.append(self.store, self.ctx.actor, "imported an export", "")

    def _take(self, takers: dict[str, Callable[[Record], None]], row: Record) -> None:
        try:
            with self.store.savepoint():
                if row["record"] not in _LEFT_BEHIND:
                    takers[row["record"]](row)
        except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError, BadInput):
            self.skipped += 1

    def _repository(self, row: Record) -> None:
        if self.into_here:
            self._ids[row["id"]] = self.ctx.repository
            return
        for known in repositories.known(self.store):
            places = {*known.remotes, *(checkout.path for checkout in known.checkouts)}
            is_alike = places & {*row["remotes"], *row["checkouts"]} and (
                known.commits & {*row["commits"]} or not row["commits"]
            )
            if known.id == row["id"] or is_alike:
                self._ids[row["id"]] = known.id
                return
        self._ids[row["id"]] = repositories.create(self.store, row["id"])
        for path in row["checkouts"]:
            if not repositories.registration(self.store, path) and not tombstones.exists(self.store, [("name", path)]):
                repositories.register(
                    self.store, row["id"], Checkout("", path, "exported"), row["remotes"], row["commits"]
                )

    def _event(self, row: Record) -> None:
        about = self._sessions[row["session"]]
        repository, origin = self._ids[about["repository"]], Origin(about["host"], about["host_id"], "export")
        fields = {name: row[name] for name in Event._fields if name in row}
        event = Event.from_dict(self._redacted({**fields, **row["state"]}))
        check_types(event)
        check_types(origin)
        if journal.has_event(self.store, event.id):
            return
        event = with_result(self.ctx.home, event) if event.output else event
        origin = origin._replace(delivery=event.id)
        if stored := journal.append(self.store, repository, origin, event):
            if stored.session not in self.sessions and (session := sessions.get(self.store, stored.session)):
                thinned = bool(about["thinned"])
                sessions.save(self.store, session._replace(owner=about["owner"], thinned=thinned, learned=0))
                if 0 < (share := float(about.get("holdout_share", 0))) < 1:
                    sessions.set_group(
                        self.store, session._replace(holdout_share=share, held_out=bool(about["held_out"]))
                    )
            self.sessions.add(stored.session)
            self.events += 1  # last, since a row that raises is undone
        if own := sessions.find(self.store, repository, origin):
            self._ids[about["id"]] = own.id
        self._ids[event.id] = journal.recorded_as(self.store, repository, origin) or event.id

    def _episode(self, row: Record) -> None:
        """Import an episode, but only for a session too thinned to be learned from again."""
        episode = Episode.from_dict(self._redacted(row["state"]))
        check_types(episode)
        session = sessions.get(self.store, self._ids.get(episode.session, episode.session))
        marks = [("episode", episode.session, episode.signature.exact), *(("event", name) for name in episode.events)]
        if session and session.thinned and not tombstones.exists(self.store, marks):
            events = tuple(self._ids.get(name, name) for name in episode.events)
            episodes.save(self.store, session.repository, episode._replace(session=session.id, events=events))

    def _memory(self, row: Record) -> None:
        def placed(memory: Memory) -> Memory:
            sources = tuple(Source(source.type, self._ids.get(source.id, source.id)) for source in memory.sources)
            return memory._replace(repository=self._ids[memory.repository], sources=sources)

        versions = [placed(Memory.from_dict(self._redacted(version))) for version in row["versions"]]
        if imported.admit_imported(self.store, versions, self.ctx.settings, self.ctx.actor):
            for kind, source, moment in row["signals"] if self.ctx.actor.is_person else ():
                named_here = re.sub(r"\b[se]_\w+", lambda name: self._ids.get(name[0], name[0]), source)
                signals.add(self.store, row["id"], kind, named_here, min(moment, time.time()))
            self.memories += 1
        elif twin := memories.by_identity(
            self.store, versions[-1].repository, self.store.digest(versions[-1].fingerprint)
        ):
            self._ids[row["id"]] = twin.id

    def _redacted(self, value: Any) -> Any:
        """Redact a value again: the rules here may be stricter than those at its source, and a file can be edited."""
        return with_each_text(value, self._redact, NAMES)
