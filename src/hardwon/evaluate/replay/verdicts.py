"""Compares what would have been pushed with what the session really did next. docs/measuring.md has the rules."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from hardwon.evaluate.replay.report import VERDICTS, CoveredFailure, OfferedFix, ReplayCase, ReplayedFailure, Verdict
from hardwon.learn.fixes.episodes import conclude
from hardwon.learn.fixes.failures import OpenFailure, occurrences_in, ran_just_before
from hardwon.learn.fixes.misses import is_miss
from hardwon.model.journal.events import Event
from hardwon.model.journal.run_results import Signature
from hardwon.model.learning.episodes import Remedy
from hardwon.model.memories.memory import Memory
from hardwon.model.workspace.diffs import parse_patch
from hardwon.runs.steps import blame, files_touched, steps_in
from hardwon.store.connection import Store
from hardwon.store.journal import timeline
from hardwon.workflows.learning.learner import WINDOW


class _Aftermath(NamedTuple):
    """What a session did about an error."""

    events: Sequence[Event]  # from the failure to the run that got past it, or to the last
    is_over: bool = False
    remedy: Remedy | None = None
    was_silenced: bool = False
    was_flaky: bool = False


def judge(store: Store, failure: ReplayedFailure) -> ReplayCase:
    """Return the verdict on the push at a failure.

    A push may hold two memories. It helped if either did, and was wrong if one was and neither helped.
    """
    cases = []
    for offer in failure.offers:
        aftermath = _aftermath_of(store, failure.event, offer.signature)
        cases.append(ReplayCase(failure, offer, aftermath.remedy, *_verdict(offer, aftermath)))
    return min(cases, key=lambda case: VERDICTS.index(case.verdict))


def covered_by_a_brief(store: Store, failure: ReplayedFailure) -> CoveredFailure | None:
    """Return the repeated error that the session's brief covered, with the memory that did so, or None."""
    for signature in failure.repeated if failure.brief else ():
        aftermath = _aftermath_of(store, failure.event, signature)
        for memory in failure.brief:
            if _covers(memory, failure.event, signature, None if aftermath.was_silenced else aftermath.remedy):
                return CoveredFailure(failure, signature, memory)
    return None


def _aftermath_of(store: Store, failed: Event, signature: Signature) -> _Aftermath:
    events = timeline.latest(store, failed.session, -1)
    events = events[[event.id for event in events].index(failed.id) :][:WINDOW]
    still_open = OpenFailure(signature, [failed.id])
    for at, run in enumerate(events[1:], 1):
        if any(occurrence.signature.exact == signature.exact for occurrence in occurrences_in(run)):
            still_open.events.append(run.id)
            continue
        is_over, episode = conclude(still_open, events[:at], run, lambda _: ())
        if episode:
            return _Aftermath(events[: at + 1], True, episode.remedy, episode.grade == "suspect", not episode.remedy)
        if is_over:
            # The learner keeps no edit that is too large or too local to reuse, but it was the cure all the same.
            files = tuple(sorted(files_touched(events[1 : at + 1])))
            return _Aftermath(events[: at + 1], True, Remedy("patch", files=files) if files else None)
    return _Aftermath(events)


def _verdict(offer: OfferedFix, aftermath: _Aftermath) -> tuple[Verdict, str]:
    pushed, real, category = offer.memory.remedy, aftermath.remedy, offer.signature.category
    if pushed is None:
        return "unjudged", "it was a note, with no remedy to compare"
    if real and not aftermath.was_silenced and _is_the_same(pushed, real, offer.signature):
        return "helpful", "the session got past the error in the same way"
    if _was_tried_in_vain(pushed, offer.signature, aftermath.events):
        return "wrong", "the session did this, and the error stayed"
    if not aftermath.is_over:
        return "unjudged", "the session was never seen to get past the error"
    if aftermath.was_silenced:
        return "unjudged", "the session only silenced the check"
    if aftermath.was_flaky:
        return "wrong", "the error went away with no change"
    if real is None or (pushed.type == "setup" and _ran(pushed, aftermath.events[1:])):
        return "unjudged", "the error went away, and it is not clear why"
    # A lint or format rule can be met by hand or by a tool, and in any file.
    if category not in ("lint", "format"):
        if (pushed.type == "patch") != (real.type == "patch"):
            return "wrong", f"the cure was {'an edit' if real.type == 'patch' else 'a command'} instead"
        if pushed.type == "patch" and set(pushed.files).isdisjoint(real.files):
            return "wrong", "the cure was in other files"
    return "unjudged", "the session took another way, and never tried this one"


def _is_the_same(pushed: Remedy, real: Remedy, signature: Signature) -> bool:
    if pushed.identity == real.identity:
        return bool(pushed.diff or pushed.commands)  # the names of files alone say too little
    if signature.category != "lint" or not (pushed.diff and real.diff):
        return False
    # A precedent is followed in other code, where only the gist of its change can come back.
    ours, theirs = _words_changed(pushed.diff), _words_changed(real.diff)
    return bool(shared := ours & theirs) and 2 * len(shared) >= min(len(ours), len(theirs))


def _words_changed(diff: str) -> set[str]:
    hunks = [hunk for hunks in parse_patch(diff).values() for hunk in hunks]
    removed = Counter(re.findall(r"\w+", " ".join(line for hunk in hunks for line in hunk.removed)))
    added = Counter(re.findall(r"\w+", " ".join(line for hunk in hunks for line in hunk.added)))
    return {f"-{word}" for word in removed - added} | {f"+{word}" for word in added - removed}


def _ran(remedy: Remedy, events: Sequence[Event]) -> bool:
    return set(remedy.commands) <= {step.command for step in steps_in(events)}


def _was_tried_in_vain(pushed: Remedy, signature: Signature, events: Sequence[Event]) -> bool:
    return any(
        is_miss(pushed, occurrence._replace(despite=ran_just_before(events[:at], run, signature)), events[: at + 1])
        for at, run in enumerate(events)
        for occurrence in occurrences_in(run)
        if occurrence.signature.exact == signature.exact
    )


def _covers(memory: Memory, failed: Event, signature: Signature, real: Remedy | None) -> bool:
    if memory.remedy:
        return real is not None and _is_the_same(memory.remedy, real, signature)
    if "works" not in memory.details or signature.category not in ("environment", "usage"):
        return False
    named = memory.details["command"]
    if not memory.details["works"] and named == blame(failed, signature)[0].command:
        return True
    return real is not None and real.type == "workaround" and memory.details.get("instead", named) in real.commands
