"""Keeps the repository's own knowledge in step with its default branch. Never called by a hook."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from hardwon.home.folders import Home
from hardwon.home.hook_log import log_error
from hardwon.home.recording import load_recording
from hardwon.model.actors import SYSTEM
from hardwon.model.errors import BadConfig, HardwonError, StoreError
from hardwon.model.wording import plural
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store import knowledge, repositories
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import sessions
from hardwon.store.opening import open_store, store_exists
from hardwon.workflows.core.chosen import is_recorded
from hardwon.workflows.core.context import AppContext, require_enabled
from hardwon.workflows.core.repository import registered, repository_of, settings_for
from hardwon.workspace import trunk
from hardwon.workspace.locate import locate, marks_of

_READERS_VERSION = "4"  # raising it has every document and commit read again


class IndexReport(NamedTuple):
    """How many memories indexing changed, from documents, from commits and from the hosts' own notes."""

    documents: int = 0  # memories that are new, changed or withdrawn
    commits: int = 0
    notes: int = 0


def index_recorded(home: Home, store: Store, current: Checkout | None = None, *, whole: bool = False) -> int:
    """Index every recorded repository, and the one that upkeep was run in. Return how many memories changed.

    A broken repository holds up no other.
    """
    recording = load_recording(home)
    roots = [root for known in repositories.known(store) for root in _roots(store, known.id)[:1]]
    recorded = [clone for clone in map(locate, roots) if is_recorded(recording, clone)]
    changed = 0
    for checkout in {clone.common: clone for clone in (*recorded, *filter(None, [current]))}.values():
        with suppress(BadConfig):  # `doctor` reports it
            ctx = AppContext(home, store, checkout, "", settings_for(home, checkout), SYSTEM)
            changed += 0 if _is_forgotten(ctx) else sum(index_if_on(ctx, whole=whole))
    return changed


def index_if_on(ctx: AppContext, *, whole: bool = False) -> IndexReport:
    """Index the repository if Hardwon is on there. Any failure but the store's is only logged, for `doctor` to show."""
    try:
        return index(ctx, whole=whole) if ctx.settings.enabled else IndexReport()
    except StoreError:
        raise
    except Exception as error:
        log_error(ctx.home, "indexing", error)
        return IndexReport()


def index(ctx: AppContext, *, whole: bool = True) -> IndexReport:
    """Index the default branch's documents and commits and the hosts' own notes, and tie new memories to the code.

    Unless `whole`, only a slice of the documents is read. An unchanged repository costs one look at its references
    and at those notes.
    """
    if not ctx.checkout.identity:
        return IndexReport()
    ctx = ready_to_index(ctx)
    from hardwon.workflows.knowledge.co_changes import index_co_changes
    from hardwon.workflows.knowledge.code import tie_to_code
    from hardwon.workflows.knowledge.host_notes import index_host_notes
    from hardwon.workflows.knowledge.reverts import note_reverts

    rules = ctx.store.digest(_READERS_VERSION, *ctx.settings.redaction_patterns, *ctx.settings.redaction_files)
    done = IndexReport()
    if tip := _latest_tip(ctx):
        done = _index_up_to(ctx, tip, rules, whole=whole)
        note_reverts(ctx, tip)
        index_co_changes(ctx, tip)
    tie_to_code(ctx)
    roots = list(dict.fromkeys((ctx.checkout.root, *_roots(ctx.store, ctx.repository))))
    return done._replace(notes=index_host_notes(ctx, roots, rules))


def _index_up_to(ctx: AppContext, tip: trunk.Tip, rules: str, *, whole: bool) -> IndexReport:
    store, repository = ctx.store, ctx.repository
    known, _, known_rules = knowledge.mark(store, repository, "tip").partition(" ")
    if (known, known_rules) == (tip.commit, rules) and not knowledge.documents_left(store, repository):
        return IndexReport()
    from hardwon.workflows.knowledge.commits import index_commits
    from hardwon.workflows.knowledge.documents import index_documents

    documents = index_documents(ctx, tip, rules, whole=whole)
    done = IndexReport(documents, index_commits(ctx, tip, known if known_rules == rules else ""))
    with store.transaction():
        knowledge.set_mark(store, repository, "tip", state=f"{tip.commit} {rules}")
    return done


def describe_unindexed(home: Home, checkout: Checkout) -> str:
    """Return a sentence on the checkout's documents that wait to be indexed, or "" if none does."""
    if not store_exists(home):
        return ""
    with open_store(home, timeout=2) as store:
        left = knowledge.documents_left(store, repository_of(store, checkout, create=False))
    remedy = "Each upkeep reads some more, and `hardwon index` reads them all."
    return f"Not indexed yet: {plural(left, 'document')}. {remedy}" if left else ""


def unread(ctx: AppContext) -> dict[str, str]:
    """Return the default branch's binding documents that could not be read, each with the cause and the remedy."""
    from hardwon.workflows.knowledge.documents import unread_documents

    tip = _latest_tip(ctx) if ctx.checkout.identity else None
    return unread_documents(tip) if tip else {}


def ready_to_index(ctx: AppContext) -> AppContext:
    """Return the context with its repository registered. Raise NotAllowed if Hardwon is switched off."""
    require_enabled(ctx)
    return registered(ctx)


def stop_indexing(ctx: AppContext) -> None:
    """Keep upkeep from indexing a repository that has been forgotten, until `index` or `init` has run in it."""
    tombstones.add(ctx.store, [("knowledge", mark) for mark in marks_of(ctx.checkout)])


def reset_code_index(store: Store) -> None:
    """Have the next upkeep index the hunks of all fixes, and the files of commits, again."""
    for repository in repositories.known(store):
        for subject in ("code", "co-changes"):
            knowledge.set_mark(store, repository.id, subject, state="")


def _is_forgotten(ctx: AppContext) -> bool:
    if not tombstones.exists(ctx.store, [("knowledge", mark) for mark in marks_of(ctx.checkout)]):
        return False
    return not knowledge.mark(ctx.store, repository_of(ctx.store, ctx.checkout, create=False), "tip")


def _latest_tip(ctx: AppContext) -> trunk.Tip | None:
    """Return the latest tip among all the repository's clones, so that one that is behind undoes nothing."""
    clones = {locate(root).common: root for root in (ctx.checkout.root, *_roots(ctx.store, ctx.repository))}
    tips = [tip for common in sorted(clones) if (tip := _tip(clones[common], must=common == ctx.checkout.common))]
    return max(tips, key=lambda tip: tip.time, default=None)


def _tip(root: str, *, must: bool) -> trunk.Tip | None:
    try:
        return trunk.tip_of(root)
    except HardwonError:
        if must:
            raise
        return None


def _roots(store: Store, repository: str) -> Sequence[str]:
    """Return the roots of a repository's checkouts. A bare repository has no main worktree, but a session names one."""
    roots = repositories.roots_of(store, repository) or [
        session.worktree for session in sessions.recent(store, repository, 1)
    ]

    def is_still_its(checkout: Checkout) -> bool:
        return bool(checkout.identity) and repository_of(store, checkout, create=False) == repository

    return [root for root in roots if os.path.isdir(root) and is_still_its(locate(root))]
