"""Lists sessions and their events, a page at a time. On a team's server, what a person said is shown to them alone."""

from collections import defaultdict
from typing import Literal, NamedTuple

from hardwon.learn.sessions.turns import intent_of
from hardwon.model import paging
from hardwon.model.errors import NotAllowed
from hardwon.model.journal.events import Event
from hardwon.model.memories.memory import Memory
from hardwon.model.paging import Page
from hardwon.privacy.text import readable
from hardwon.store import knowledge
from hardwon.store.journal import sessions, timeline
from hardwon.store.journal.journal import CONVERSATION
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import episodes
from hardwon.store.memories import memories
from hardwon.store.recall import recalls
from hardwon.store.tasks import tasks
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.memories.browse import find_session, with_excerpt

SESSIONS_ON_A_PAGE, _EVENTS_ON_A_PAGE = 25, 100


class SessionOutline(NamedTuple):
    """A session as a list shows it: how it began, and its counts."""

    session: SessionRecord
    opening: str  # what was first asked, or else its first command
    events: int
    failures: int


class PushedMemory(NamedTuple):
    """A memory that was chosen for a push, and whether the agent was given it."""

    memory: Memory
    delivered: bool


class PushedWork(NamedTuple):
    """An account of unfinished work that was chosen for a push, and whether the agent was given it."""

    type: Literal["handoff", "working_memory", "task"]
    id: str  # of the session or the task that it tells of
    about: str  # how that session began, or the task's objective
    delivered: bool


class LearnedMemory(NamedTuple):
    """A memory that was learned at an event."""

    memory: Memory
    proof: str = ""  # the run that passed, if the event is a failure that was got past


class TimelineStep(NamedTuple):
    """An event, with what was pushed at it and what was learned from it."""

    event: Event
    told: list[PushedMemory]
    handed: list[PushedWork]
    taught: list[LearnedMemory]
    proved: list[Memory]  # the fixes for which this is the run that passed


def owner_shown(ctx: AppContext, everyone_s: bool) -> str:
    """Return the owner to whose sessions a list keeps, or nothing if it has everyone's."""
    return "" if everyone_s else ctx.actor.name


def is_own(ctx: AppContext, session: SessionRecord) -> bool:
    """Return whether a session is the user's own. On a laptop, all are."""
    return ctx.store.visibility is None or session.owner == ctx.store.visibility.user


def may_be_shown(ctx: AppContext, event: Event) -> bool:
    """Return whether the user may see an event. A conversation is shown only to its session's owner."""
    if event.type not in CONVERSATION or ctx.store.visibility is None:
        return True
    session = sessions.get(ctx.store, event.session)
    return bool(session and is_own(ctx, session))


def outlines(ctx: AppContext, number: int, *, everyone_s: bool) -> Page[SessionOutline]:
    """Return one page of the actor's sessions, or of everyone's."""
    owner = owner_shown(ctx, everyone_s)
    page = paging.fetched(
        lambda offset, limit: sessions.page_of(ctx.store, ctx.repository, owner, offset, limit),
        number,
        SESSIONS_ON_A_PAGE,
    )
    return page.map(lambda session: outline(ctx, session))


def recent_outlines(ctx: AppContext, limit: int) -> list[SessionOutline]:
    """Return the sessions that were last active, the latest first."""
    return [outline(ctx, session) for session in sessions.recent(ctx.store, ctx.repository, limit)]


def outline_of(ctx: AppContext, name: str, *, everyone_s: bool) -> SessionOutline:
    """Return one session's outline. Raise NotAllowed for someone else's, unless `everyone_s`."""
    session = find_session(ctx, name)
    if not (everyone_s or is_own(ctx, session)):
        raise NotAllowed("This session is someone else's.", "A reviewer can see what it ran.")
    return outline(ctx, session)


def steps(ctx: AppContext, session: SessionRecord, number: int, *, failed: bool) -> Page[TimelineStep]:
    """Return one page of a session's timeline, or with `failed` of its failures alone."""
    store, conversation = ctx.store, is_own(ctx, session)
    page = paging.fetched(
        lambda *window: timeline.page_of(store, session.id, *window, failed=failed, conversation=conversation),
        number,
        _EVENTS_ON_A_PAGE,
    )
    taught, proved = defaultdict[str, dict[str, LearnedMemory]](dict), defaultdict[str, dict[str, Memory]](dict)
    for identity, episode in episodes.of_session(store, session.id):
        if memory := memories.by_identity(store, ctx.repository, identity):
            proof = episode.events[-1] if episode.remedy else ""
            taught[episode.events[0]][memory.id], proved[proof][memory.id] = LearnedMemory(memory, proof), memory
    told, handed = defaultdict(list), defaultdict(list)
    for push in recalls.of_session(store, session.id):
        if memory := memories.get(store, str(push["memory"])):
            told[push["event"]].append(PushedMemory(memory, bool(push["delivered"])))
        elif work := pushed_work(ctx, push):
            handed[push["event"]].append(work)
    return page.map(
        lambda event: TimelineStep(
            with_excerpt(event),
            told[event.id],
            handed[event.id],
            [*taught[event.id].values(), *map(LearnedMemory, _drawn_from(ctx, event))],
            list(proved[event.id].values()),
        )
    )


def pushed_work(ctx: AppContext, push: dict[str, object]) -> PushedWork | None:
    """Return the work that a logged push told of, or None if it was of a memory or of something since erased."""
    name, delivered = str(push["memory"]), bool(push["delivered"])
    if push["moment"] == "working_memory":
        return PushedWork("working_memory", name, "", delivered)
    if session := sessions.get(ctx.store, name):
        return PushedWork("handoff", name, outline(ctx, session).opening, delivered)
    task = tasks.get(ctx.store, name) if ctx.has_checkout else None  # on a server, reading tasks takes a higher role
    return PushedWork("task", name, task.state.objective, delivered) if task else None


def page_holding(ctx: AppContext, session: SessionRecord, event: str) -> int:
    """Return the number of the timeline page that an event is on."""
    position = timeline.position_of(ctx.store, session.id, readable(event), conversation=is_own(ctx, session))
    return position // _EVENTS_ON_A_PAGE + 1


def outline(ctx: AppContext, session: SessionRecord) -> SessionOutline:
    """Return a session's outline. Someone else's opens with its first command, and never with a prompt."""
    store = ctx.store
    asked = timeline.first_of(store, session.id, "prompt", "plan") if is_own(ctx, session) else None
    ran = None if asked else timeline.first_of(store, session.id, "command")
    opening = intent_of(asked) if asked else ran.command if ran else ""
    return SessionOutline(session, opening, *timeline.counts(store, session.id))


def _drawn_from(ctx: AppContext, event: Event) -> list[Memory]:
    cited = knowledge.citing(ctx.store, ctx.repository, event.id) if event.type in CONVERSATION else []
    return [memory for memory in cited if memory.kind != "summary"]
