"""Builds the stored event from what a host reported: redacts it, makes its paths relative, and reads its run result."""

import sys
from functools import partial

from hardwon.capture import secret_files
from hardwon.model.ids import new_id
from hardwon.model.journal.events import CONVERSATION_TOOLS, Event, FileChange, Observation
from hardwon.model.journal.run_results import RunResult
from hardwon.privacy.redactor import Redactor, mask
from hardwon.privacy.text import readable
from hardwon.runs.commands.parser import parse_command
from hardwon.runs.normalise import relative_to
from hardwon.runs.reading import read_run

WITHHELD = "redaction-failed"
_COMMAND_LIMIT, _ARGUMENTS_LIMIT, _TEXT_LIMIT, _DIFF_LIMIT = 20_000, 1_000, 40_000, 60_000
_ERROR_LIMIT = 1_000  # what any tool but a shell says as it fails
# A command with none of these is of no interest to secret_commands.py, which is then not loaded.
_HANDLING_CUES = (
    *(
        "secret",
        "secure",
        "pass",
        "pwd",
        "token",
        "cred",
        "key",
        "auth",
        "salt",
        "psk",
        "_pat",
        "_id",
        "vault",
        "crypt",
    ),
    *(
        "login",
        "sudo ",
        "op ",
        "bw ",
        "sops ",
        "gpg",
        "age ",
        "openssl ",
        "wg ",
        "whoami ",
        "pwgen",
        "add_user",
        "alias ",
    ),
)


def envelope(observation: Observation, root: str) -> Event:
    """Return the event with no content at all, which is what is kept when redaction fails."""
    return Event(
        id=new_id("e", 8),
        type=observation.type,
        time=observation.time,
        host=observation.origin.host,
        worktree=readable(root),
        agent=_label(observation.agent),
        model=_label(observation.model),
        tool=_label(observation.tool),
        exit_code=observation.exit_code,
        duration_ms=observation.duration_ms,
        tokens=observation.tokens,
        running=observation.running,
        platform=sys.platform if observation.origin.channel == "hook" else "",
        redacted=(WITHHELD,),
    )


def capture(observation: Observation, root: str, redactor: Redactor) -> Event:
    """Return the observation as an event: redacted, cut to size, and with paths relative to the worktree."""
    found: set[str] = set()
    redact = partial(redactor.redact, found=found)
    command, output = _without_secret_files(observation, redactor, found)
    command, output = _without_handled_secrets(command, output, observation.exit_code, found)

    def place(path: str) -> str:
        return redact(relative_to(root, observation.cwd, path), limit=1000)

    def change(edit: FileChange) -> FileChange:
        if redactor.withholds(edit.path):
            found.add("file")
            edit = edit._replace(diff="")
        return edit._replace(path=place(edit.path), diff=redact(edit.diff, limit=_DIFF_LIMIT))

    text, is_arguments = observation.text, observation.type == "tool" and observation.tool not in CONVERSATION_TOOLS
    if is_arguments and secret_files.is_named_in(text[:_TEXT_LIMIT], redactor.withholds):
        found.add("file")
        text = mask("file")
    event = envelope(observation, root)._replace(
        directory=place("."),
        command=redact(command, limit=_COMMAND_LIMIT),
        output=redact(output) if observation.type == "command" else redact(output, limit=_ERROR_LIMIT),
        text=redact(text, limit=_ARGUMENTS_LIMIT if is_arguments else _TEXT_LIMIT),
        paths=tuple(map(place, observation.paths)),
        changes=tuple(map(change, observation.changes)),
        branch=redact(observation.branch, limit=200),
        commit=_label(observation.commit),
    )
    return event._replace(redacted=tuple(sorted(found)))


def read(event: Event) -> RunResult | None:
    """Return the run result of a command event, or None for any other event."""
    if event.type != "command":
        return None
    if event.running or WITHHELD in event.redacted:
        return RunResult("unknown")
    return read_run(event.command, event.output, event.exit_code)


def _without_secret_files(observation: Observation, redactor: Redactor, found: set[str]) -> tuple[str, str]:
    """Return the command and its output, less whatever they took from or put into a file such as `.env`."""
    command, output, withholds = observation.command, observation.output, redactor.withholds
    for call in parse_command(command) if command else ():
        if written := secret_files.written_by(call, withholds):
            found.add("file")
            return f"{call.name} {mask('file')} > {written}", mask("file")
    is_named = observation.type == "tool" and secret_files.is_named_in(observation.text[:_TEXT_LIMIT], withholds)
    if output and (is_named or any(map(withholds, observation.paths)) or secret_files.is_shown_by(command, withholds)):
        found.add("file")
        return command, mask("file")
    return command, output


def _without_handled_secrets(command: str, output: str, exit_code: int | None, found: set[str]) -> tuple[str, str]:
    """Return the command and its output, less any secret that it was given or was run to print."""
    folded = command.lower()
    has_a_long_word = any(len(word) >= 14 and word.strip("'\"")[-14:].isalnum() for word in folded.split())
    if not (has_a_long_word or any(cue in folded for cue in _HANDLING_CUES)):
        return command, output
    from hardwon.capture.secret_commands import without_secrets

    return without_secrets(command, output, exit_code, found)


def _label(text: str) -> str:
    return readable(text[:100])
