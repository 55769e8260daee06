"""Words a chore's latest runs as a procedure: its steps, its checks, how long it takes and where it has gone wrong."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from statistics import median

from hardwon.learn.procedures.chores import FEWEST_SESSIONS, Chore
from hardwon.learn.procedures.outline import SharedStep, by_typicality, constants_in, outline_of
from hardwon.learn.procedures.runs import (
    ChoreRun,
    changes_something,
    is_housekeeping,
    is_incidental,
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
from hardwon.runs.steps import Step, blame, in_any_checkout, steps_in

_SESSIONS_READ, _RUNS_OF_A_SESSION = 5, 3  # so that three sessions make a majority
_MOST_OTHER_FILES = 5  # edited in a usual run; with more, the steps were a small part of other work
_LEAST_ALIKE = 0.75  # the steps and a run, in what they change and its order
_MOST_STEPS, _MOST_FILES, _MOST_PITFALLS = 12, 5, 2
FixFinder = Callable[[Event], Memory | None]  # the active fix that was learned from a failed run


def latest_requests(chore: Chore) -> list[ChoreRequest]:
    """Return the requests whose runs `procedure_from` needs: a few from each of the chore's last sessions."""
    by_session: dict[str, list[ChoreRequest]] = {}
    for request in reversed(chore.done):
        by_session.setdefault(request.session, []).append(request)
    return [request for found in list(by_session.values())[:_SESSIONS_READ] for request in found[:_RUNS_OF_A_SESSION]]


def to_compare(runs: Sequence[ChoreRun]) -> list[ChoreRun]:
    """Return the most typical run of each session, oldest first."""
    typical = {run.prompt.session: run for run in reversed(by_typicality(runs))}
    return sorted(typical.values(), key=lambda run: run.prompt.time)


def procedure_from(chore: Chore, runs: Sequence[ChoreRun], fix_for: FixFinder) -> Memory | None:
    """Return the procedure that the runs share, or None if it would leave out too much, or any agent knows it."""
    if len(runs) < FEWEST_SESSIONS or _is_other_work(runs):
        return None
    outlines = (outline_of(own.steps, [run.steps for run in runs if run is not own]) for own in by_typicality(runs))
    steps = next((steps for steps in outlines if _is_whole(steps, runs)), [])
    ran = [step.seen[0] for step in steps]
    names = set(map(name_of, ran))
    if chore.action not in names or len(steps) > _MOST_STEPS or not _is_worth_telling(steps):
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
    )
    if risk := next((risk for step in ran for risk in rate(step.call.text)), None):
        details["risk"] = risk.reason  # a slot may hide it from the gate
    cited = [step.event for shared in steps for step in shared.seen] + [*files.values()]
    text = f'Done before, when asked "{details["asked"]}". It usually takes {_duration(seconds)}.'
    text += _about_edits(runs, files, steps)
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


def is_outdated(old: Memory, new: Memory, runs: Sequence[ChoreRun]) -> bool:
    """Return whether the way has changed: the last runs all lack a word of the old steps, or all have a new one."""

    def words_in(steps: Iterable[Step]) -> set[str]:
        found = (
            {*constants_in(step), in_any_checkout(step.directory)} for step in steps if not is_incidental(step.call)
        )
        return {word for words in found for word in words if "{" not in word}

    line = runs[-1].prompt._replace(type="command", directory=".")
    before, now = (
        words_in(steps_in(line._replace(command=text) for text in each.details["steps"])) for each in (old, new)
    )
    latest = [words_in(run.steps) for run in runs[-FEWEST_SESSIONS:]]
    return bool((before - now).difference(*latest) or (now - before).intersection(*latest))


def _matters(step: Step) -> bool:
    return changes_something(step.call) and not is_incidental(step.call) and step.job != "format"


def _is_other_work(runs: Sequence[ChoreRun]) -> bool:
    """Return whether most runs did what no step could show: they handed work to subagents, or edited many files."""
    delegating = sum(any(event.type == "delegation" for event in run.events) for run in runs)
    return (
        2 * delegating > len(runs)
        or median(len(_edits(run)) for run in runs) - len(_usual_edits(runs)) > _MOST_OTHER_FILES
    )


def _is_whole(steps: list[SharedStep], runs: Sequence[ChoreRun]) -> bool:
    """Return whether the steps hold all that most runs changed, and tell what most runs did, in their order."""
    names = [name_of(step.place) for step in steps]
    if any("--continue" in step.place.call.words and names[at] not in names[:at] for at, step in enumerate(steps)):
        return False  # what it carries on had stopped with an error, and so is no step
    if "git commit" in names and "git add" in names[names.index("git commit") :] and names.count("git commit") == 1:
        return False
    told = list(dict.fromkeys(name_of(step.place) for step in steps if _matters(step.place)))
    tried = Counter(name for run in runs for name in {name_of(step) for step in run.tried if _matters(step)})
    if any(2 * count > len(runs) and name not in told for name, count in tried.items()):
        return False
    orders = [list(dict.fromkeys(name_of(step) for step in run.steps if _matters(step))) for run in runs]
    alike = sum(SequenceMatcher(None, told, order).ratio() >= _LEAST_ALIKE for order in orders)
    return alike >= FEWEST_SESSIONS


def _is_worth_telling(steps: list[SharedStep]) -> bool:
    """Return whether the steps change something, and are more than any project's git and pull request commands."""

    def is_particular(step: SharedStep) -> bool:
        name, call = name_of(step.place), step.seen[0].call
        if name.startswith("git "):
            return len(steps) > 1 and name.split()[1] in ("tag", "worktree", "branch")
        if re.match(r"\w+ [pm]r ", name):
            words = set(re.sub(r"\S*\{[\w-]+\}\S*| -\S*", "", step.text).split())
            return _matters(step.place) and not words <= {*name.split(), *call.launcher, "main", "master", "<<<"}
        return not is_housekeeping(call)

    return any(_matters(step.place) for step in steps) and any(map(is_particular, steps))


def _plainest(runs: Sequence[ChoreRun], cues: list[str]) -> str:
    """Return the prompt that has least in it besides the cues. One that gives a slash command comes first."""
    wanted = " ".join(cues).split()
    prompts = [run.prompt.text for run in runs]
    prompts = [text for text in prompts if text.startswith("/") and text.split()[0] in wanted] or prompts
    return min(prompts, key=lambda text: (sum(term not in wanted for term in request_terms(text)), len(text)))


def _edits(run: ChoreRun) -> dict[str, Event]:
    return changed_files(event for event in run.events if event.type == "edit")


def _usual_edits(runs: Sequence[ChoreRun]) -> dict[str, Event]:
    """Return the files that enough of the runs edited, each with an edit of it."""
    changed = [_edits(run) for run in runs]
    counts = Counter(path for files in changed for path in files)
    usual = sorted(path for path, count in counts.most_common(_MOST_FILES) if count >= FEWEST_SESSIONS)
    return {path: next(files[path] for files in changed if path in files) for path in usual}


def _about_edits(runs: Sequence[ChoreRun], files: dict[str, Event], steps: list[SharedStep]) -> str:
    """Return a sentence on the edits, which no step shows, and the first step that mostly came after them."""
    edits = (event for run in runs for event in reversed(run.events) if event.type == "edit" and changed_files([event]))
    began = {edit.session: edit.time for edit in edits}
    if len(began) < FEWEST_SESSIONS:
        return ""
    later = (
        [each.event.time > began[each.event.session] for each in step.seen if each.event.session in began]
        for step in steps
    )
    after = next((at for at, found in enumerate(later, start=1) if 2 * sum(found) > len(found)), 0)
    return f" {', '.join(files) or 'Files'} had to be edited too" + (f", before step {after}." if after else ".")


def _pitfalls(runs: Sequence[ChoreRun], names: set[str], fix_for: FixFinder) -> dict[str, list[Source]]:
    """Return the failures of its steps that have an active fix or came back in another session, with their sources.

    A check that finds fault with the code has done its job, and an error in what a step has fetched is not its own.
    """
    found: dict[str, tuple[str, list[Source]]] = {}
    met: dict[str, str] = {}  # the latest session with each error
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
        elif met.setdefault(error.broad, event.session) != event.session and _matters(culprits[0]):
            found.setdefault(error.broad, (line, sources))
    return dict(sorted(found.values(), key=lambda pair: -len(pair[1]))[:_MOST_PITFALLS])


def _duration(seconds: int) -> str:
    return "under a minute" if seconds < 60 else f"about {plural(round(seconds / 60), 'minute')}"
