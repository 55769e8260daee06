"""Gathers all that there is to know of one memory."""

from typing import Any, NamedTuple

from hardwon.govern.conflicts import conflicts_of
from hardwon.model.journal.events import Event
from hardwon.model.learning.episodes import Episode
from hardwon.model.memories.memory import Memory
from hardwon.model.memories.revisions import changes_between
from hardwon.store.journal import event_search, sessions
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import episodes
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.memories import browse
from hardwon.workflows.recall import rule_detail, timelines
from hardwon.workflows.recall.rule_detail import RuleDetail


class MemoryDetail(NamedTuple):
    """A memory with its evidence, its versions and all that it is linked to."""

    memory: Memory
    evidence: list[Event]
    episode: Episode | None  # that the evidence shows
    sessions: list[tuple[SessionRecord, str]]  # that it rests on, each with its first event that bears on it
    met_in: int  # how many sessions have met the episode's error, whatever came of it
    rule: RuleDetail | None
    versions: list[dict[str, Any]]  # the latest first, each with the `change` from the one before
    conflicts: list[Memory]
    files: list[str]
    commits: list[str]


def detail_of(ctx: AppContext, name: str, *, everyone_s_sessions: bool) -> MemoryDetail:
    """Return a memory's detail. Other people's sessions are left out, unless `everyone_s_sessions`."""
    memory, store = browse.with_applicability_here(ctx, browse.find_memory(ctx, name)), ctx.store
    evidence = [event for event in browse.evidence_for(ctx, memory) if timelines.may_be_shown(ctx, event)]
    episode, owner = browse.leading_episode(ctx, memory), timelines.owner_shown(ctx, everyone_s_sessions)
    met = event_search.errors_met(store, ctx.repository, owner, episode.signature.broad) if episode else []
    rules = [memory] if memory.kind in rule_detail.RULE_KINDS else []
    return MemoryDetail(
        memory,
        evidence,
        episode,
        [each for each in _sessions(ctx, memory, evidence) if everyone_s_sessions or timelines.is_own(ctx, each[0])],
        len({place.session for place, _ in met}),
        next(iter(rule_detail.details_of(ctx, rules, everyone_s=everyone_s_sessions)), None),
        _versions(ctx, memory),
        [
            browse.with_applicability_here(ctx, conflict)
            for conflict in conflicts_of(store, memory)
            if conflict.id in memory.conflicts
        ],
        files_of(memory),
        commits_of(memory),
    )


def _sessions(ctx: AppContext, memory: Memory, evidence: list[Event]) -> list[tuple[SessionRecord, str]]:
    starts = {event.session: event.id for event in evidence[:1]}
    for episode in episodes.of_memory(ctx.store, memory.repository, memory.identity):
        starts.setdefault(episode.session, episode.events[0])
    found = (sessions.get(ctx.store, name) for name in _distinct(*starts, *memory.cited("session")))
    # A lesson about the machine may come from another repository, whose sessions have no page here.
    return [(each, starts.get(each.id, "")) for each in found if each and each.repository == ctx.repository]


def _versions(ctx: AppContext, memory: Memory) -> list[dict[str, Any]]:
    versions = browse.history_of(ctx, memory.id)
    changes = ["", *changes_between(versions, start=0)[1:]]
    return [{**version, "change": change} for version, change in zip(versions, changes, strict=True)][::-1]


def files_of(memory: Memory) -> list[str]:
    """Return the files that a memory changes, depends on, cites or was read from."""
    anchored = (anchor.path for anchor in memory.anchors if anchor.type in ("file", "symbol"))
    changed = memory.remedy.files if memory.remedy else ()
    return _distinct(*changed, *anchored, *memory.cited("file"), memory.details.get("document", ""))


def commits_of(memory: Memory) -> list[str]:
    """Return the commits that a memory cites, or at which it was learned."""
    seen_at = memory.details.get("conditions", {}).get("commit", "")
    anchored = (anchor.commit for anchor in memory.anchors)
    return _distinct(memory.details.get("commit", ""), *memory.cited("commit"), *anchored, seen_at)


def _distinct(*names: str) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))
