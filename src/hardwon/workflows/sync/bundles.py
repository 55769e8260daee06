"""Packs a memory with its evidence to leave a store, and checks the bundle as it enters another."""

from collections.abc import Callable

from hardwon.govern import imported
from hardwon.govern.sync import shared_signals
from hardwon.govern.type_check import check_types
from hardwon.learn.fixes.to_memory import draft_memory
from hardwon.model.ids import fingerprint
from hardwon.model.journal.events import Event
from hardwon.model.learning.episodes import Episode
from hardwon.model.memories.confidence import EFFECTS
from hardwon.model.memories.memory import Memory
from hardwon.model.sync import CONCURRENT_EDIT, Bundle, Json
from hardwon.privacy.local_paths import with_each_text
from hardwon.privacy.screening import steering_in
from hardwon.privacy.text import readable
from hardwon.runs.excerpt import excerpt
from hardwon.runs.risk.supply import what_it_brings_in
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.journal import sessions, timeline
from hardwon.store.learning import episodes
from hardwon.store.sync import evidence
from hardwon.workflows.core.redaction import NAMES

# What a bundle that is not as it should be raises, on its way in.
DAMAGE = (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError)
_SOURCES_THAT_TRAVEL = ("commit", "file", "url", "memory", "session", CONCURRENT_EDIT)
_MOST_EPISODES, _MOST_EVENTS = 50, 20


def pack(store: Store, memory: Memory, *, own_only: bool) -> Bundle:
    """Return a memory bundled with its evidence.

    With `own_only`, what was received is not passed on: its author may since have erased it.
    """
    found = own_episodes(store, memory) if own_only else episodes.of_memory(store, memory.repository, memory.identity)
    received = {} if own_only else evidence.of_memory(store, memory.id)
    cited = memory.cited("event")
    # However many edits came between, the run that passed is the proof.
    proof = next((episode.events[-1] for episode in found if list(episode.events[:1]) == cited[:1]), "")
    kept = sorted(cited, key=lambda name: name != proof)[:_MOST_EVENTS]
    events = (received.get(name) or timeline.get(store, name) for name in cited if name in kept)
    runs = tuple(_as_evidence(event) for event in events if event and event.type in ("command", "edit"))
    sent = {event.id for event in runs}
    sources = tuple(source for source in memory.sources if source.type in _SOURCES_THAT_TRAVEL or source.id in sent)
    memory = memory.without_details("quotations")  # of a conversation
    memory = memory._replace(repository="", identity="", sources=sources, offered_at=None)
    return Bundle(memory, tuple(episode for episode in found if episode.is_sound or memory.approver), runs)


def own_episodes(store: Store, memory: Memory) -> list[Episode]:
    """Return a memory's episodes that come from this store's own sessions."""
    found = episodes.of_memory(store, memory.repository, memory.identity)
    return [episode for episode in found if sessions.get(store, episode.session)][:_MOST_EPISODES]


def _as_evidence(event: Event) -> Event:
    """Return an event stripped to what serves as evidence.

    A command's `changes` hold every dirty file, and the output of one that passed proves nothing more.
    """
    failed = event.reading if event.reading and event.reading.verdict == "failed" else None
    kept = ("session", "directory", "command", "exit_code", "paths", "commit", "platform", "reading")
    bare = Event(event.id, event.type, event.time, event.host, "", **{name: getattr(event, name) for name in kept})
    return bare._replace(output=excerpt(event.output, failed.signatures) if failed else "")


def reworded(data: Json, change: Callable[[str], str], spared: frozenset[str] = frozenset()) -> Bundle:
    """Return the bundle with `change` applied to each text, except in the `spared` fields.

    A lesson's fingerprint comes from its words, so it is taken anew, and episodes of any other are left out.
    """
    bundle = Bundle.from_dict(with_each_text(data, change, spared))
    if not bundle.episodes:
        return bundle
    lesson = bundle.episodes[0].lesson
    alike = tuple(episode for episode in bundle.episodes if episode.lesson == lesson)
    return bundle._replace(memory=bundle.memory._replace(fingerprint=fingerprint(lesson)), episodes=alike)


def unpack(data: Json, redact: Callable[[str], str]) -> Bundle:
    """Return a received bundle, redacted under this store's rules and less any evidence that tries to steer.

    Raise one of DAMAGE if it is malformed.
    """
    memory, found, events, signals = reworded(with_each_text(data, readable), redact, NAMES)
    imported.require_sound(memory)
    signals = tuple(signal for signal in signals if signal.kind in EFFECTS)  # a newer Hardwon may know more kinds
    for record in (*found, *events, *signals):
        check_types(record)
    if not memory.fingerprint or not all(episode.events for episode in found):
        raise ValueError("a damaged bundle")
    if found:
        # The memory is what is screened and reviewed, so no episode may carry a remedy that it does not show.
        shown = memory.remedy and memory.remedy.identity
        if not memory.rules.from_episodes or any((e.remedy and e.remedy.identity) != shown for e in found):
            raise ValueError("the episodes of another memory")
        if not draft_memory(found).details.keys() - {"hearsay"} <= memory.details.keys():
            raise ValueError("a fix that a hook could not word")
    return Bundle(
        memory,
        tuple(episode for episode in found if _adds_nothing_unseen(episode, memory)),
        tuple(_as_evidence(event) for event in events if not steering_in(f"{event.command}\n{event.output}")),
        signals,
    )


def _adds_nothing_unseen(episode: Episode, memory: Memory) -> bool:
    """Return whether an episode neither steers nor brings in anything that the memory does not show.

    The memory may be drawn again from this episode, whose patch could have come with other commands.
    """
    brought, shown = (remedy and what_it_brings_in(remedy) for remedy in (episode.remedy, memory.remedy))
    return (not brought or brought == shown) and not steering_in(draft_memory([episode]).wording)


def keep_evidence(store: Store, memory: Memory, bundle: Bundle) -> Memory | None:
    """Save a bundle's evidence under `memory`. If any episode was new, return the draft that they all add up to."""
    for event in bundle.evidence:
        if not timeline.get(store, event.id) and not tombstones.exists(store, [("event", event.id)]):
            evidence.add(store, memory.id, event)
    is_same_lesson = store.digest(bundle.memory.fingerprint) == memory.identity
    news = [episode for episode in bundle.episodes if is_same_lesson and _is_news(store, episode)]
    for episode in news:
        episodes.save(store, memory.repository, episode)
    found = episodes.of_memory(store, memory.repository, memory.identity) if news else []
    return draft_memory(sound) if (sound := [episode for episode in found if episode.is_sound]) else None


def _is_news(store: Store, episode: Episode) -> bool:
    mark = ("episode", episode.session, episode.signature.exact)
    if sessions.get(store, episode.session) or tombstones.exists(store, [mark]):
        return False
    for _, known in episodes.of_session(store, episode.session):
        if (known.events[0], known.signature.exact) == (episode.events[0], episode.signature.exact):
            # A grade may rise, and a note on a failure may give way to its fix.
            may_replace = known.lesson == episode.lesson or known.remedy is None
            return known != episode and may_replace and (known.hearsay or not episode.hearsay)
    return True


def drop_received_evidence(store: Store, memory: Memory) -> None:
    """Remove the evidence and signals that the team sent for a memory. No tombstone is left, so they may come again."""
    evidence.clear(store, memory.id)
    shared_signals.take_from_team(store, memory, ())
    for episode in episodes.of_memory(store, memory.repository, memory.identity, limit=2**31):
        if not sessions.get(store, episode.session):
            episodes.remove(store, episode)
