"""Turns a document into the memories that it states."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from hardwon.learn.knowledge import adrs, vocabulary
from hardwon.learn.knowledge.adr_status import adr_status, stated_status
from hardwon.learn.knowledge.indexed import IndexedEntry, memory_of
from hardwon.learn.knowledge.markdown import LONGEST_TEXT, DocumentOutline, outline_of, passages
from hardwon.learn.knowledge.owners import owners_in
from hardwon.learn.knowledge.repo_files import DocumentType, RepoTree, folder_ruled_by
from hardwon.model.memories.memory import Anchor, Memory, Source
from hardwon.model.wording import shorten
from hardwon.privacy.screening import is_standing_order

_MOST_ENTRIES, _MOST_OWNER_RULES = 150, 2000
_SHORTEST_PASSAGE = 15


class DocumentSet:
    """Documents of one commit, each redacted as it is read.

    Decision records must come all together, as one may retire another.
    """

    def __init__(
        self,
        documents: dict[str, tuple[DocumentType, str]],
        layout: RepoTree,
        commit: str,
        moment: float,
        redact: Callable[[str], str] = str,
    ) -> None:
        self._documents, self._redact = documents, redact
        self._layout, self._commit, self._moment = layout, commit, moment

    @cached_property
    def _records(self) -> dict[str, DocumentOutline]:
        return {path: outline_of(self._redact(text)) for path, (kind, text) in self._documents.items() if kind == "adr"}

    @cached_property
    def _successors(self) -> dict[str, str]:
        return {number: path for path, outline in self._records.items() for number in adrs.replaced_by(path, outline)}

    def memories_in(self, path: str) -> list[Memory]:
        """Return the memories that a document states. Those that no longer stand say why in `details["retired"]`."""
        # The document's own anchor comes last, and lets a checkout that lacks the file say so.
        home = Anchor("file", path, commit=self._commit)
        found: dict[str, Memory] = {}
        for entry in self._entries(path):
            memory = memory_of(entry, [Source("file", path)], self._moment, document=path)
            found.setdefault(memory.fingerprint, memory._replace(anchors=(*memory.anchors, home)))
        return list(found.values())

    def _entries(self, path: str) -> list[IndexedEntry]:
        document_type, text = self._documents[path]
        if document_type == "owners":
            return owners_in(self._redact(text))[-_MOST_OWNER_RULES:]
        outline = self._records[path] if document_type == "adr" else outline_of(self._redact(text))
        if document_type in ("adr", "spec"):
            return self._decided(path, document_type, outline)[:_MOST_ENTRIES]
        if document_type == "instructions":
            return list(self._sections(path, document_type, outline))[:_MOST_ENTRIES]
        purpose = vocabulary.purpose_in(path, outline) if document_type == "readme" else []
        terms, modules = vocabulary.terms_in(path, outline), vocabulary.modules_in(path, outline, self._layout)
        return [*purpose, *terms, *modules][:_MOST_ENTRIES]

    def _decided(self, path: str, document_type: DocumentType, outline: DocumentOutline) -> list[IndexedEntry]:
        if (status := adr_status(path, outline)) in ("undecided", "unreadable"):
            return []
        decision = adrs.decision_in(path, outline, self._layout) if document_type == "adr" else None
        entries = [decision] if decision else list(self._sections(path, "spec", outline))
        if status == "superseded":
            reason = f"its status reads: {shorten(stated_status(path, outline) or '', 160)}"
        elif (successor := self._successors.get(adrs.number_of(path), path)) != path:
            reason = f"superseded by {successor}"
        else:
            return entries
        return [entry._replace(details={**(entry.details or {}), "retired": reason}) for entry in entries]

    def _sections(self, path: str, document_type: DocumentType, outline: DocumentOutline) -> Iterator[IndexedEntry]:
        globs = next(filter(None, map(outline.fields.get, ("globs", "paths", "applyto"))), "")
        lead = f"For {shorten(globs, 200)}:\n" if globs else ""
        folder = folder_ruled_by(path) if document_type == "instructions" else ""
        seen: Counter[tuple[str, ...]] = Counter()
        for section in outline.sections:
            headings = section.headings[1:] or section.headings  # the document's title may change, and says little
            shown = section.headings if document_type == "spec" else headings
            title = " › ".join(shown[-3:]) or posixpath.basename(path)
            for text in passages(section.blocks, LONGEST_TEXT - len(lead)):
                is_import = all(line.startswith("@") and " " not in line for line in filter(None, text.split("\n")))
                if len(text) < _SHORTEST_PASSAGE or is_import or section.heading.lower() in ("status", "date"):
                    continue
                seen[headings] += 1
                yield IndexedEntry(
                    document_type,
                    "\n".join((*headings, str(seen[headings]))),
                    "constraint" if is_standing_order(text) else "fact",
                    "instructions" if document_type == "instructions" else "adr",
                    title,
                    lead + text,
                    self._layout.named_in(text, path),
                    folder,
                )
