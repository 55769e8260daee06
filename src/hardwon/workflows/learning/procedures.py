"""Keeps a repository's learned procedures in step with its sessions.

They are drawn again only when a session brings news of a chore, and then from the latest sessions' stored requests.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from hardwon.govern import gate
from hardwon.learn.procedures.chores import Chore, chores_in
from hardwon.learn.procedures.runs import ChoreRun, runs_in
from hardwon.learn.procedures.to_memory import is_outdated, latest_requests, procedure_from, to_compare
from hardwon.model.actors import SYSTEM
from hardwon.model.journal.events import Event
from hardwon.model.learning.chores import ChoreRequest, longest_cue
from hardwon.model.memories.memory import Memory
from hardwon.model.settings import Settings
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import sessions, timeline
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import chore_requests, episodes
from hardwon.store.memories import memories, procedures
from hardwon.workflows.learning.learner import ISOLATED_HOSTS

_SESSIONS_WEIGHED = 200
_LONGEST_RUN = 4 * 3600
_WITHDRAWN = "its runs no longer show it"


def note_requests(store: Store, session: SessionRecord, requests: list[ChoreRequest], since: float) -> None:
    """Store a session's requests from a time on, and note any news of a chore. Call inside a transaction."""
    if session.thinned:  # what it showed when it was whole stays
        return
    requests = [] if session.host in ISOLATED_HOSTS else requests  # no person is known to have asked
    known = chore_requests.of_sessions(store, [session.id], since)
    changed = [each for each in requests if each not in known] + [each for each in known if each not in requests]
    if not changed:
        return
    chore_requests.replace(store, session.id, requests, since)
    cues = [cue for memory in procedures.learned(store, session.repository) for cue in memory.details["cues"]]
    if any(request.actions or longest_cue(cues, request.terms) for request in changed):
        chore_requests.set_news(store, session.repository, has_news=True)


def draw_procedures(store: Store, repository: str, settings: Settings) -> None:
    """Admit, renew and withdraw the repository's procedures, if there is news.

    The runs are read before the write lock is taken. If one is erased meanwhile, the work waits for the next pass.
    """
    if not chore_requests.has_news(store, repository):
        return
    weighed = {session.id for session in sessions.recent(store, repository, _SESSIONS_WEIGHED)}
    weighed |= {name for memory in procedures.learned(store, repository) for name in memory.cited("session")}
    found = list(_drafts(store, repository, chores_in(chore_requests.of_sessions(store, weighed))))
    with store.transaction():
        if not all(_is_still_there(store, draft) for _, draft, _ in found):
            return
        earlier = procedures.learned(store, repository)
        # One that keeps its action has first claim on its memory.
        found.sort(key=lambda each: all(memory.fingerprint != each[1].fingerprint for memory in earlier))
        for chore, draft, runs in found:
            existing = _same_chore(earlier, chore, draft)
            earlier = [memory for memory in earlier if memory is not existing]
            cues = existing.details["cues"] if existing and chore.is_told_by(existing.details["cues"]) else chore.cues
            _keep(store, existing, draft._replace(details=draft.details | {"cues": cues}), runs, settings)
        for memory in earlier:
            is_own = any(sessions.get(store, name) for name in memory.cited("session"))  # and not another store's
            if memory.derived and is_own and memory.status in ("active", "pending"):
                gate.withdraw(store, repository, memory.identity, _WITHDRAWN)
        chore_requests.set_news(store, repository, has_news=False)


def _drafts(store: Store, repository: str, chores: Sequence[Chore]) -> Iterator[tuple[Chore, Memory, list[ChoreRun]]]:
    """Yield a procedure for each chore that has one, unless an earlier one tells of the same requests."""
    taken: set[str] = set()
    read = cache(partial(_run_of, store))
    for chore in chores:
        if 2 * sum(request.prompt in taken for request in chore.done) >= len(chore.done):
            continue
        runs = to_compare(
            [run for each in latest_requests(chore) if (run := read(each.session, each.prompt, each.time))]
        )
        if draft := procedure_from(chore, runs, partial(_fix_for, store, repository)):
            taken |= chore.asked
            session = sessions.get(store, chore.done[-1].session)
            yield chore, draft._replace(repository=repository, owner=session.owner if session else ""), runs


def _run_of(store: Store, session: str, prompt: str, time: float) -> ChoreRun | None:
    events = timeline.latest(store, session, since=time, until=time + _LONGEST_RUN)
    return next((run for run in runs_in(events) if run.prompt.id == prompt), None)


def _fix_for(store: Store, repository: str, failure: Event) -> Memory | None:
    """Return the active fix that was learned from this failure. One that waits for review is not passed on."""
    taught = (
        identity for identity, episode in episodes.of_session(store, failure.session) if episode.events[0] == failure.id
    )
    fixes = (memories.by_identity(store, repository, identity) for identity in taught)
    return next((fix for fix in fixes if fix and fix.remedy and fix.status == "active"), None)


def _is_still_there(store: Store, draft: Memory) -> bool:
    events = draft.cited("event", "prompt")
    gone = [*(("event", name) for name in events), *(("memory", name) for name in draft.cited("memory"))]
    return not tombstones.exists(store, gone)


def _same_chore(earlier: list[Memory], chore: Chore, draft: Memory) -> Memory | None:
    """Return the procedure that has the draft's action, or else was drawn from prompts that ask for the same."""
    same = [memory for memory in earlier if memory.fingerprint == draft.fingerprint]
    same += [memory for memory in earlier if len(chore.asked.intersection(memory.cited("prompt"))) >= 2]
    return same[0] if same else None


def _keep(store: Store, existing: Memory | None, draft: Memory, runs: list[ChoreRun], settings: Settings) -> None:
    if existing is None:
        # The gate lets newer evidence teach an erased lesson again; this one would quote the old.
        if not tombstones.exists(
            store, [("identity", draft.repository, store.digest(draft.fingerprint))], draft.created_at
        ):
            gate.admit(store, draft, settings)
    elif memories.versions(store, existing.id)[-1].author == SYSTEM.kind:  # what a person has rewritten is theirs
        draft = draft._replace(fingerprint=existing.fingerprint)
        old, new = existing.details, draft.details
        if is_outdated(existing, draft, runs):
            gate.renew(store, existing, draft, settings)
        elif (
            procedures.quotes_a_retired_fix(store, existing)
            or old["cues"] != new["cues"]
            or not set(old["pitfalls"]).issuperset(new["pitfalls"])
        ):
            gate.admit(store, draft, settings)
        else:  # other runs of the same steps make no new version
            same = draft._replace(title=existing.title, text=existing.text, details=existing.details)
            gate.admit(store, same, settings)
