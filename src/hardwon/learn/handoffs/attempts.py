"""Words what an agent tried without success, what it committed, and what it was doing when it was cut off."""

import re
from collections.abc import Iterator, Sequence

from hardwon.learn.sessions.sources import is_in_repository
from hardwon.learn.sessions.summaries import commit_made_by
from hardwon.model.handoffs.handoff import CheckResult
from hardwon.model.journal.events import Event
from hardwon.model.wording import shorten
from hardwon.model.workspace.diffs import parse_hunks
from hardwon.runs.commands.programs import HOUSEKEEPING
from hardwon.runs.steps import steps_of

_MOST_IN_AN_ATTEMPT, _MOST_LOOKS = 3, 3
_LOOKED = "looked with"
_NOTHING_TO_COMMIT = r"(?m)^(?:nothing|no changes)(?: added)? to commit"


def attempts_in(events: Sequence[Event], failures: Sequence[CheckResult]) -> Iterator[str]:
    """Yield what was done before each run that met an error which still stands, and what the person refused."""
    errors = {signature.exact for check in failures for signature in check.event.signatures}
    commands, was_seen = {check.command for check in failures}, False
    has_set_up = False
    changes: dict[str, str] = {}  # since the last run of the check, by file or command
    for event in events:
        if event.type == "rejection" and (event.command or event.paths):
            yield f"`{shorten(event.command or ' '.join((event.tool, *event.paths)), 80)}`, refused by the user"
        changes |= _changes_by(event)
        has_set_up |= any(step.job == "setup" for step in steps_of(event))
        meets_it = any(signature.exact in errors for signature in event.signatures)
        if meets_it or any(step.command in commands for step in steps_of(event)):
            # Until an error has been seen, set-up and many edits are the work itself, and no attempt to cure it.
            if meets_it and changes and (was_seen or (len(changes) == 1 and not has_set_up)):
                yield f"{', '.join([*changes.values()][-_MOST_IN_AN_ATTEMPT:])}, and the check failed"
            changes, was_seen, has_set_up = {}, meets_it, False


def commits_in(events: Sequence[Event]) -> Iterator[str]:
    """Yield the subject of each commit that was made."""
    steps = (step for event in filter(has_committed, events) for step in steps_of(event))
    for call in (step.call for step in steps if step.call.name == "git commit"):
        flag = next((at for at, word in enumerate(call.words[:-1]) if re.fullmatch(r"-\w*m|--message", word)), None)
        message = call.here_document if flag is None else call.words[flag + 1]
        lines = message.strip().splitlines()[message.startswith("$(cat <<") :]
        yield lines[0] if lines else "(with a message that was not seen)"


def steps_taken(turn: Sequence[Event]) -> list[str]:
    """Return the main agent's steps in a turn, each once, in the order in which it last took them. Few only look."""
    own = [event for event in turn if not event.agent]
    last_runs = {event.command: event for event in own}
    # A background command's start is left out once its end, or another run of it, has followed.
    told = (event for event in own if not event.running or last_runs[event.command] is event)
    worded = [words for event in told if (words := _as_a_step(event))]
    looks = [words for words in worded if words.startswith(_LOOKED)][:-_MOST_LOOKS]
    return [words for words in dict.fromkeys(reversed(worded)) if words not in looks][::-1]


def has_committed(event: Event) -> bool:
    """Return whether a run made a commit in its own worktree. Behind a pipe, the exit code is not git's."""
    steps = [step for step in steps_of(event) if step.call.name == "git commit" and "--dry-run" not in step.call.words]
    if not any(step.is_in_the_worktree for step in steps):
        return False
    if commit_made_by(event):
        return True
    was_refused = not steps[-1].call.decides and re.search(_NOTHING_TO_COMMIT, event.output)
    return event.exit_code == 0 and not event.signatures and not was_refused


def _changes_by(event: Event) -> dict[str, str]:
    found = {}
    for change in event.changes if event.type == "edit" else ():
        added = (line.strip() for hunk in parse_hunks(change.diff) for line in hunk.added)
        line = next((line for line in added if line[:1].isalpha()), "")  # not a comment or a bracket
        is_quoted = line and change.action == "update"
        found[change.path] = f"`{shorten(line, 70)}` in {change.path}" if is_quoted else f"editing {change.path}"
    found = {path: words for path, words in found.items() if is_in_repository(path)}
    for step in steps_of(event):
        if step.job == "setup":
            found[step.command] = f"`{shorten(step.command, 70)}`"
        elif step.job == "edit" and not step.call.name.startswith(("rm", "git ")):
            found |= {path: f"editing {path}" for path in step.writes if is_in_repository(path)}
    return found


def _as_a_step(event: Event) -> str:
    if event.type == "edit":
        return f"edited {', '.join(event.paths[:5])}"
    if event.type == "delegation":
        return f"sent a subagent: {event.text}"
    if event.type != "command" or not (steps := steps_of(event)):
        return ""
    acts = any(step.job not in HOUSEKEEPING or step.writes for step in steps)
    command = shorten(event.command.removeprefix(f"cd {event.worktree} && "), 240)
    if event.running:
        return f"started `{command}`, whose end was not seen"
    if event.reading and event.reading.verdict == "failed":
        return f"failed at `{command}`" + "".join(f": {error.without_prose}" for error in event.signatures[:1])
    return f"ran `{command}`" if acts else f"{_LOOKED} `{command}`"
