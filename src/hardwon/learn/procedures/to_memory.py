"""Words a chore's latest runs as a procedure: its steps, its checks, how long it takes and where it has gone wrong."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median

from hardwon.learn.procedures.chores import FEWEST_SESSIONS, Chore
from hardwon.learn.procedures.outline import SharedStep, outline_of
from hardwon.learn.procedures.runs import (
    ChoreRun,
    changes_something,
    is_housekeeping,
    is_incidental,
    is_ordinary,
    name_of,
)
from hardwon.learn.sessions.sources import changed_files, drawn_from
from hardwon.model.ids import fingerprint
from hardwon.model.journal.events import Event
from hardwon.model.learning.chores import ChoreRequest, request_terms
from hardwon.model.memories.details import Details
from hardwon.model.memories.memory import Memory, Source, title_from
from hardwon.model.wording import plural, shorten
from hardwon.runs.commands.programs import CHECKS
from hardwon.runs.risk.rating import rate
from hardwon.runs.steps import Step, blame

_SESSIONS_READ, _RUNS_OF_A_SESSION = 8, 3
_RUNS_COMPARED = 5  # so that three make a majority
_MOST_CALLS = 40  # in a run; with more, the steps were a small part of other work
_LEAST_COVERED = 0.6  # of the things that a run changed
_FEWEST_STEPS, _MOST_STEPS, _MOST_FILES, _MOST_PITFALLS = 2, 12, 5, 2
FixFinder = Callable[[Event], Memory | None]  # the active fix that was learned from a failed run


def latest_requests(chore: Chore) -> list[ChoreRequest]:
    """Return the requests whose runs `procedure_from` needs: a few from each of the chore's last sessions."""
    by_session: dict[str, list[ChoreRequest]] = {}
    for request in reversed(chore.done):
        by_session.setdefault(request.session, []).append(request)
    return [request for found in list(by_session.values())[:_SESSIONS_READ] for request in found[:_RUNS_OF_A_SESSION]]


def procedure_from(chore: Chore, runs: Sequence[ChoreRun], fix_for: FixFinder) -> Memory | None:
    """Return the procedure that the runs share, or None if they share too little, or only look at things."""
    runs = _to_compare(runs)
    steps = outline_of(runs) if len(runs) >= FEWEST_SESSIONS else []
    ran = [step.seen[0] for step in steps]
    names = {name_of(step) for step in ran if not is_housekeeping(step.call)}
    if chore.action not in names or len(names) < _FEWEST_STEPS or len(steps) > _MOST_STEPS or not _is_whole(ran, runs):
        return None
    files, pitfalls = _usual_edits(runs), _pitfalls(runs, names, fix_for)
    seconds = round(median(run.seconds for run in runs))
    details = Details(
        steps=[step.text for step in steps],
        checks=[step.text for step in steps if step.seen[0].job in CHECKS],
        seconds=seconds,
        pitfalls=list(pitfalls),
        asked=shorten(_plainest(runs, chore.cues), 80),
        cues=chore.cues,
        way=fingerprint(*sorted({step.gist for step in steps if not is_incidental(step.place.call)})),
    )
    if risk := next((risk for step in ran for risk in rate(step.call.text)), None):
        details["risk"] = risk.reason  # a slot may hide it from the gate
    cited = [step.event for shared in steps for step in shared.seen] + [*files.values()]
    text = f'Done before, when asked "{details["asked"]}". It usually takes {_duration(seconds)}.'
    text += _about_edits(runs, files, steps)
    if sum(any(event.type == "delegation" for event in run.events) for run in runs) >= FEWEST_SESSIONS:
        text += " Subagents did part of it, and their steps are not shown."
    draft = drawn_from(
        sorted(cited, key=lambda event: event.time),
        "procedure",
        "evidence",
        title=title_from(text),
        text=text,
        details=details,
        fingerprint=fingerprint("procedure", chore.action),
    )
    # As it cites prompts, it is never synced, and forgetting it forgets them.
    sources = [Source(*pair) for run in runs for pair in (("prompt", run.prompt.id), ("session", run.prompt.session))]
    sources += [source for found in pitfalls.values() for source in found]
    return draft._replace(
        sources=tuple(dict.fromkeys((*draft.sources, *sources))),
        confirmations=len({request.session for request in chore.done}),
        verified_at=runs[-1].prompt.time,
    )


def _to_compare(runs: Sequence[ChoreRun]) -> list[ChoreRun]:
    """Return the fullest run of each of the last few sessions, oldest first; or none, if most sessions only looked."""
    brief = [run for run in runs if len(run.steps) + sum(event.type == "edit" for event in run.events) <= _MOST_CALLS]
    fullest = {
        run.prompt.session: run for run in sorted(brief, key=lambda run: (len(_changes(run.steps)), run.prompt.time))
    }
    acting = sorted((run for run in fullest.values() if _changes(run.steps)), key=lambda run: run.prompt.time)
    return acting[-_RUNS_COMPARED:] if 2 * len(acting) >= len({run.prompt.session for run in runs}) else []


def _changes(steps: Sequence[Step]) -> set[str]:
    return {name_of(step) for step in steps if changes_something(step.call) and not is_housekeeping(step.call)}


def _is_whole(steps: list[Step], runs: Sequence[ChoreRun]) -> bool:
    """Return whether the steps do more than look and commit, and are most of what the runs did."""
    names = [name_of(step) for step in steps]
    if any("--continue" in step.call.words and names[at] not in names[:at] for at, step in enumerate(steps)):
        return False  # what it carries on had stopped with an error, and so is no step
    if not any(changes_something(step.call) and not is_ordinary(step.call) for step in steps):
        return False
    done = [_changes(run.steps) for run in runs]
    return median(len(each.intersection(names)) / len(each) for each in done) >= _LEAST_COVERED


def _plainest(runs: Sequence[ChoreRun], cues: list[str]) -> str:
    """Return the prompt that has least in it besides the cues. One that gives a slash command comes first."""
    wanted = " ".join(cues).split()
    prompts = [run.prompt.text for run in runs]
    prompts = [text for text in prompts if text.startswith("/") and text.split()[0] in wanted] or prompts
    return min(prompts, key=lambda text: (sum(term not in wanted for term in request_terms(text)), len(text)))


def _usual_edits(runs: Sequence[ChoreRun]) -> dict[str, Event]:
    """Return the files that enough of the runs edited, each with an edit of it."""
    changed = [changed_files(event for event in run.events if event.type == "edit") for run in runs]
    counts = Counter(path for files in changed for path in files)
    usual = sorted(path for path, count in counts.most_common(_MOST_FILES) if count >= FEWEST_SESSIONS)
    return {path: next(files[path] for files in changed if path in files) for path in usual}


def _about_edits(runs: Sequence[ChoreRun], files: dict[str, Event], steps: list[SharedStep]) -> str:
    """Return a sentence on the edits, which no step shows, and where they came in the run that gives the order."""
    edits = [[event for event in run.events if event.type == "edit" and changed_files([event])] for run in runs]
    if sum(map(bool, edits)) < FEWEST_SESSIONS:
        return ""
    own = [edit.time for found in edits for edit in found if edit.session == steps[0].place.event.session]
    after = next((at for at, step in enumerate(steps, start=1) if own and step.place.event.time > own[0]), 0)
    return f" {', '.join(files) or 'Files'} had to be edited too" + (f", before step {after}." if after else ".")


def _pitfalls(runs: Sequence[ChoreRun], names: set[str], fix_for: FixFinder) -> dict[str, list[Source]]:
    """Return the failures of its steps, each with its sources. One with a remedy comes first, and then the latest.

    A check that finds fault with the code has done its job, and is no pitfall.
    """
    found: dict[str, tuple[str, list[Source]]] = {}
    for event in (event for run in reversed(runs) for event in run.events if event.signatures):
        error, culprits = event.signatures[0], blame(event, event.signatures[0])
        is_telling = error.is_about_the_command and not error.vague and error.without_prose == error.headline
        if not (is_telling and culprits) or name_of(culprits[0]) not in names or is_incidental(culprits[0].call):
            continue
        line = f'`{shorten(culprits[0].outline(), 60)}` failed with "{shorten(error.headline, 100)}"'
        sources = [Source("event", event.id)]
        if (fix := fix_for(event)) and fix.remedy:
            commands = " && ".join(fix.remedy.commands)
            line += f"; `{commands}` got past it ({fix.id})" if 0 < len(commands) <= 120 else f"; {fix.id} has the fix"
            found[error.broad] = line, [*sources, Source("memory", fix.id)]
        else:
            found.setdefault(error.broad, (line, sources))
    return dict(sorted(found.values(), key=lambda pair: -len(pair[1]))[:_MOST_PITFALLS])


def _duration(seconds: int) -> str:
    return "under a minute" if seconds < 60 else f"about {plural(round(seconds / 60), 'minute')}"
