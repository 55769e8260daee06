"""Reads the documents that have changed on the default branch, and withdraws what they no longer say."""

import time

from hardwon.learn.instructions.suggested_checks import proposals_in_section
from hardwon.learn.knowledge.adr_status import adr_status
from hardwon.learn.knowledge.documents import DocumentSet
from hardwon.learn.knowledge.markdown import outline_of
from hardwon.learn.knowledge.repo_files import DocumentType, RepoTree, classify
from hardwon.model.memories.memory import Memory
from hardwon.privacy.redactor import MAX_CHARACTERS
from hardwon.store import knowledge
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.knowledge import admit
from hardwon.workspace import trunk
from hardwon.workspace.trunk import Blob, Tip

_MOST_DOCUMENTS = 1000
_BINDING = ("instructions", "adr", "spec")


def index_documents(ctx: AppContext, tip: Tip, rules: str) -> int:
    """Index the documents that have changed, and return how many memories were added, changed or withdrawn.

    `rules` changes whenever the same document would be read differently.
    """
    store, repository, redactor = ctx.store, ctx.repository, redactor_of(ctx.settings)
    files = trunk.files_at(tip)

    def is_safe(path: str) -> bool:
        return not redactor.withholds(path) and redactor.redact(path) == path

    document_types = classify(files)
    read_from = {
        path: _file_behind(tip, path, files, document_types) for path in list(document_types)[:_MOST_DOCUMENTS]
    }
    blobs = {path: files[real].id for path, real in read_from.items() if real and all(map(is_safe, {path, real}))}
    records = store.digest(*(path + blob for path, blob in blobs.items() if document_types[path] == "adr"))
    states = {
        path: store.digest(rules, records if document_types[path] == "adr" else blob) for path, blob in blobs.items()
    }
    changed = [path for path in blobs if knowledge.mark(store, repository, "document", path) != states[path]]
    if any(document_types[path] == "adr" for path in changed):
        changed = [path for path in blobs if path in changed or document_types[path] == "adr"]
    texts = trunk.texts_of(tip, {blobs[path] for path in changed}, MAX_CHARACTERS)
    changed = [path for path in changed if blobs[path] in texts]
    documents = {path: (document_types[path], redactor.redact(texts[blobs[path]])) for path in changed}
    library = DocumentSet(
        documents, RepoTree(files if changed else (), is_safe), tip.commit, min(tip.time, time.time())
    )
    gone = knowledge.first_sources(store, repository, "file").difference(blobs)
    return sum(_replace(ctx, path, [], "") for path in sorted(gone)) + sum(
        _replace(ctx, path, library.memories_in(path), states[path]) for path in changed
    )


def unread_documents(tip: Tip) -> dict[str, str]:
    """Return the instruction files, ADRs and specs that yield nothing though they might, each with the reason."""
    files = trunk.files_at(tip)
    types = {path: kind for path, kind in list(classify(files).items())[:_MOST_DOCUMENTS] if kind in _BINDING}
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
