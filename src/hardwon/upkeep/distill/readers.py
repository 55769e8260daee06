"""Turns `[proposals]` into a way to ask a model: the user's own agent program, any command, or an endpoint."""

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from hardwon.home.files import decode, make_folder, remove, write_file
from hardwon.home.folders import DISTILLING_VARIABLE, Home
from hardwon.hosts import HOOKED, HOSTS, Host
from hardwon.learn.distill.question import INSTRUCTIONS
from hardwon.model.errors import BadConfig, ModelFailed, ModelNotRun
from hardwon.model.settings import Settings
from hardwon.workspace.processes import run_to_the_end

# Given a question and the most tokens for its answer, returns the answer, and the tokens spent if they are counted.
Ask = Callable[[str, int], tuple[str, int | None]]

_LARGEST_OUTPUT = 1_000_000
_NOTHING_LOST = "Nothing is lost: `hardwon distill` tries again."
_REFUSALS = (
    (r"quota|(?:rate|usage|weekly|session).?limit|hit your limit|\b429\b|credit balance", "has run out of quota"),
    (r"\b401\b|unauthori[sz]ed|authenticat|auth method|\blog ?in\b|logged in|api.key", "is not signed in"),
)


class Reader(NamedTuple):
    """A model that reads conversations."""

    name: str
    ask: Ask
    batch_bytes: int = 48_000  # an agent program adds thousands of tokens of its own to each request


def reader_of(home: Home, settings: Settings) -> Reader:
    """Return the configured reader. Raise BadConfig if there is none, or more than one, or it cannot be started."""
    chosen = [name for name in ("host", "command", "url") if getattr(settings, f"proposals_{name}")]
    if not chosen:
        remedy = "Run `hardwon init --distill`, or see [proposals] in docs/reference.md."
        raise BadConfig("Distilling is off: no model has been chosen for it.", remedy)
    if chosen[1:]:
        raise BadConfig(f"[proposals] has both `{chosen[0]}` and `{chosen[1]}`.", "Keep one of them.")
    if settings.proposals_url:
        return Reader(settings.proposals_model, _endpoint(settings), 16_000)  # a local model's window may be small
    if settings.proposals_host:
        host = HOOKED[settings.proposals_host]
        return Reader(host.title, partial(_ask_host, home, settings, host, _found(host.setup().PROGRAM)))
    program, *arguments = settings.proposals_command
    return Reader("`proposals.command`", partial(_ask_command, home, settings, [_found(program), *arguments]))


def _found(program: str) -> str:
    if not (path := shutil.which(os.path.expanduser(program))):
        raise BadConfig(f"{program}, which [proposals] names, was not found.", "Install it, or correct the setting.")
    return os.path.abspath(path)


def _endpoint(settings: Settings) -> Ask:
    from hardwon.remote.chat import ChatClient

    if not settings.proposals_model:
        raise BadConfig("`proposals.url` is set, and `proposals.model` is not.", "Name the model.")
    key = os.environ.get(settings.proposals_key_variable, "").strip()
    if settings.proposals_key_variable and not (key and key.isascii() and key.isprintable()):
        cause = "The variable that `proposals.key_variable` names holds no key."
        raise BadConfig(cause, "Set it where your agent host starts.")
    chat = ChatClient(settings.proposals_url, settings.proposals_model, key, settings.proposals_timeout)
    return partial(chat.ask, INSTRUCTIONS)


def _ask_command(home: Home, settings: Settings, argv: list[str], question: str, _: int) -> tuple[str, None]:
    return _run("`proposals.command`", argv, _folder(home), {}, f"{INSTRUCTIONS}\n{question}", settings), None


def _ask_host(
    home: Home, settings: Settings, host: Host, program: str, question: str, _: int
) -> tuple[str, int | None]:
    folder, headless = _folder(home), host.headless()
    run = headless.run_in(folder, INSTRUCTIONS)
    for name, text in run.files.items():
        write_file(os.path.join(folder, name), text.encode())
    model = [f"--model={settings.proposals_model}"] if settings.proposals_model else []
    try:
        return headless.answer_in(
            _run(host.title, [program, *run.arguments, *model], folder, run.env, question, settings)
        )
    finally:
        for path in list(host.setup().transcripts_of([folder])) if run.leaves_a_transcript else ():
            remove(path)  # a copy of the conversations there would outlive `forget`


def _folder(home: Home) -> str:
    """Return the folder to run in. It is no worktree, so no project's instructions, hooks or servers are loaded."""
    make_folder(folder := os.path.realpath(home.data_file("distill")))
    return folder


def _run(name: str, argv: Sequence[str], folder: str, env: Mapping[str, str], text: str, settings: Settings) -> str:
    """Run a program with the text as its input, and return its output, or raise ModelFailed."""
    # Upkeep is started by a hook, and a host that sees its own variables may refuse to start inside itself.
    of_a_session = {
        each for host in HOSTS for each in (*host.markers, *host.session_variables, *host.project_variables)
    }
    inherited = {variable: value for variable, value in os.environ.items() if variable not in of_a_session}
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write(text.encode(errors="replace"))
        given.seek(0)
        environment, seconds = {**inherited, **env, DISTILLING_VARIABLE: "1"}, settings.proposals_timeout
        code = run_to_the_end(list(argv), folder, environment, given, out, seconds, errors)
        out.seek(0)
        errors.seek(0)
        output, complaints = decode(out.read(_LARGEST_OUTPUT)), decode(errors.read(_LARGEST_OUTPUT))
    if code == 0:
        return output
    said = f"{output}\n{complaints}"
    # A cause goes to the hook log, which holds no content. The program's own words are only for the terminal.
    last = " ".join((complaints.strip() or output).split())[-300:]
    remedy = f"It said: {last} {_NOTHING_LOST}" if last else _NOTHING_LOST
    if refusal := next((phrase for pattern, phrase in _REFUSALS if re.search(pattern, said, re.IGNORECASE)), ""):
        raise ModelNotRun(f"{name} {refusal}.", remedy)
    if code is None:
        raise ModelFailed(f"{name} gave no answer in {seconds:g} s (`proposals.timeout`), and was stopped.", remedy)
    raise ModelFailed(f"{name} exited with status {code}.", remedy)
