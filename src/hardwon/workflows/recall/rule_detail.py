"""Lists a repository's rules, each with where it came from and what its check has stopped."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from hardwon.model import paging
from hardwon.model.journal.events import Event
from hardwon.model.memories.memory import Memory
from hardwon.model.memories.rule_checks import RuleCheck
from hardwon.model.paging import Page
from hardwon.store.journal import event_search, sessions, timeline
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.memories.browse import active_or_proposed, checked_and_read
from hardwon.workflows.recall import timelines
from hardwon.workflows.rules.preview import with_previews

RULE_KINDS = ("policy", "constraint", "preference", "correction")
_RULES_ON_A_PAGE, _MOST_STOPS = 20, 5


class RuleDetail(NamedTuple):
    """A rule, with its source and its record."""

    memory: Memory
    check: RuleCheck
    said_at: Event | None  # the prompt that it came from, if the user may see that
    stops: int
    stopped: list[Event]  # the latest of those calls
    preview: dict[str, Any] | None  # what it would have stopped in the user's own past sessions


def rules(ctx: AppContext, number: int, *, everyone_s: bool) -> Page[RuleDetail]:
    """Return one page of the rules that are active or proposed: those with a check, and then those that people gave."""
    found = active_or_proposed(ctx, RULE_KINDS)
    found.sort(key=lambda memory: (RuleCheck.of(memory.details).is_empty, memory.is_indexed))
    page = paging.cut_from(found, number, _RULES_ON_A_PAGE)
    return Page(details_of(ctx, checked_and_read(ctx, page.items), everyone_s=everyone_s), number, page.has_more)


def details_of(ctx: AppContext, found: Sequence[Memory], *, everyone_s: bool) -> list[RuleDetail]:
    """Return the detail of each of these rules. Other people's calls are left out, unless `everyone_s`."""
    details = []
    for rule, previewed in zip(found, with_previews(ctx, found), strict=True):
        stops = event_search.stopped_by(ctx.store, ctx.repository, timelines.owner_shown(ctx, everyone_s), rule.id)
        stopped = list(filter(None, (timeline.get(ctx.store, stop.event) for stop in stops[:_MOST_STOPS])))
        preview = previewed.details.get("would_have_stopped")
        details.append(RuleDetail(rule, RuleCheck.of(rule.details), _said_at(ctx, rule), len(stops), stopped, preview))
    return details


def _said_at(ctx: AppContext, rule: Memory) -> Event | None:
    cited = (timeline.get(ctx.store, name) for name in rule.cited("prompt", "event"))
    for event in (event for event in cited if event and event.type in ("prompt", "rejection")):
        session = sessions.get(ctx.store, event.session)
        if session and session.repository == ctx.repository and timelines.is_own(ctx, session):
            return event
    return None
