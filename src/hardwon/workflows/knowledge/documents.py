"""Reads the documents that have changed on the default branch, and withdraws what they no longer say."""

import time
from collections import deque

from hardwon.learn.instructions.suggested_checks import proposals_in_section
from hardwon.learn.knowledge.adr_status import adr_status
from hardwon.learn.knowledge.documents import DocumentSet
from hardwon.learn.knowledge.markdown import outline_of
from hardwon.learn.knowledge.reading_order import copies_among, in_reading_order, says_it_is_generated
from hardwon.learn.knowledge.repo_files import DocumentType, RepoTree, classify
from hardwon.model.memories.memory import Memory
from hardwon.privacy.redactor import MAX_CHARACTERS
from hardwon.store import knowledge
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.knowledge import admit
from hardwon.workspace import trunk
from hardwon.workspace.trunk import Blob, Tip

_MOST_DOCUMENTS, _COMMITS_CONSULTED = 1000, 1000
_SLICE_MEMORIES, _SLICE_CHARACTERS = 500, 1_000_000  # each is a second or two
_FEW = 4  # documents, which all fit in a slice
_BINDING = ("instructions", "adr", "spec")


def index_documents(ctx: AppContext, tip: Tip, rules: str, *, whole: bool) -> int:
    """Index the documents that have changed, and return how many memories were added, changed or withdrawn.

    Unless `whole`, it stops after a slice of them, the most useful first, and notes how many are left.
    `rules` changes whenever the same document would be read differently.
    """
    store, repository, redactor = ctx.store, ctx.repository, redactor_of(ctx.settings)
    files = trunk.files_at(tip)

    def is_safe(path: str) -> bool:
        return not redactor.withholds(path) and redactor.redact(path) == path

    document_types = _documents_in(files)
    read_from = {path: _file_behind(tip, path, files, document_types) for path in document_types}
    blobs = {path: files[real].id for path, real in read_from.items() if real and all(map(is_safe, {path, real}))}
    records = store.digest(*(path + blob for path, blob in blobs.items() if document_types[path] == "adr"))
    states = {
        path: store.digest(rules, records if document_types[path] == "adr" else blob) for path, blob in blobs.items()
    }
    changed = [path for path in blobs if knowledge.mark(store, repository, "document", path) != states[path]]
    by_blob = trunk.texts_of(tip, {blobs[path] for path in changed}, MAX_CHARACTERS)
    texts = {path: by_blob[blobs[path]] for path in changed if blobs[path] in by_blob}
    if any(document_types[path] == "adr" for path in texts):  # one that was read in an earlier slice may retire it
        unchanged = [path for path in blobs if document_types[path] == "adr" and path not in texts]
        by_blob |= trunk.texts_of(tip, {blobs[path] for path in unchanged}, MAX_CHARACTERS)
    library = DocumentSet(
        {path: (document_types[path], by_blob[blob]) for path, blob in blobs.items() if blob in by_blob},
        RepoTree(files if texts else (), is_safe),
        tip.commit,
        min(tip.time, time.time()),
        redactor.redact,
    )
    gone = knowledge.first_sources(store, repository, "file").difference(blobs)
    count = sum(_replace(ctx, path, [], "") for path in sorted(gone))
    waiting = deque(texts if whole else _most_useful_first(tip, document_types, blobs, texts))
    memories = characters = 0
    while waiting and (whole or (memories < _SLICE_MEMORIES and characters < _SLICE_CHARACTERS)):
        stated = library.memories_in(path := waiting.popleft())
        count += _replace(ctx, path, stated, states[path])
        memories, characters = memories + len(stated), characters + len(texts[path])
    knowledge.set_documents_left(store, repository, len(waiting))
    return count


def _documents_in(files: dict[str, Blob]) -> dict[str, DocumentType]:
    """Return the type of each document that is to be read. Where there are too many, copies are the first to go."""
    types = classify(files)
    copies = copies_among({path: files[path].id for path in types}) if len(types) > _MOST_DOCUMENTS else ()
    return {path: types[path] for path in sorted(types, key=lambda path: path in copies)[:_MOST_DOCUMENTS]}


def _most_useful_first(
    tip: Tip, types: dict[str, DocumentType], blobs: dict[str, str], texts: dict[str, str]
) -> list[str]:
    """Return the paths of `texts` in the order in which to read them."""
    if len(texts) <= _FEW:
        return list(texts)
    generated = {path for path, text in texts.items() if says_it_is_generated(text)}
    secondhand = copies_among(blobs) | generated | trunk.marked_as_not_ours(tip, texts)
    ordered = in_reading_order(types, secondhand, trunk.commits_since(tip, "", _COMMITS_CONSULTED))
    return [path for path in ordered if path in texts]


def unread_documents(tip: Tip) -> dict[str, str]:
    """Return the instruction files, ADRs and specs that yield nothing though they might, each with the reason."""
    files = trunk.files_at(tip)
    types = {path: kind for path, kind in _documents_in(files).items() if kind in _BINDING}
    texts = trunk.texts_of(tip, {files[path].id for path in types if not files[path].is_link}, MAX_CHARACTERS)
    unread = {}
    for path, text in ((path, texts[files[path].id]) for path in types if files[path].id in texts):
        if not text and not files[path].is_empty:
            unread[path] = f"it holds a NUL byte, or is over {MAX_CHARACTERS:,} bytes; save it as shorter, plain text"
        elif types[path] != "instructions" and adr_status(path, outline_of(text)) == "unreadable":
            unread[path] = "its status cannot be read, so it is not in force; write one such as `Status: Accepted`"
    return unread


def _replace(ctx: AppContext, path: str, current: list[Memory], state: str) -> int:
    changed = admit.admit(ctx, current)
    sections = filter(None, (admit.stored(ctx, memory.fingerprint) for memory in current))
    checks = [check for section in sections if section.status == "active" for check in proposals_in_section(section)]
    kept = {memory.fingerprint for memory in (*current, *checks)}
    before = knowledge.of_document(ctx.store, ctx.repository, path)
    dropped = [memory.fingerprint for memory in before if memory.fingerprint not in kept]
    changed += admit.withdraw(ctx, dropped, f"{path} no longer says it") + admit.admit(ctx, checks)
    with ctx.store.transaction():
        knowledge.set_mark(ctx.store, ctx.repository, "document", path, state=state)
    return changed


def _file_behind(tip: Tip, path: str, files: dict[str, Blob], document_types: dict[str, DocumentType]) -> str:
    """Return the path to read a document from, following a link.

    It is "" for a link that leads out of the repository, or to a document that is read under its own name.
    """
    if not files[path].is_link:
        return path
    target = trunk.link_target(tip, path, files[path])
    is_new = target in files and target.endswith(".md") and document_types.get(target) != document_types[path]
    return target if is_new and not files[target].is_link else ""
