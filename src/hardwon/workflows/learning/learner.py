"""Learns from a session's events, one at a time: follows its failures, and files how each one ended."""

import posixpath
from collections.abc import Callable, Collection, Sequence
from functools import cache
from itertools import groupby

from hardwon.hosts import HOSTS
from hardwon.learn.fixes import failures
from hardwon.learn.fixes.explanations import weakness
from hardwon.learn.fixes.failures import OpenFailure
from hardwon.learn.fixes.misses import is_miss
from hardwon.model.ids import fingerprint
from hardwon.model.journal.events import CI_HOST, UNTRUSTED_HOSTS, Event
from hardwon.model.journal.run_results import Signature
from hardwon.model.learning.episodes import Episode
from hardwon.model.memories.memory import Anchor, Memory
from hardwon.model.settings import Settings
from hardwon.model.workspace.checkouts import Checkout
from hardwon.runs.commands.parser import parse_command
from hardwon.runs.relevance import may_close
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import sessions, timeline
from hardwon.store.learning import episodes, occurrences
from hardwon.store.memories import memories, signals
from hardwon.store.recall import recalls
from hardwon.workflows.core.context import AppContext

WINDOW = 200  # events; a failure older than this is no longer followed
_MOST_NOTES_FOR_A_RUN = 3
ISOLATED_HOSTS = {CI_HOST, *UNTRUSTED_HOSTS, *(host.name for host in HOSTS if host.isolated)}


def learn_from_latest(ctx: AppContext, event: Event) -> None:
    """Learn from an event that has just been appended to its session. Call inside a transaction."""
    store, live = ctx.store, ctx.checkout if ctx.has_checkout else None
    learner = Learner(store, ctx.repository, ctx.settings, live)
    learner.learn(
        event, lambda: [other for other in timeline.latest(store, event.session, WINDOW + 1) if other.id != event.id]
    )
    learner.finish()


class Learner:
    """A learner of fixes from one repository's events. Call it inside a transaction, and end with `finish`."""

    def __init__(
        self,
        store: Store,
        repository: str,
        settings: Settings,
        live: Checkout | None = None,
        ignored: Collection[str] = (),
    ) -> None:
        """Set up the learner.

        `live` is the checkout, if it is as it was when the events happened. The `ignored` sessions are not consulted.
        """
        self._ignored = ignored
        self.store, self.repository, self.settings, self.live = store, repository, settings, live
        self.touched: set[str] = set()  # identities of the memories whose episodes have changed
        self._is_hearsay = False

    def learn(self, event: Event, history: Callable[[], Sequence[Event]]) -> None:
        """Open or close episodes for one event.

        `history` gives the session's events before this one. It is called only when they are needed.
        """
        history, self._is_hearsay = cache(history), event.host in UNTRUSTED_HOSTS
        if event.type == "command":
            self._close_episodes(event, history)
            self._note_failures(event, history)
        elif event.type in ("message", "session_end"):
            self._end_turn(event, history)

    def finish(self) -> None:
        """Draft again each memory whose episodes have changed, or withdraw it if they no longer support it."""
        for identity in sorted(self.touched):
            from hardwon.govern import gate
            from hardwon.learn.fixes.to_memory import draft_memory, is_settled

            if is_settled(found := episodes.of_memory(self.store, self.repository, identity)):
                if self._is_hearsay and not all(episode.hearsay for episode in found):
                    continue  # it adds nothing to what is known, and must not send that through the gate again
                draft = draft_memory(found)
                anchors = (*draft.anchors, *(_surroundings(self.store, found[-1], self.live) if self.live else ()))
                gate.admit(self.store, draft._replace(repository=self.repository, anchors=anchors), self.settings)
            else:
                gate.withdraw(self.store, self.repository, identity, "its evidence now shows something else")

    def _close_episodes(self, run: Event, history: Callable[[], Sequence[Event]]) -> None:
        still_open = occurrences.still_open(self.store, run.session)
        if not may_close(run, still_open):
            return
        from hardwon.learn.fixes.episodes import conclude

        bystanders = cache(lambda since: self._bystanders(run, since))
        for failure in failures.open_failures(still_open):
            over, episode = conclude(failure, history(), run, bystanders)
            if episode:
                self._save(episode)
            if over:
                occurrences.close(self.store, run.session, failure.signature, run.time)

    def _note_failures(self, run: Event, history: Callable[[], Sequence[Event]]) -> None:
        for occurrence in failures.occurrences_in(run):
            occurrence = occurrence._replace(despite=failures.ran_just_before(history(), run, occurrence.signature))
            occurrences.add(self.store, self.repository, occurrence, run.time)
            known = self._answering(occurrence.signature)
            known = [(identity, episode) for identity, episode in known if not episode.holds_for]
            worked_here = {identity for identity, episode in known if episode.session == run.session}
            for identity, episode in dict(known).items():
                is_news = identity not in worked_here and episode.time < run.time and not self._is_hearsay
                missed = is_news and is_miss(episode.remedy, occurrence, [*history(), run])
                if missed and (memory := self._memory(identity)):
                    signals.add(self.store, memory.id, "missed", run.session, run.time)

    def _answering(self, signature: Signature) -> episodes.Keyed:
        found = episodes.answering(self.store, self.repository, signature)
        return [(identity, episode) for identity, episode in found if episode.session not in self._ignored]

    def _memory(self, identity: str) -> Memory | None:
        return memories.by_identity(self.store, self.repository, identity)

    def _end_turn(self, event: Event, history: Callable[[], Sequence[Event]]) -> None:
        # No earlier episode can be of this turn, and a long session has many.
        prompt = timeline.last_before(self.store, event.session, "prompt", event.time)
        recent = episodes.of_session(self.store, event.session, after=prompt.time - 1 if prompt else 0)
        concluded = [episode for _, episode in recent]
        if unexplained := [episode for episode in concluded if episode.remedy and not episode.cause]:
            from hardwon.learn.fixes.causes import stated_cause

            turn_began = max((earlier.time for earlier in history() if earlier.type == "prompt"), default=0)
            for episode in unexplained:
                if episode.time >= turn_began and (cause := stated_cause(episode, event.text)):
                    self._save(episode._replace(cause=cause))
        if event.agent:  # its parent may yet mend what still fails
            return
        still_open = failures.open_failures(occurrences.still_open(self.store, event.session))
        settled = {
            each.signature.exact
            for each in still_open
            if episodes.is_concluded(self.store, event.session, each.signature)
        }
        for _, of_one_run in groupby(still_open, key=lambda failure: failure.events[0]):
            self._note_known(event, list(of_one_run)[:_MOST_NOTES_FOR_A_RUN], settled, history)

    def _note_known(
        self, event: Event, found: list[OpenFailure], settled: set[str], history: Callable[[], Sequence[Event]]
    ) -> None:
        for failure in found:
            answers = self._answering(failure.signature)
            has_fix = any(episode.remedy and episode.grade != "suspect" for _, episode in answers)
            if failure.signature.exact not in settled and not has_fix:
                seen = occurrences.of_signature(self.store, self.repository, failure.signature)
                elsewhere = any(
                    s.signature.exact == failure.signature.exact
                    for s in seen
                    if s.session != event.session and s.session not in self._ignored
                )
                if note := failures.known_failure(failure, history(), seen_elsewhere=elsewhere):
                    self._save(note)

    def _save(self, episode: Episode) -> None:
        store = self.store
        if tombstones.exists(store, [("episode", episode.session, episode.signature.exact)]):
            return
        for identity, earlier in self._answering(episode.signature):
            same_failure = earlier.events[0] == episode.events[0] and earlier.signature.exact == episode.signature.exact
            is_outdone = weakness(episode.notes) < weakness(earlier.notes)
            if same_failure and earlier.remedy and earlier.lesson != episode.lesson and not is_outdone:
                return  # a later, wider run may raise the grade, but its further edits are not the fix
            is_sound_fix = episode.remedy and episode.grade != "suspect" and not self._is_hearsay
            if same_failure or (earlier.outcome == "known" and is_sound_fix):
                episodes.remove(store, earlier)
                self.touched.add(identity)
        identity = store.digest(fingerprint(episode.lesson))
        if memory := self._memory(identity):  # it took a second try, and was no miss after all
            signals.withdraw(store, memory.id, episode.session)
        prompted = recalls.was_pushed(store, episode.session, identity, episode.time)
        self.touched.add(
            episodes.save(store, self.repository, episode._replace(prompted=prompted, hearsay=self._is_hearsay))
        )

    def _bystanders(self, run: Event, since: float) -> list[Event]:
        others = [] if run.host in ISOLATED_HOSTS else sessions.alongside(self.store, self.repository, run, since)
        return [
            event
            for other in others
            for event in timeline.latest(self.store, other.id, WINDOW, since=since, until=run.time)
        ]


def _surroundings(store: Store, episode: Episode, checkout: Checkout) -> list[Anchor]:
    signature, remedy = episode.signature, episode.remedy
    # What was missing is not what it depends on.
    failure = timeline.get(store, episode.events[0]) if signature.category == "exception" else None
    calls = [call for command in remedy.commands for call in parse_command(command)] if remedy else []
    scripts = [
        posixpath.normpath(posixpath.join(call.directory, word))
        for call in calls
        for word in call.words
        if remedy and remedy.type == "setup" and call.job == "script" and word.endswith(call.name)
    ]
    if not failure and not scripts:
        return []
    from hardwon.workspace.anchoring import anchor_surroundings

    near = remedy.files[0] if remedy and remedy.files else ""
    return anchor_surroundings(checkout, failure.output if failure else "", scripts, near)
