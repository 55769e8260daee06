"""From every session's trials to the few facts worth stating: the best command for each job, and the tempting ones."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from hardwon.learn.drafts import confidence_after
from hardwon.model.clock import DAY
from hardwon.model.confidence import FIRST
from hardwon.model.ids import fingerprint
from hardwon.model.memories import Memory, Source
from hardwon.model.trials import Trial

_HALF_LIFE = 30 * DAY  # so that a project's new way overtakes its old one
_MOST_CITED = 10
_MOST_WARNINGS_FOR_A_JOB = 2
# A runner that is only ever aimed at some tests must have been aimed at this many, in as many sessions.
_FEWEST_AIMS = 3
_WORDS = {
    "setup": ("set up and install dependencies", "installs the dependencies"),
    "build": ("build, compile or type-check", "builds or type-checks the code"),
    "test": ("run the tests", "runs the tests"),
    "lint": ("lint the code", "lints the code"),
    "format": ("format the code", "formats the code"),
}
Streak = list[Trial]  # of one way, oldest first: those since it last began or ceased to work


def facts_from(trials: Sequence[Trial], is_package: Callable[[str], bool]) -> Iterator[Memory]:
    """`trials` are oldest first. `is_package` says whether a folder has a manifest of its own."""
    jobs: dict[tuple[str, str], list[Streak]] = defaultdict(list)
    for streak in sorted(_streaks(trials), key=lambda streak: _rank(streak, trials[-1].time)):
        if not streak[0].form or _is_habit(streak):
            jobs[streak[0].directory, streak[0].job].append(streak)
    best = {place: next((each for each in found if each[0].outcome == "works"), []) for place, found in jobs.items()}
    for (directory, job), found in jobs.items():
        working = best[directory, job]
        if not working or (_repeats(working[0], best.get((".", job), [])) and not is_package(directory)):
            continue
        yield _working(working)
        tempting = [each for each in found if _is_tempting(each) and each[-1].command != working[0].command]
        still_good = {trial.command for each in found for trial in each if trial.outcome == "works"}
        for streak in tempting[:_MOST_WARNINGS_FOR_A_JOB]:
            answered = next(trial for trial in streak if trial.instead)
            instead = answered.instead if answered.instead in still_good else working[0].command
            yield _not_working(streak, answered, instead, working[0])


def fingerprint_of(trial: Trial) -> str:
    return fingerprint("fact", trial.job, trial.directory, trial.way, str(trial.outcome == "works"))


def is_fact_from_runs(memory: Memory) -> bool:
    return memory.kind == "fact" and memory.derived and "works" in memory.details


def _streaks(trials: Sequence[Trial]) -> list[Streak]:
    streaks: dict[tuple[str, str, str], Streak] = {}
    for trial in trials:
        streak = streaks.setdefault((trial.job, trial.directory, trial.way), [])
        if streak and (streak[-1].outcome == "works") != (trial.outcome == "works"):
            if trial.form and trial.outcome == "lacking":
                continue  # what some tests lack says little of their runner
            streak.clear()
        streak.append(trial)
    return list(streaks.values())


def _rank(streak: Streak, now: float) -> tuple[bool, float, int]:
    latest = {trial.session: trial.time for trial in streak}
    support = sum(0.5 ** ((now - moment) // DAY * DAY / _HALF_LIFE) for moment in latest.values())
    return bool(streak[0].form), -support, len(streak[0].way)


def _is_habit(streak: Streak) -> bool:
    return min(len({trial.session for trial in streak}), len({trial.command for trial in streak})) >= _FEWEST_AIMS


def _is_tempting(streak: Streak) -> bool:
    """A program that is not there is missing next time too. Any other failure must have come twice."""
    answered = {trial.session for trial in streak if trial.instead}
    return len(answered) > 1 or any(trial.instead and trial.outcome == "refused" for trial in streak)


def _repeats(trial: Trial, at_the_top: Streak) -> bool:
    """Most tools work from any subfolder, which does not make it a part of the repository."""
    return trial.directory != "." and bool(at_the_top) and at_the_top[0].program == trial.program


def _working(streak: Streak) -> Memory:
    trial = min(streak[:_MOST_CITED], key=lambda each: len(each.command))
    task, does = _WORDS[trial.job]
    does = "runs some of the tests, and takes other targets too" if trial.form else does + _where(trial)
    return _fact(streak, trial, f"How to {task}{_where(trial)}", f"`{trial.command}` {does}.", {"works": True})


def _not_working(streak: Streak, trial: Trial, instead: str, best: Trial) -> Memory:
    title = f"A command that does not {_WORDS[trial.job][0]}{_where(trial)}"
    text = f"`{trial.command}` does not work here; `{instead}` does."
    fact = _fact(streak, trial, title, text, {"works": False, "instead": instead})
    shown_by = trial.instead_event if instead == trial.instead else best.event
    return fact._replace(sources=(*fact.sources, Source("event", shown_by)))


def _where(trial: Trial) -> str:
    return "" if trial.directory == "." else f" in {trial.directory}"


def _fact(streak: Streak, trial: Trial, title: str, text: str, details: dict[str, Any]) -> Memory:
    cited, confirmations = [trial, *streak[:_MOST_CITED]], len({each.session for each in streak})
    sources = [*(Source("event", each.event) for each in cited), *(Source("session", each.session) for each in cited)]
    return Memory(
        kind="fact",
        title=title,
        text=text,
        authority="evidence",
        details={"job": trial.job, "directory": trial.directory, "command": trial.command, **details},
        fingerprint=fingerprint_of(trial),
        derived=True,
        confidence=confidence_after(FIRST["evidence"], confirmations),
        confirmations=confirmations,
        sources=tuple(dict.fromkeys(sources)),
        created_at=streak[0].time,
        verified_at=streak[-1].time,
    )
