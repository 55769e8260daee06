"""Records a CI run or a code review in the store, on a laptop and on the team's server alike."""

import time
from collections.abc import Iterator

from hardwon.govern.records import subject_of
from hardwon.model.ci import CiCheckTarget, CiSubmission, KnownError
from hardwon.model.journal.events import CI_HOST, HEARSAY_HOST, REPORT_TOOL, Event, Observation, Origin
from hardwon.model.journal.run_results import RunResult
from hardwon.model.memories.memory import Memory
from hardwon.model.memories.signals import CI_SIGNALS, TEAM, SignalRecord, in_effect, source_of
from hardwon.model.sync import Json
from hardwon.privacy.local_paths import with_each_text
from hardwon.privacy.text import readable
from hardwon.recall.applicability import with_applicability
from hardwon.recall.fixes import find_fixes
from hardwon.recall.ready_commands import FailedRun
from hardwon.runs.reading import MAX_SIGNATURES
from hardwon.store.admin import audit
from hardwon.store.journal import journal
from hardwon.store.learning import episodes
from hardwon.store.memories import memories, signals
from hardwon.workflows.core.audit import note_reads
from hardwon.workflows.core.context import AppContext, require_enabled
from hardwon.workflows.core.redaction import redacted, redactor_of
from hardwon.workflows.learning.learner import learn_from_latest
from hardwon.workflows.transfer.export import result_json
from hardwon.workspace.history import GitHistory


def targets_in(ctx: AppContext) -> list[CiCheckTarget]:
    """Return a check target for each active memory that a report could bear on, or whose failure it could show."""
    found = []
    for memory in memories.of_repository(ctx.store, ctx.repository):
        is_learned = memory.derived and memory.rules.from_episodes and not memory.details.get("precedent")
        if memory.status == "active" and (is_learned or memory.check):
            found.append(
                _target_of(ctx, memory)
                if is_learned
                else CiCheckTarget(memory.id, memory.version, check=_check(memory))
            )
    return found


def hand_out_targets(ctx: AppContext) -> list[CiCheckTarget]:
    """Return the check targets, and log one audit entry for them all.

    A read of each, at every push, would drown out their real use.
    """
    with ctx.store.transaction():
        audit.append(ctx.store, ctx.actor, "read for a report", ctx.repository)
    return targets_in(ctx)


def _target_of(ctx: AppContext, memory: Memory) -> CiCheckTarget:
    found, remedy = episodes.of_memory(ctx.store, memory.repository, memory.identity), memory.remedy
    errors = dict.fromkeys(KnownError(e.signature, e.failed_command) for e in found if e.is_sound or memory.approver)
    workaround = remedy.commands[0] if remedy and remedy.type == "workaround" else ""
    return CiCheckTarget(
        memory.id, memory.version, (remedy and remedy.diff) or "", workaround, _check(memory), tuple(errors)
    )


def _check(memory: Memory) -> str:
    """Return the memory's check, or "" if its scope is one branch, worktree or task, for which CI cannot speak."""
    return memory.check if memory.scope.place in ("repository", "service", "path") else ""


def record_report(ctx: AppContext, submission: CiSubmission, *, is_believed: bool) -> Json:
    """Record a report, and return its result and any known fixes.

    Anyone's report is recorded and answered, but only one that is believed moves confidence.
    """
    require_enabled(ctx)
    store, name = ctx.store, ctx.store.digest(ctx.actor.name, submission.id)
    # A session for each, so that one job's failure and another's pass are not taken for a flaky test.
    origin = Origin(CI_HOST if is_believed else HEARSAY_HOST, name, "hook", delivery=name, owner=ctx.actor.name)
    event = _event(ctx, submission, origin)
    with store.transaction():
        if stored := journal.append(store, ctx.repository, origin, event):
            with store.with_visibility(None):
                learn_from_latest(ctx, stored)
        changes = list(_count(ctx, submission, stored)) if stored and is_believed else []
    hits = {
        hit.memory.id: hit.memory._replace(title=signature.headline)
        for signature in event.signatures[:MAX_SIGNATURES]
        for hit in find_fixes(store, ctx.repository, GitHistory(ctx.checkout), FailedRun(event.command, (signature,)))
        if hit.memory.id not in submission.held
    }
    note_reads(ctx, hits.values())
    return {
        "event": journal.recorded_as(store, ctx.repository, origin),
        "new": stored is not None,
        "believed": is_believed,
        "commit": submission.commit,
        **result_json(event.reading or RunResult("unknown")),
        "changes": changes,
        "hits": [memory.to_json() for memory in hits.values()],
    }


def _event(ctx: AppContext, submission: CiSubmission, origin: Origin) -> Event:
    redactor, root = redactor_of(ctx.settings), ctx.checkout.root
    observation = Observation("command", origin, time.time(), ctx.folder, tool=REPORT_TOOL, text=submission.run)
    observation = observation._replace(
        command=submission.command, output=submission.output, exit_code=submission.exit_code
    )
    if submission.review:
        text = f"Pull request #{submission.pull}: {submission.review.replace('_', ' ')}"
        observation = Observation("tool", origin, observation.time, tool=REPORT_TOOL, text=text)
    event = redacted(
        ctx.home,
        observation._replace(branch=submission.branch, commit=submission.commit),
        root,
        redactor,
        is_local=False,
    )
    result = submission.reading and RunResult.from_dict(with_each_text(submission.reading.to_dict(), redactor.redact))
    # It ran in no worktree of ours, so it is nobody's unfinished work.
    return event._replace(worktree="", platform="", reading=None if submission.review else result)


def _count(ctx: AppContext, submission: CiSubmission, event: Event) -> Iterator[Json]:
    store, history = ctx.store, GitHistory(ctx.checkout)
    witness = f"pull request #{submission.pull}" if submission.review else f"run at {submission.commit[:10]}"
    for name, version, signal in submission.findings:
        memory = memories.get(store, readable(name))
        is_unchanged = memory is not None and (memory.repository, memory.version) == (ctx.repository, version)
        if not memory or not is_unchanged or signal not in ((submission.review,) if submission.review else CI_SIGNALS):
            continue
        record = SignalRecord(signal, source_of(witness, event.session, event.id), event.time)
        earlier = signals.records_of(store, name)
        is_repeated = any((other.kind, other.witness) == (signal, witness) for other in in_effect(earlier))
        if is_repeated or record not in (counted := in_effect([*earlier, record])):
            continue
        before = with_applicability(store, memory, history).confidence
        signals.add(store, name, *record)
        for previous in earlier:
            if previous.kind in CI_SIGNALS and previous not in counted and previous.origin != TEAM:
                signals.withdraw(store, name, previous.source)
        audit.append(store, ctx.actor, "signalled", subject_of(memory))
        after = with_applicability(store, memory, history).confidence
        yield {"memory": name, "title": memory.title, **record.to_json(memory), "before": before, "after": after}
