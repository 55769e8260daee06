"""Runs a memory's recorded check again. A person must have been shown the command."""

from typing import Literal, NamedTuple

from hardwon.govern import lifecycle
from hardwon.govern.review import require_person
from hardwon.home import system
from hardwon.model.errors import BadInput
from hardwon.model.journal.run_results import RunResult
from hardwon.model.memories.memory import Memory
from hardwon.model.wording import is_masked
from hardwon.runs.reading import read_run
from hardwon.store.learning import episodes
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.live.run import execute
from hardwon.workflows.memories.browse import find_memory, with_applicability_here

Result = Literal["confirmed", "refuted", "inconclusive"]
RUNS_FOR_A_FLAKY_TEST = 5


class Verification(NamedTuple):
    """What a memory's check showed, why, and the memory as it is afterwards."""

    result: Result
    reason: str
    memory: Memory


def check_of(ctx: AppContext, memory: Memory) -> str:
    """Return the command that checks a memory, for a person to see. Raise BadInput if it has none that can be run."""
    require_person(ctx.actor, "run a memory's check")
    remedy, command = memory.remedy, memory.details.get("command", "")
    command = memory.check or (remedy.commands[0] if remedy and remedy.type == "workaround" and command else command)
    if not command or "…" in command or is_masked(command):
        raise BadInput(
            f"{memory.id} has no check that can be run.", f"Give it one: hardwon edit {memory.id} --check CMD"
        )
    return str(command)


def verify(ctx: AppContext, name: str, shown: str) -> Verification:
    """Run a memory's check, and confirm or refute the memory if it is conclusive. `shown` is what the person saw."""
    memory = with_applicability_here(ctx, find_memory(ctx, name))
    if check_of(ctx, memory) != shown:
        raise BadInput(f"{memory.id} was changed while you were looking at it.", "Run this again.")
    errors = {episode.signature.broad for episode in episodes.of_memory(ctx.store, memory.repository, memory.identity)}
    for _ in range(RUNS_FOR_A_FLAKY_TEST if memory.details.get("failure") == "flaky" else 1):
        exit_code, output = execute([*system.shell(), shown], ctx.checkout.root, all_to_stderr=True)
        run_result = read_run(shown, redactor_of(ctx.settings).redact(output), exit_code)
        if run_result.verdict != "passed":
            break
    result, reason = _interpret(
        memory, run_result, not errors.isdisjoint(signature.broad for signature in run_result.signatures)
    )
    with ctx.store.transaction():
        if result == "confirmed":
            lifecycle.confirm(ctx.store, find_memory(ctx, memory.id), ctx.settings, ctx.actor)
        elif result == "refuted":
            lifecycle.refute(ctx.store, find_memory(ctx, memory.id), ctx.actor)
    return Verification(result, reason, with_applicability_here(ctx, find_memory(ctx, memory.id)))


def _interpret(memory: Memory, run_result: RunResult, has_its_error: bool) -> tuple[Result, str]:
    passed, remedy = run_result.verdict == "passed", memory.remedy
    if run_result.verdict == "unknown":
        return "inconclusive", "the check neither passed nor failed"
    if memory.check:
        return ("confirmed", "its check passed") if passed else ("refuted", "its check failed")
    if not passed and not has_its_error:
        return "inconclusive", "the check failed with another error"
    if remedy is None:
        return ("refuted", "the failure is gone") if passed else ("confirmed", "the failure is still there")
    if remedy.type == "patch" and memory.applicability != "already_applied":
        return "inconclusive", "this checkout does not have its patch"
    if remedy.type == "setup" and not passed:
        return "inconclusive", "its error is here now; run its set-up step, then verify again"
    return ("confirmed", "the check passed") if passed else ("refuted", "the error came despite the fix")
