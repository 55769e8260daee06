"""Saves what a person or an agent states, and makes new versions of it."""

import re
import time

from hardwon.govern import gate, status_rules
from hardwon.model.choices import one_of
from hardwon.model.errors import BadInput, NotAllowed, NotFound
from hardwon.model.ids import fingerprint
from hardwon.model.journal.events import Event
from hardwon.model.kinds import KINDS
from hardwon.model.memories.claims import same_words
from hardwon.model.memories.confidence import FIRST
from hardwon.model.memories.memory import Anchor, Authority, Memory, Source
from hardwon.model.memories.notes import Note
from hardwon.model.memories.rule_checks import RuleCheck
from hardwon.store.memories import claims, memories
from hardwon.workflows.core.context import AppContext, require_enabled
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.core.repository import registered
from hardwon.workflows.memories import validation
from hardwon.workflows.memories.browse import find_memory, with_applicability_here
from hardwon.workspace.anchoring import anchor_dependency, anchor_file
from hardwon.workspace.applicability import lock_file_place, present_path
from hardwon.workspace.history import GitHistory

_OUR_CITATION = r"\bm_[0-9a-f]{10}, [^\n]{0,200}confidence \d\.\d\d"


def remember(ctx: AppContext, note: Note, *cited: Source) -> Memory:
    """Validate a note, pass it through the gate, and return the memory, which may be one that was there already."""
    require_enabled(ctx)
    ctx, note = registered(ctx), validation.with_implied_kind(note)
    kind = one_of(note.kind, KINDS, "kind")
    blank = Memory(kind, "", "", "agent", {}, repository=ctx.repository, owner=ctx.actor.name, sources=cited)
    candidate = validation.filled_in(
        ctx, blank._replace(scope=validation.scope_of(ctx, note), created_at=time.time()), note
    )
    candidate = _stated(ctx, candidate, untrusted=note.untrusted)
    if re.search(_OUR_CITATION, candidate.text):
        raise BadInput("This is text that Hardwon pushed.", "It is remembered already; `hardwon feedback` rates it.")
    if note.quote:
        return with_applicability_here(ctx, _quoted(ctx, candidate, note.quote))
    with ctx.store.transaction():
        stored = memories.learned_with_text(ctx.store, ctx.repository, candidate.text) or _admit(ctx, candidate)
    return with_applicability_here(ctx, stored)


def remember_prompt(ctx: AppContext, text: str, prompt: Event) -> Memory:
    """Save the text of a `remember:` prompt as a pinned preference."""
    return remember(ctx, Note(text, kind="preference", pinned=True), Source("prompt", prompt.id))


def edit(ctx: AppContext, name: str, changes: Note) -> Memory:
    """Save a new version of a memory. Its anchors are taken afresh: the editor has seen the code as it is now."""
    existing = find_memory(ctx, name)
    revised = validation.filled_in(ctx, existing._replace(anchors=_anchored_anew(ctx, existing)), changes)
    revised = revised.without_details("gloss_by") if changes.text else revised
    if changes == Note("") and existing.derived:
        raise BadInput("Nothing was given to change.", "Give new text, or one of the options.")
    return _revise(ctx, existing, revised)


def rollback(ctx: AppContext, name: str, version: int) -> Memory:
    """Restore an old version of a memory. The old content becomes the next version, so nothing is lost."""
    existing = find_memory(ctx, name)
    old = next(
        (other.memory for other in memories.versions(ctx.store, existing.id) if other.memory.version == version), None
    )
    if old is None:
        raise NotFound(f"{existing.id} has no version {version}.", f"`hardwon history {existing.id}` lists them.")
    return _revise(ctx, existing, old)


def _quoted(ctx: AppContext, candidate: Memory, quote: str) -> Memory:
    """Save a note with the person's words behind it. Only an agent's instruction draws its authority from them."""
    from hardwon.workflows.rules.quotes import find_quotation, keep_quoted

    prompt, words = find_quotation(ctx, redactor_of(ctx.settings).redact(quote))
    with ctx.store.transaction():
        if candidate.authority == "agent" and candidate.kind in ("preference", "policy"):
            return keep_quoted(ctx, candidate, prompt, words)
        sources = (*candidate.sources, Source("prompt", prompt.id))
        return _admit(ctx, candidate._replace(details={**candidate.details, "quote": words}, sources=sources))


def _revise(ctx: AppContext, existing: Memory, revised: Memory) -> Memory:
    # Rewording does not make an outsider's text an agent's own.
    stated = _stated(ctx, revised, untrusted=existing.authority == "external" and not ctx.actor.is_person)
    with ctx.store.transaction():
        if find_memory(ctx, existing.id).stamp != existing.stamp:
            raise BadInput(f"{existing.id} was changed meanwhile.", "Look at it, then try again.")
        kept = revised if existing.derived and ctx.actor.is_person else stated
        kept = kept._replace(expires_at=None) if (kept.expires_at or 0) < time.time() else kept
        stored = gate.revise(ctx.store, existing, kept, ctx.settings, ctx.actor)
    return with_applicability_here(ctx, stored)


def _stated(ctx: AppContext, memory: Memory, *, untrusted: bool) -> Memory:
    """Return the memory with the authority of its channel, and the fingerprint that its duplicates share."""
    status_rules.check_allowed(memory, ctx.settings, ctx.actor)
    if (visibility := ctx.store.visibility) and not visibility.covers(memory):
        remedy = f"Give the sensitivity {visibility.sensitivity}, or ask an admin for a wider grant."
        raise NotAllowed(f"Your grants do not reach {memory.sensitivity} memories.", remedy)
    is_second_hand = untrusted or (not ctx.actor.is_person and any(source.type == "url" for source in memory.sources))
    authority: Authority = "external" if is_second_hand else "instructions" if ctx.actor.is_person else "agent"
    about = sorted(f"{anchor.path}:{anchor.name}" for anchor in memory.anchors if anchor.path)
    whose = memory.owner if memory.scope.audience == "user" else ""
    # Two summaries may say the same of different work.
    title = memory.title if memory.rules.retells_a_session else ""
    checks = map(" ".join, RuleCheck.of(memory.details).rows)
    return memory._replace(
        authority=authority,
        derived=False,  # what Hardwon worked out is screened less, and an edit of it is the editor's own word
        confidence=FIRST[authority] * (0.5 if memory.details.get("not_found") else 1),
        fingerprint=fingerprint(memory.kind, *memory.scope, whose, title, same_words(memory.text), *about, *checks),
    )


def _admit(ctx: AppContext, candidate: Memory) -> Memory:
    if candidate.key and candidate.rules.versioned_by_key:
        for earlier in claims.with_the_key_of(ctx.store, candidate):
            is_alike = (earlier.kind, earlier.scope.audience) == (candidate.kind, candidate.scope.audience)
            if is_alike and earlier.content != candidate.content and gate.may_change(earlier, candidate, ctx.actor):
                return gate.revise(ctx.store, earlier, candidate, ctx.settings, ctx.actor)
    if (stored := gate.admit(ctx.store, candidate, ctx.settings, ctx.actor)) is None:
        raise NotAllowed("This was erased, at a time that is still in the future here.", "Check this machine's clock.")
    return stored


def _anchored_anew(ctx: AppContext, memory: Memory) -> tuple[Anchor, ...]:
    history = GitHistory(ctx.checkout)

    def anew(anchor: Anchor) -> Anchor:
        try:
            if anchor.type == "dependency":
                return anchor_dependency(ctx.checkout, anchor.name, lock_file_place(memory))
            if anchor.file_digest and (path := present_path(anchor, history)):
                return anchor_file(ctx.checkout, path, anchor.name, lambda _: False)
        except (BadInput, NotFound):
            pass  # it stays as it was, and so stays stale
        return anchor

    return tuple(map(anew, memory.anchors)) if ctx.has_checkout else memory.anchors
