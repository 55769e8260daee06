"""Splits a session into what was asked and the commands that passed for it, and tells which are ordinary work."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from hardwon.learn.sessions.turns import says_what
from hardwon.model.journal.events import Event
from hardwon.model.learning.chores import ChoreRequest, request_terms
from hardwon.model.wording import word_set
from hardwon.runs.commands.arguments import action_of
from hardwon.runs.commands.parser import Invocation
from hardwon.runs.commands.programs import CHECKS, PROGRAMS, is_tool, only_looks
from hardwon.runs.steps import Step, steps_of

_EVERYDAY_GIT = {f"git {verb}" for verb in word_set("add commit push pull fetch stash restore reset checkout switch")}
_GIT_THAT_ACTS = r"git (?:branch (?:-[dDmM]|--delete)|worktree (?:add|remove|prune))\b"  # though they mostly list
_LISTS_TAGS = r"git tag(?:$|.* (?:-l|-n\d*|--list|--sort|--contains|--points-at)\b)"
_UPKEEP_OF_A_SHELL = word_set("source . export unset mkdir touch chmod kill pkill killall")
_LOOKING = word_set("api checks watch get read capture show open")  # as the last verb of an unknown program
_FETCHERS = word_set("curl wget http")
_SENDS = r"-X(?!GET)\w*|--(?:method|request|data[\w-]*|form|field|raw-field|input|upload-file)|-[dFT]"


class ChoreRun(NamedTuple):
    """A request, with all that the main agent did for it."""

    prompt: Event
    events: list[Event]

    @property
    def steps(self) -> list[Step]:
        """The commands that passed and could be run again, in order."""
        return [step for step in self.tried if _has_passed(step)]

    @property
    def tried(self) -> list[Step]:
        """Those commands, with the ones that are not known to have passed."""
        steps = [step for event in self.events for step in steps_of(event) if _is_repeatable(step.call)]
        # Of a pipeline, the last stage that acts stands for the whole.
        fed = (
            step.call.text == then.call.text and step.call.before != then.call.before for step, then in pairwise(steps)
        )
        return [step for step, feeds in zip_longest(steps, fed) if not feeds]

    @property
    def seconds(self) -> float:
        """How long it took, less the waits for the person."""
        pairs = pairwise((self.prompt, *self.events))
        return sum(event.time - before.time for before, event in pairs if event.type != "prompt")


def runs_in(events: Sequence[Event]) -> Iterator[ChoreRun]:
    """Yield a run for each request. It ends with the turn, unless the person only says to go on."""
    run: ChoreRun | None = None
    is_open = False
    for event in (event for event in events if not event.agent):
        is_a_prompt = event.type == "prompt"
        if is_a_prompt and (says_what(event.text) or not run):
            yield from [run] if run else []
            run, is_open = ChoreRun(event, []), True
        elif run and (is_open or is_a_prompt):
            run.events.append(event)
            is_open = event.type != "message"
        elif run and event.type in ("command", "edit", "message"):  # something else has set the agent to work
            yield run
            run = None
    yield from [run] if run else []


def requests_in(events: Sequence[Event]) -> Iterator[ChoreRequest]:
    """Yield a session's short requests. Those that led to nothing count too: they show which words are no cue."""
    for run in runs_in(events):
        if terms := request_terms(run.prompt.text):
            actions = {name_of(step): step.event.id for step in run.steps if not is_ordinary(step.call)}
            yield ChoreRequest(run.prompt.id, run.prompt.session, run.prompt.time, terms, actions)


def name_of(step: Step) -> str:
    """Return what a step does, whatever its arguments: `gh pr create`, or `task build` for any task runner's."""
    call = step.call
    operands = [word for word in call.words[len(call.launcher) :] if not word.startswith("-")]
    if call.job in (*CHECKS, "format", "edit") or call.name in PROGRAMS:
        return call.name
    if call.name == "git worktree" or is_tool(call.name):  # what it does is in a further word
        return " ".join((call.name, *[word for word in operands if word.isalpha() and word not in call.name][:1]))
    program, *verbs = action_of(call)
    if call.name.startswith(("task ", "git ")) or program != call.name.split()[0]:
        return call.name
    return " ".join((program, *verbs, *["-X"] * (_fetches(call) and changes_something(call))))


def is_ordinary(call: Invocation) -> bool:
    """Return whether it belongs to any piece of work: an edit, an install, a check, a commit or a push."""
    if call.job == "setup" and is_tool(call.name.split()[0]) and call.name.endswith((" install", " sync")):
        return True
    return call.job in (*CHECKS, "format") or call.name in _EVERYDAY_GIT or is_housekeeping(call) or _views(call)


def is_housekeeping(call: Invocation) -> bool:
    """Return whether it only moves files about, or readies the shell."""
    return call.job == "edit" or call.name in _UPKEEP_OF_A_SHELL


def is_incidental(call: Invocation) -> bool:
    """Return whether it comes and goes with the state of the checkout, while the chore stays the same."""
    return is_housekeeping(call) or call.name in _EVERYDAY_GIT - {"git commit", "git push"}


def changes_something(call: Invocation) -> bool:
    """Return whether it does more than look or check, as far as its words tell."""
    if "graphql" in call.words:
        return "mutation" in call.text
    if _fetches(call):
        return any(re.fullmatch(_SENDS, word.partition("=")[0]) for word in call.arguments)
    return not (call.job in CHECKS or call.name == "git fetch" or _views(call))


def _fetches(call: Invocation) -> bool:
    program, *verbs = action_of(call)
    return program in _FETCHERS or (call.job == "other" and not _LOOKING.isdisjoint(verbs))


def _views(call: Invocation) -> bool:
    # Only subcommands count: a title or a message may hold any word.
    return call.job in ("script", "other") and only_looks(action_of(call))


def _is_repeatable(call: Invocation) -> bool:
    """Return whether it is worth running again. A glance at the files is not, nor is code written for the occasion."""
    line = " ".join(call.words)
    if call.job == "inspect":
        return bool(re.match(_GIT_THAT_ACTS, line))
    is_inline = call.name.endswith(" inline") or (call.job == "script" and "-c" in call.words)
    is_only_a_carrier = call.job == "other" and " " not in call.name and " " in call.words[-1]  # as `ssh HOST '…'` is
    return bool(call.typed and call.name.strip()) and not (
        is_inline or is_only_a_carrier or re.match(_LISTS_TAGS, line)
    )


def _has_passed(step: Step) -> bool:
    """Return whether its line ended well and showed no error, unless an error of its own could not have shown."""
    event, call = step.event, step.call
    if not event.reading or event.running or event.reading.verdict == "failed":
        return False
    could_hide = (call.view == "hidden" and not call.saves) or "||" in event.command
    return (event.exit_code == 0 or event.reading.verdict == "passed") and (call.decides or not could_hide)
