"""Follows the failures that a session has met and not yet got past."""

from collections.abc import Iterable, Sequence

from hardwon.model.journal.events import Event
from hardwon.model.journal.run_results import FailureOccurrence, RunResult, Signature
from hardwon.model.learning.episodes import ANY_PATH, LONGEST_COMMAND, Episode, Outcome, family_of
from hardwon.model.record import Record
from hardwon.model.wording import shorten
from hardwon.runs.commands.parser import parse_command
from hardwon.runs.commands.programs import CHECKS, HOUSEKEEPING
from hardwon.runs.commands.targets import reaches, selection_of
from hardwon.runs.stashes import follows_a_whole_stash
from hardwon.runs.steps import blame, files_touched, steps_before, steps_in, steps_of


class OpenFailure(Record):
    """An error that a session has not yet got past."""

    signature: Signature
    events: list[str]  # each time that it was seen, in order


def open_failures(occurrences: Iterable[FailureOccurrence]) -> list[OpenFailure]:
    """Group the occurrences by exact signature, in the order in which each was first seen."""
    found: dict[str, OpenFailure] = {}
    for occurrence in occurrences:
        found.setdefault(occurrence.signature.exact, OpenFailure(occurrence.signature, [])).events.append(
            occurrence.event
        )
    return list(found.values())


def occurrences_in(run: Event) -> list[FailureOccurrence]:
    """Return the run's errors to follow. Vague ones are left out: nothing learned from them could be trusted."""
    signatures = (
        [signature for signature in run.signatures if not signature.vague] if run.signatures and steps_of(run) else []
    )
    return [FailureOccurrence(run.id, run.session, signature, words_of(run, signature)) for signature in signatures]


def is_a_slip(signature: Signature) -> bool:
    """Return whether the command itself was wrong, so that no edit could cure it."""
    is_a_wrong_path = family_of(signature) == ANY_PATH and signature.tool in ("generic", "shell")
    return signature.category == "usage" or signature.code == "missing-command" or is_a_wrong_path


def deserves_snapshot(run: Event, still_open: Sequence[FailureOccurrence]) -> bool:
    """Return whether to record the dirty files at this run.

    Only a failing check and its rerun deserve it. No edit cures a mistyped command.
    """
    if any(not is_a_slip(occurrence.signature) for occurrence in occurrences_in(run)):
        return True
    return any(
        step.job in CHECKS or (step.job not in HOUSEKEEPING and step.manner[-1] in occurrence.words)
        for step in steps_of(run)
        for occurrence in still_open
    )


def words_of(run: Event, signature: Signature) -> tuple[str, ...]:
    """Return the distinct words of the step that most likely reported the error, cut to a size fit for storing."""
    step = blame(run, signature)[0]
    return tuple(word[:200] for word in dict.fromkeys((*step.manner, *step.call.arguments)))[:60]


def ran_just_before(history: Sequence[Event], run: Event, signature: Signature) -> tuple[str, ...]:
    """Return the commands that had run since the last edit, when the error came all the same."""
    before = steps_before(blame(run, signature)[0])
    for event in reversed(history):
        if event.type in ("edit", "prompt") or any(step.job in ("edit", "checkout") for step in steps_of(event)):
            break
        if not event.reading or event.reading.verdict != "failed":
            before += steps_of(event)
    commands = (step.command[:LONGEST_COMMAND] for step in before if step.job not in ("inspect", "test", "lint"))
    return tuple(dict.fromkeys(commands))[:10]


def begin_episode(outcome: Outcome, signature: Signature, failure: Event) -> Episode:
    """Return an episode with the failed command and the conditions that it ran in, and no remedy yet."""
    step = blame(failure, signature)[0]
    conditions = {
        "host": failure.host,
        "platform": failure.platform,
        "branch": failure.branch,
        "commit": failure.commit,
        "directory": step.directory,
    }
    known = {name: value for name, value in conditions.items() if value}
    return Episode(outcome, signature, failure.session, failure.time, (failure.id,), shorten(step.command, 300), known)


def has_passed_since(note: Episode, events: Sequence[Event]) -> bool:
    """Return whether any of these events is a later run that would have met the known failure, and passed."""
    failed = parse_command(note.failed_command)[-1:]
    passes = [
        event for event in events if event.time > note.time and event.reading and event.reading.verdict == "passed"
    ]
    for step in steps_in(passes) if failed else ():
        is_same_check = (
            step.call.name == failed[0].name
            or note.signature.tool in (step.event.reading or RunResult("unknown")).cleared
        )
        is_same_part = step.directory in (".", note.conditions.get("directory", "."))
        if (
            is_same_check
            and is_same_part
            and step.job == failed[0].job
            and reaches(selection_of(step.call, "."), note.signature)
        ):
            return True
    return False


def known_failure(failure: OpenFailure, history: Sequence[Event], *, seen_elsewhere: bool) -> Episode | None:
    """Return the note for a failure that is still there when a turn ends, if the session did not cause it."""
    signature = failure.signature
    if not signature.test and signature.category != "compile":
        return None
    for at, event in enumerate(history):
        if event.id not in failure.events:
            continue
        sources = blame(event, signature)
        if event.clean or (sources and all(map(follows_a_whole_stash, sources))):
            place = f" on {event.branch}" if event.branch else ""
            proof = f"was already failing{place} with no uncommitted changes"
        elif not files_touched(history[: at + 1]) and history[0].type == "prompt":
            proof = "was already failing before that session changed anything"
        elif seen_elsewhere and event.reading and event.reading.tests.passed:
            proof = "had failed in an earlier session too"
        else:
            continue
        return begin_episode("known", signature, event)._replace(events=(failure.events[0], event.id), proof=proof)
    return None
