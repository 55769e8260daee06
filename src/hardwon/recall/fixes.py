"""Finds what is known about a failure, by exact signature only. Silence is a good answer."""

from collections.abc import Sequence

from hardwon.model.episodes import GRADES, Episode, Remedy, Sighting
from hardwon.model.memories import Memory
from hardwon.model.readings import Signature
from hardwon.model.record import Record
from hardwon.recall.judging import is_credible, judged
from hardwon.runs.commands import parse_command
from hardwon.runs.programs import base_name
from hardwon.store import episodes, memories, recalls, sightings
from hardwon.store.connection import Store
from hardwon.workspace.history import History

MOST_HITS = 2


class Hit(Record):
    memory: Memory
    signature: Signature  # the error that it answers, as it reads now
    support: int  # sessions in which it worked, less those in which the error stayed


def find_fixes(
    store: Store, repository: str, history: History, command: str, signatures: Sequence[Signature]
) -> list[Hit]:
    """The best remedy for each error comes before the second best for any. A note on a failure comes last."""
    answers = [_answers(store, repository, history, command, each) for each in signatures if not each.vague]
    ranked = [
        (hit.memory.kind != "fix", place, -hit.support, hit) for hits in answers for place, hit in enumerate(hits)
    ]
    distinct: dict[str, Hit] = {}
    for *_, hit in sorted(ranked, key=lambda entry: entry[:3]):
        remedy = hit.memory.remedy
        distinct.setdefault(remedy.identity if remedy else hit.memory.id, hit)
    return list(distinct.values())[:MOST_HITS]


def _answers(store: Store, repository: str, history: History, command: str, signature: Signature) -> list[Hit]:
    by_memory: dict[str, list[Episode]] = {}
    for identity, episode in episodes.answering(store, repository, signature):
        if _is_same_failure(episode, signature, command):
            by_memory.setdefault(identity, []).append(episode)
    if not by_memory:
        return []
    seen = sightings.of_signature(store, repository, signature)
    silenced = [each for found in by_memory.values() for each in found if each.grade == "suspect" and not each.hearsay]
    hits = []
    for identity, found in by_memory.items():
        memory = memories.by_identity(store, repository, identity)
        if memory is None or memory.status != "active" or not is_credible(store, memory):
            continue
        # A person's approval overrules the suspicion.
        if not (found := [each for each in found if each.is_sound or memory.approver]):
            continue
        if memory.details.get("precedent") and _is_passed_over(store, memory, found, silenced):
            continue
        support = _support(memory.remedy, found, seen)
        if support > 0 and _suits(memory.remedy, command):
            hits.append(Hit(_graded_for(memory, found), signature, support))
    hits.sort(key=_merit)
    usable = []
    for hit in hits:
        if (memory := judged(store, hit.memory, history)).applicability not in ("already_applied", "stale"):
            usable.append(hit._replace(memory=memory))
        if len(usable) == MOST_HITS:
            break
    # A runner-up with far less behind it is noise. So is a second precedent, or a note on a failure that has a fix.
    rest = [hit for hit in usable[1:] if hit.memory.kind == "fix" and not hit.memory.details["precedent"]]
    rest = [hit for hit in rest if 3 * hit.support > usable[0].support]
    return usable[:1] + rest


def _merit(hit: Hit) -> tuple[bool, int, int, float]:
    grade = GRADES.index(hit.memory.details.get("grade", "observed"))
    return hit.memory.kind != "fix", -hit.support, grade, -(hit.memory.verified_at or 0)


def _is_same_failure(episode: Episode, signature: Signature, command: str) -> bool:
    if signature.category == "usage" and command:
        return not _programs(command).isdisjoint(_programs(episode.failed_command))
    return signature.may_be_on_the_line_of(episode.signature)


def _programs(command: str) -> set[str]:
    return {base_name(call.launcher[at]) for call in parse_command(command) for at in (0, -1)}


def _support(remedy: Remedy | None, found: Sequence[Episode], seen: Sequence[Sighting]) -> int:
    worked = {episode.session for episode in found}
    independent = {episode.session for episode in found if not episode.prompted}
    missed = {sighting.session for sighting in seen if remedy and sighting.came_despite(remedy)}
    return max(len(independent), 1) - len(missed - worked)


def _is_passed_over(store: Store, precedent: Memory, found: Sequence[Episode], silenced: Sequence[Episode]) -> bool:
    """Whether the sessions that were shown it, and silenced the rule instead, outnumber those in which it worked."""
    shown = {e.session for e in silenced if recalls.was_pushed(store, e.session, precedent.identity, e.time)}
    return not precedent.approver and len(shown) > len({each.session for each in found})


def _suits(remedy: Remedy | None, command: str) -> bool:
    """A workaround is no help to a command that already is it, or that has another job and nothing that it replaces."""
    if remedy is None or remedy.type != "workaround" or not command or any(w.startswith("cd ") for w in remedy.added):
        return True
    calls = parse_command(command)
    words = tuple(word for call in calls for word in call.words)
    if remedy.is_used_by(words):
        return False
    jobs = {call.job for call in parse_command(remedy.commands[0])}
    return set(remedy.dropped) <= set(words) or not remedy.added or any(call.job in jobs for call in calls)


def _graded_for(memory: Memory, found: Sequence[Episode]) -> Memory:
    """One remedy can be verified for one error and only observed for another."""
    if memory.kind != "fix":
        return memory
    best = min(found, key=lambda episode: GRADES.index(episode.grade))
    return memory._replace(details={**memory.details, "grade": best.grade, "grade_notes": list(best.notes)})
