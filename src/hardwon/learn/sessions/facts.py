"""Draws a few facts from every session's command outcomes: the best command for each job, and the tempting ones."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from hardwon.learn.fixes.to_memory import confidence_after
from hardwon.model.clock import DAY
from hardwon.model.ids import fingerprint
from hardwon.model.learning.command_outcomes import STARTED, CommandOutcome
from hardwon.model.memories.confidence import FIRST
from hardwon.model.memories.details import Details
from hardwon.model.memories.memory import Memory, Source
from hardwon.runs.commands.parser import parse_command
from hardwon.runs.commands.targets import selection_of

_HALF_LIFE = 30 * DAY  # so that a project's new way overtakes its old one
_MOST_CITED = 10
_MOST_WARNINGS_FOR_A_JOB = 2
_FEWEST_SESSIONS = 2  # for a runner that is only ever run on some of the tests
_WORDS = {
    "setup": ("set up and install dependencies", "installs the dependencies"),
    "build": ("build, compile or type-check", "builds or type-checks the code"),
    "test": ("run the tests", "runs the tests"),
    "lint": ("run the linter", "lints the code"),
    "format": ("run the formatter", "formats the code"),
}
Streak = list[CommandOutcome]  # of one way, oldest first: those since it last began or ceased to work


def facts_from(results: Sequence[CommandOutcome], is_package: Callable[[str], bool]) -> Iterator[Memory]:
    """Yield the facts about which commands do each job, and which tempting ones do not.

    `results` are oldest first. `is_package` says whether a folder has a manifest of its own.
    """
    jobs: dict[tuple[str, str], list[Streak]] = defaultdict(list)
    for streak in sorted(_streaks(results), key=lambda streak: _rank(streak, results[-1].time)):
        jobs[streak[0].directory, streak[0].job].append(streak)
    best = {place: _best_ways(found) for place, found in jobs.items()}
    for (directory, job), found in jobs.items():
        ways = best[directory, job]
        if not ways or (_repeats(ways[0][0], best.get((".", job), [])) and not is_package(directory)):
            continue
        yield from map(_working, ways)
        passed = ways[0][0]
        tempting = [streak for streak in found if _is_tempting(streak) and streak[-1].command != passed.command]
        still_good = {result.command for streak in found for result in streak if result.outcome == "works"}
        for streak in tempting[:_MOST_WARNINGS_FOR_A_JOB]:
            answered = next(result for result in streak if result.instead)
            instead = answered.instead if answered.instead in still_good else passed.command
            yield _not_working(streak, answered, instead, passed)


def _best_ways(streaks: Sequence[Streak]) -> list[Streak]:
    """Return the passing runs of the best way to do the whole job, and of the best way to run a single test."""
    passing = [
        passed for streak in streaks if (passed := [outcome for outcome in streak if outcome.outcome == "works"])
    ]
    whole = next((runs for runs in passing if not runs[0].form), [])
    targeted = (runs for runs in passing if runs[0].form)
    single = next((runs for runs in targeted if _is_habit(runs) or (whole and whole[0].program == runs[0].program)), [])
    return [way for way in (whole, single) if way]


def fingerprint_of(result: CommandOutcome) -> str:
    """Return the fingerprint of the fact that this command outcome supports."""
    return fingerprint("fact", result.job, result.directory, result.way, str(result.outcome in STARTED))


def is_fact_from_runs(memory: Memory) -> bool:
    return memory.kind == "fact" and memory.derived and "works" in memory.details


def _streaks(results: Sequence[CommandOutcome]) -> list[Streak]:
    streaks: dict[tuple[str, str, str], Streak] = {}
    for result in results:
        streak = streaks.setdefault((result.job, result.directory, result.way), [])
        if streak and (streak[-1].outcome in STARTED) != (result.outcome in STARTED):
            if result.form and result.outcome == "lacking":
                continue  # what some tests lack says little of their runner
            streak.clear()
        streak.append(result)
    return list(streaks.values())


def _rank(streak: Streak, now: float) -> tuple[bool, float, int]:
    latest = {result.session: result for result in sorted(streak, key=lambda result: result.outcome == "works")}
    # A run in which tests failed shows only that the command starts.
    weights = [
        (0.1 if outcome.outcome == "ran" else 1, (now - outcome.time) // DAY * DAY) for outcome in latest.values()
    ]
    support = sum(weight * 0.5 ** (age / _HALF_LIFE) for weight, age in weights)
    return bool(streak[0].form), -support, len(streak[0].way)


def _is_habit(streak: Streak) -> bool:
    return len({result.session for result in streak}) >= _FEWEST_SESSIONS


def _is_tempting(streak: Streak) -> bool:
    """Return whether a failing command deserves a warning.

    A program that is not there is missing next time too. Any other failure must have come twice.
    """
    answered = {result.session for result in streak if result.instead}
    if streak[0].form:
        return len(answered) > _FEWEST_SESSIONS
    return len(answered) > 1 or any(result.instead and result.outcome == "refused" for result in streak)


def _repeats(result: CommandOutcome, at_the_top: Sequence[Streak]) -> bool:
    """Return whether a subfolder's command uses the same program as the best one at the top.

    Most tools work from any subfolder, which does not make it a part of the repository.
    """
    return result.directory != "." and bool(at_the_top) and at_the_top[0][0].program == result.program


def _working(streak: Streak) -> Memory:
    examples = [outcome for outcome in streak if outcome.form and _names_a_test(outcome.command)] or streak
    result = min(examples[:_MOST_CITED], key=lambda outcome: len(outcome.command))
    task, does = _WORDS[result.job]
    if result.form:
        task, does = "run one test, or a single file of tests", "runs only the tests that it names"
    return _fact(
        streak,
        result,
        f"How to {task}{_where(result)}",
        f"`{result.command}` {does}{_where(result)}.",
        {"works": True},
    )


def _names_a_test(command: str) -> bool:
    """Return whether a command selects a test or a file, which shows more than one that names a folder."""
    selections = (selection_of(call, ".") for call in parse_command(command) if call.job == "test")
    return any(each.selectors or any(re.search(r"\w\.\w|::", path) for path in each.targets) for each in selections)


def _not_working(streak: Streak, result: CommandOutcome, instead: str, best: CommandOutcome) -> Memory:
    title = f"A command that does not {_WORDS[result.job][0]}{_where(result)}"
    text = f"`{result.command}` does not work here; `{instead}` does."
    fact = _fact(streak, result, title, text, {"works": False, "instead": instead})
    shown_by = result.instead_event if instead == result.instead else best.event
    return fact._replace(sources=(*fact.sources, Source("event", shown_by)))


def _where(result: CommandOutcome) -> str:
    return "" if result.directory == "." else f" in {result.directory}"


def _fact(streak: Streak, result: CommandOutcome, title: str, text: str, details: Details) -> Memory:
    cited, confirmations = [result, *streak[:_MOST_CITED]], len({outcome.session for outcome in streak})
    sources = [
        *(Source("event", outcome.event) for outcome in cited),
        *(Source("session", outcome.session) for outcome in cited),
    ]
    return Memory(
        kind="fact",
        title=title,
        text=text,
        authority="evidence",
        details={"job": result.job, "directory": result.directory, "command": result.command, **details},
        fingerprint=fingerprint_of(result),
        derived=True,
        confidence=confidence_after(FIRST["evidence"], confirmations),
        confirmations=confirmations,
        sources=tuple(dict.fromkeys(sources)),
        created_at=streak[0].time,
        verified_at=streak[-1].time,
    )
