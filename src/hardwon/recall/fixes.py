"""Finds what is known about a failure, by its signature, and keeps what fits the command. Silence is a good answer."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress

from hardwon.model.journal.run_results import FailureOccurrence, Signature
from hardwon.model.learning.episodes import GRADES, HOLDS_FOR, Episode, Remedy
from hardwon.model.memories.memory import Memory
from hardwon.model.record import Record
from hardwon.recall.applicability import is_credible, with_track_record, with_verdict
from hardwon.recall.ready_commands import FailedRun, fitted
from hardwon.store.connection import Store
from hardwon.store.learning import episodes, occurrences
from hardwon.store.memories import memories
from hardwon.store.recall import recalls
from hardwon.workspace.history import GitHistory

MOST_HITS = 2
_MOST_EPISODES_FITTED = 5
Lends = Callable[[str], bool]  # whether a repository's lessons about the machine may be used elsewhere


class FixHit(Record):
    """A memory that answers one of a run's errors."""

    memory: Memory
    signature: Signature  # the error that it answers, as it reads now
    support: int  # sessions in which it worked, less those in which the error stayed


def find_fixes(
    store: Store, repository: str, history: GitHistory, run: FailedRun, lends: Lends | None = None
) -> list[FixHit]:
    """Return the best remedy for each error, then the second best for any. A note on a failure comes last.

    With `lends`, an error that this repository has no answer to may get a lesson about the machine from another.
    """
    hits = best_fixes(store, repository, history, run, lends)
    return [hit._replace(memory=with_track_record(store, hit.memory)) for hit in hits]


def best_fixes(
    store: Store, repository: str, history: GitHistory, run: FailedRun, lends: Lends | None = None
) -> list[FixHit]:
    """Return what `find_fixes` does, without the memories' current confidence, conflicts, usage and signals."""
    errors = [signature for signature in run.signatures if not signature.vague]
    answers = store.together(*(partial(_answers, store, repository, history, run, error) for error in errors))
    if lends:
        answers = [
            hits or _borrowed(store, repository, history, run, signature, lends)
            for hits, signature in zip(answers, errors, strict=True)
        ]
    # A command costs nothing to try, and a precedent must be adapted.
    ranked = [
        (hit.memory.kind != "fix", place, bool(hit.memory.details.get("precedent")), -hit.support, hit)
        for hits in answers
        for place, hit in enumerate(hits)
    ]
    distinct: dict[object, FixHit] = {}
    for *_, hit in sorted(ranked, key=lambda entry: entry[:4]):
        remedy = hit.memory.remedy
        distinct.setdefault((remedy.diff or remedy.commands or remedy.files) if remedy else hit.memory.id, hit)
    return list(distinct.values())[:MOST_HITS]


def _borrowed(
    store: Store, repository: str, history: GitHistory, run: FailedRun, error: Signature, lends: Lends
) -> list[FixHit]:
    others = episodes.repositories_answering(store, error) if error.is_about_the_command else []
    hits = [
        hit
        for other in others
        if other != repository and lends(other)
        for hit in _answers(store, other, history, run, error)
        if hit.memory.details.get("machine")
    ]
    return sorted(hits, key=_merit)[:1]


def _answers(store: Store, repository: str, history: GitHistory, run: FailedRun, signature: Signature) -> list[FixHit]:
    """Return one repository's best answers to one error, the best first."""
    by_memory = _episodes_by_memory(store, repository, signature)
    if not by_memory:
        return []
    seen, *stored = store.together(
        lambda: occurrences.of_signature(store, repository, signature),
        *(partial(memories.by_identity, store, repository, identity) for identity in by_memory),
    )
    silenced = [episode for found in by_memory.values() for episode in found if _is_seen_to_be_suspect(episode)]
    trusted = [
        (memory, found)
        for memory in stored
        if memory and memory.status == "active" and (found := _trusted_episodes(memory, by_memory[memory.identity]))
    ]
    allowed = store.together(*(partial(_may_be_pushed, store, memory, found, silenced) for memory, found in trusted))
    hits = []
    for memory, found in compress(trusted, allowed):
        support = _support(memory.remedy, found, () if found[0].holds_for else seen)
        if support > 0 and (fitting := _fitted(memory, found, signature, run, history.root)):
            hits.append(FixHit(_graded_for(fitting, found), signature, support))
    hits.sort(key=_merit)
    return _without_weak_runners_up(_first_applicable(history, hits))


def _episodes_by_memory(store: Store, repository: str, signature: Signature) -> dict[str, list[Episode]]:
    """Return the episodes that answer an error, by the identity of the memory that they support."""
    by_memory: dict[str, list[Episode]] = {}
    for identity, episode in episodes.answering(store, repository, signature):
        if signature.may_be_on_the_line_of(episode.signature):
            by_memory.setdefault(identity, []).append(episode)
    return by_memory


def _is_seen_to_be_suspect(episode: Episode) -> bool:
    return episode.grade == "suspect" and not episode.hearsay


def _may_be_pushed(store: Store, memory: Memory, found: Sequence[Episode], silenced: Sequence[Episode]) -> bool:
    is_believed, is_passed_over = store.together(
        lambda: is_credible(store, memory),
        lambda: memory.details.get("precedent") and _is_passed_over(store, memory, found, silenced),
    )
    return bool(is_believed and not is_passed_over)


def _trusted_episodes(memory: Memory, found: Sequence[Episode]) -> list[Episode]:
    """Return the sound episodes, or all of them if a person's approval overrules the suspicion."""
    return [episode for episode in found if episode.is_sound or memory.approver]


def _first_applicable(history: GitHistory, hits: Sequence[FixHit]) -> list[FixHit]:
    """Return the first `MOST_HITS` that are neither stale nor already applied, with their applicability filled in."""
    usable = []
    for hit in hits:
        if (memory := with_verdict(hit.memory, history)).applicability not in ("already_applied", "stale"):
            usable.append(hit._replace(memory=memory))
        if len(usable) == MOST_HITS:
            break
    return usable


def _without_weak_runners_up(hits: list[FixHit]) -> list[FixHit]:
    """Return the best hit, and the runners-up that are worth showing beside it.

    A runner-up with far less behind it is noise. So is a second precedent, or a note on a failure that has a fix.
    """
    rest = [hit for hit in hits[1:] if hit.memory.kind == "fix" and not hit.memory.details.get("precedent")]
    rest = [hit for hit in rest if 3 * hit.support > hits[0].support]
    return hits[:1] + rest


def _merit(hit: FixHit) -> tuple[bool, bool, int, int, float]:
    grade = GRADES.index(hit.memory.details.get("grade", "observed"))
    remedy = hit.memory.remedy
    # Dropping what was refused always works, and is worth less than what does its job.
    only_drops = remedy is not None and remedy.type == "workaround" and not remedy.added
    is_general = HOLDS_FOR in hit.memory.details.get("conditions", {}) and bool(remedy and remedy.folder)
    return (
        hit.memory.kind != "fix",
        is_general,
        -hit.support * (1 if only_drops else 3),
        grade,
        -(hit.memory.verified_at or 0),
    )


def _fitted(memory: Memory, found: Sequence[Episode], signature: Signature, run: FailedRun, root: str) -> Memory | None:
    """Return the memory with its commands fitted to the run, or None if they do not answer it."""
    if (remedy := memory.remedy) is None:
        return memory
    if not memory.derived:
        return memory  # somebody has written these commands
    tried = (fitted(episode, signature, run, root) for episode in found[:_MOST_EPISODES_FITTED])
    if (commands := next((result for result in tried if result is not None), None)) is None:
        return None
    if commands != remedy.commands and _is_riskier(remedy._replace(commands=commands), memory, run):
        return None
    return memory._replace(
        details={**memory.details, "remedy": {**memory.details["remedy"], "commands": list(commands)}}
    )


def _is_riskier(remedy: Remedy, memory: Memory, run: FailedRun) -> bool:
    """Return whether fitting added a risk. The gate rated the remedy as it was learned, without this run's words."""
    from hardwon.runs.risk.rating import risk_added

    risk = risk_added(remedy, run.command)
    return bool(risk) and risk != risk_added(memory.remedy or remedy, memory.details.get("command", ""))


def _support(remedy: Remedy | None, found: Sequence[Episode], seen: Sequence[FailureOccurrence]) -> int:
    worked = {episode.session for episode in found}
    independent = {episode.session for episode in found if not episode.prompted}
    missed = {occurrence.session for occurrence in seen if remedy and remedy.failed_to_prevent(occurrence)}
    return max(len(independent), 1) - len(missed - worked)


def _is_passed_over(store: Store, precedent: Memory, found: Sequence[Episode], silenced: Sequence[Episode]) -> bool:
    """Return whether more sessions were shown the precedent and silenced the rule instead than got it to work."""
    asked = (partial(recalls.was_pushed, store, each.session, precedent.identity, each.time) for each in silenced)
    shown = {episode.session for episode in compress(silenced, store.together(*asked))}
    return not precedent.approver and len(shown) > len({episode.session for episode in found})


def _graded_for(memory: Memory, found: Sequence[Episode]) -> Memory:
    """Return a fix with its best grade for this error. It can be verified for one and only observed for another."""
    if memory.kind != "fix":
        return memory
    best = min(found, key=lambda episode: GRADES.index(episode.grade))
    return memory._replace(details={**memory.details, "grade": best.grade, "grade_notes": list(best.notes)})
