"""Works out everything that must be erased along with what is to be forgotten. It changes nothing."""

import os
import re
from collections.abc import Callable, Iterable

from hardwon.govern.erasure.matching import TextMatcher, folded, is_searchable
from hardwon.govern.erasure.task_lineage import TaskErasurePlan
from hardwon.model.handoffs.snapshots import WorkspaceSnapshot
from hardwon.model.journal.events import Event
from hardwon.model.learning.episodes import Episode
from hardwon.model.memories.claims import same_words
from hardwon.model.memories.memory import Memory
from hardwon.model.tasks import TaskRecord
from hardwon.store import repositories
from hardwon.store.admin import people
from hardwon.store.admin.tokens import Token
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.handoffs import snapshots
from hardwon.store.journal import journal, sessions, timeline
from hardwon.store.journal.sessions import SessionRecord
from hardwon.store.learning import episodes
from hardwon.store.memories import memories
from hardwon.store.sync import evidence
from hardwon.store.tasks.graphs import GraphThread

# A shorter text turns up by chance in events that have nothing to do with the memory.
_SHORTEST_ECHO = 16
_SHARE_QUOTED = 0.8  # of its words: a quotation has lost its markup, and may be cut short


class ErasurePlan:
    """Everything that one erasure will delete. Each `add_` method also adds what was derived from its target."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.memories: dict[str, Memory] = {}
        self.events: dict[str, Event] = {}
        self.sessions: dict[str, SessionRecord] = {}
        self.episodes: dict[tuple[str, str], tuple[str, Episode]] = {}
        self.snapshots: set[str] = set()
        self.tasks = TaskErasurePlan(store)
        self.repositories: set[str] = set()
        self.people: set[str] = set()
        self.names: set[str] = set()  # of checkouts and remotes
        self.envelopes: set[str] = set()  # of events whose tool, model or agent is itself to be forgotten
        self.unlearnable: set[str] = set()  # memories that their evidence must not teach again
        self.tokens: list[Token] = []  # of the people, on a team's server
        self.target: dict[str, str] = {}  # for the audit log: what sort of thing was named, and its id if it has one
        self.unsearched: dict[str, list[str]] = {}  # each snapshot's files that are not text
        self.copies_left: set[str] = set()  # sessions of other repositories that keep copies of what goes
        self.matches_a_user = False

    def __bool__(self) -> bool:
        return bool(
            self.snapshots
            or self.tasks
            or self.memories
            or self.events
            or self.sessions
            or self.repositories
            or self.people
            or self.names
        )

    def add_memory(self, memory: Memory) -> None:
        """Add a memory that is named outright, with the events that it quotes or that only repeat it.

        From those, a model or an extractor could draw it again in other words.
        """
        self._add_chosen(memory)
        versions = [version.memory for version in memories.versions(self.store, memory.id)]
        quotations = [text for version in versions for text in _quotations_in(version)]
        texts = {same_words(text) for text in (*quotations, *(version.text for version in versions))}
        if echoes := [text for text in texts if len(text) >= _SHORTEST_ECHO]:
            matches = TextMatcher(*echoes)
            for session in sessions.everywhere(self.store):
                if session.repository == memory.repository:
                    self._add_matching_events(session, matches)
        for source in memory.sources:
            event = timeline.get(self.store, source.id) if source.type in ("prompt", "event") else None
            if event and (source.type == "prompt" or any(_is_quoted_from(event, text) for text in quotations)):
                self.add_event(event)

    def add_event(self, event: Event) -> None:
        """Add an event, and the memories and episodes that cite it or may quote it."""
        if event.id in self.events:
            return
        self.events[event.id] = event._replace(output="", changes=())
        self._add_citing(event.id)
        for identity, episode in episodes.of_session(self.store, event.session):
            if event.id in episode.events or self._may_quote(episode, event):
                self._add_episode(identity, episode)

    def add_session(self, session: SessionRecord) -> None:
        """Add a session with its events, episodes and workspace snapshots, and the memories that rest on them."""
        self.sessions[session.id] = session
        self.add_snapshots(lambda snapshot: session.id in snapshot.sessions)
        self._add_citing(session.id)
        for identity, episode in episodes.of_session(self.store, session.id):
            self._add_episode(identity, episode)
        for event in timeline.of_session(self.store, session.id):
            self.events[event.id] = event._replace(changes=())
            self._add_citing(event.id)

    def add_repository(self, repository: str) -> None:
        """Add a repository with its sessions, memories, tasks and workspace snapshots."""
        self.repositories.add(repository)
        self.add_snapshots(lambda snapshot: snapshot.repository == repository)
        self.add_tasks(lambda task: task.repository == repository)
        for session in sessions.recent(self.store, repository, limit=2**31):
            self.add_session(session)
        for memory in memories.of_repository(self.store, repository):
            self._add_chosen(memory)

    def add_person(self, name: str) -> None:
        """Add a person, and the sessions, memories, tasks and workspace snapshots that they own."""
        self.people.add(name)
        self.add_snapshots(lambda snapshot: snapshot.owner == name)
        self.add_tasks(lambda task: task.owner == name)
        for session in sessions.everywhere(self.store):
            if session.owner == name:
                self.add_session(session)
        for memory in memories.everywhere(self.store):
            if memory.owner == name:
                self._add_chosen(memory)

    def add_tasks(self, is_wanted: Callable[[TaskRecord | GraphThread], bool]) -> None:
        """Add the wanted tasks and graph threads, and the memories that cite those tasks."""
        self.tasks.add(is_wanted, is_wanted)
        self._add_citing_tasks()

    def add_matching(self, matches: TextMatcher) -> None:
        """Add everything, in any repository, that holds a text which `matches` accepts."""
        for session in sessions.everywhere(self.store):
            if matches("\n".join((session.host_id, session.worktree, session.transcript))):
                self.add_session(session)
            else:
                self._add_matching_events(session, matches)
        self.add_snapshots(lambda snapshot: self._search_snapshot(snapshot, matches))
        self.tasks.add_matching(matches)
        self._add_citing_tasks()
        for identity, episode in episodes.everywhere(self.store):
            if matches(_text_of(episode.to_dict())):
                self._add_episode(identity, episode)
        for memory in memories.everywhere(self.store):
            records = [version.memory.to_json() for version in memories.versions(self.store, memory.id)]
            records += [event.to_dict() for event in evidence.of_memory(self.store, memory.id).values()]
            if any(matches(_text_of(record)) for record in records):
                self._add_chosen(memory)
        for known in repositories.known(self.store):
            self.names.update(filter(matches, (*known.remotes, *(checkout.path for checkout in known.checkouts))))
        self.matches_a_user = any(map(matches, people.names(self.store)))

    def add_copies(self) -> None:
        """Add the copies of the plan's events that a session which worked in several repositories left in the others.

        A whole session takes only those in the folders above it. The rest are other repositories' own history.
        """
        named = set(self.events)
        for name in {event.session for event in self.events.values()}:
            if not (session := self.sessions.get(name) or sessions.get(self.store, name)):
                continue
            for part in sessions.parts_of(self.store, session.host, session.host_id):
                if part.id == name or part.id in self.sessions:
                    continue
                is_above = bool(part.worktree) and session.worktree.startswith(os.path.join(part.worktree, ""))
                pairs = journal.copies_in(self.store, name, part.id)
                for copy in filter(None, (timeline.get(self.store, copy) for event, copy in pairs if event in named)):
                    if is_above or name not in self.sessions:
                        self.add_event(copy)
                    else:
                        self.copies_left.add(part.id)

    def _add_matching_events(self, session: SessionRecord, matches: Callable[[str], bool]) -> None:
        for event in timeline.of_session(self.store, session.id, outputs=True):
            if matches(_text_of(event.to_dict())):
                self.add_event(event)
                if matches("\n".join((event.tool, event.model, event.agent))):
                    self.envelopes.add(event.id)

    def add_tombstoned(self, witness: Store) -> None:
        """Add all that the tombstones in `witness` name. It may be this store, or the one that this replaces."""
        self.add_snapshots(lambda snapshot: tombstones.exists(witness, [("stash", snapshot.id)]))
        self.tasks.add_tombstoned(witness)
        for session in sessions.everywhere(self.store):
            if tombstones.exists(witness, [("session", session.host, session.host_id)], session.started_at):
                self.add_session(session)
                continue
            for event in timeline.of_session(self.store, session.id):
                if tombstones.exists(witness, [("event", event.id)]):
                    self.add_event(event)
        everyone = set(people.names(self.store))
        for memory in memories.everywhere(self.store):
            everyone.add(memory.approver)
            if tombstones.exists(witness, [("memory", memory.id)]):
                self.add_derived(memory)
        self.people.update(name for name in everyone if tombstones.exists(witness, [("person", name)]))
        for identity, episode in episodes.everywhere(self.store):
            if tombstones.exists(witness, [("episode", episode.session, episode.signature.exact)]):
                self._add_episode(identity, episode)
        for known in repositories.known(self.store):
            names = (*known.remotes, *(checkout.path for checkout in known.checkouts))
            self.names.update(name for name in names if tombstones.exists(witness, [("name", name)]))

    def add_snapshots(self, is_wanted: Callable[[WorkspaceSnapshot], bool]) -> None:
        self.snapshots.update(snapshot.id for snapshot in snapshots.everywhere(self.store) if is_wanted(snapshot))

    def _search_snapshot(self, snapshot: WorkspaceSnapshot, matches: TextMatcher) -> bool:
        """Return whether a snapshot holds the text, and note its files that could hide it."""
        if matches("\n".join((snapshot.note, snapshot.branch, *snapshot.left_out))):
            return True
        for redacted_path, file in zip(snapshot.files, snapshots.files_of(self.store, snapshot.id), strict=False):
            contents = {content.data for content in file[1:] if content}
            if matches(file.path) or any(map(matches.in_file, contents)):
                return True
            if not all(map(is_searchable, contents)):
                self.unsearched.setdefault(snapshot.id, []).append(redacted_path)
        return False

    def _add_chosen(self, memory: Memory) -> None:
        self.unlearnable.add(memory.id)
        self.add_derived(memory)
        for episode in episodes.of_memory(self.store, memory.repository, memory.identity, limit=2**31):
            self._add_episode(memory.identity, episode)

    def add_derived(self, memory: Memory) -> None:
        """Add a memory and all that cite it, directly or not, without barring them from being learned again."""
        waiting = [memory]
        while waiting:
            if (memory := waiting.pop()).id not in self.memories:
                self.memories[memory.id] = memory
                waiting += self._citing(memory.id)

    def _add_citing(self, source: str) -> None:
        for memory in self._citing(source):
            self.add_derived(memory)

    def _add_citing_tasks(self) -> None:
        for task in self.tasks.tasks:
            self._add_citing(task)

    def _citing(self, source: str) -> list[Memory]:
        return memories.get_many(self.store, memories.citing(self.store, source))

    def _add_episode(self, identity: str, episode: Episode) -> None:
        self.episodes[episode.events[0], episode.signature.exact] = (identity, episode)
        repository = episodes.repository_of(self.store, episode)  # a teammate's has no session here
        if memory := memories.by_identity(self.store, repository, identity):
            self.add_derived(memory)

    def _may_quote(self, episode: Episode, event: Event) -> bool:
        """Return whether the episode may quote the event: its attempts and cause come from events it does not cite."""
        if event.type == "message":
            return bool(episode.cause) and event.time >= episode.time
        first = timeline.get(self.store, episode.events[0]) if episode.attempts else None
        return bool(first and first.time <= event.time <= episode.time)


def _quotations_in(memory: Memory) -> list[str]:
    """Return the words of a conversation that a finding, or a model's proposal, was taken from."""
    if memory.kind == "finding":
        return [memory.text]
    # A proposed rule quotes corrections, which are memories of their own and stay.
    return [] if memory.kind == "policy" else memory.details.get("quotations", [])


def _is_quoted_from(event: Event, quotation: str) -> bool:
    quoted, said = (set(re.findall(r"[^\W_]+", folded(text))) for text in (quotation, event.text))
    return bool(quoted) and len(quoted & said) >= _SHARE_QUOTED * len(quoted)


def _text_of(value: object) -> str:
    return "\n".join(_leaves(value))


def _leaves(value: object) -> Iterable[str]:
    """Yield the string values, and no keys: a search for "output" must not match every event by a field's name."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
