"""Parses a command line into what it runs: each part with its job, its folder and how much of its result is seen."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile, islice
from typing import Literal

from hardwon.model.record import Record
from hardwon.runs.commands import programs, shell
from hardwon.runs.commands.launchers import find_program
from hardwon.runs.commands.programs import Job
from hardwon.runs.commands.shell import SimpleCommand, Word

View = Literal["whole", "cut", "filtered", "hidden"]

_KEYWORDS = frozenset(("if", "then", "else", "elif", "do", "while", "until", "!", "{", "}", "fi", "done", "esac"))
_HARMLESS_WRAPPERS = frozenset(("time", "nice", "nohup", "exec", "stdbuf", "timeout", "gtimeout", "command"))
_SHOW_NO_CONTENT = frozenset(("ls", "test", "[", "[[", "stat", "wc", "file", "echo", "git status", "git check-ignore"))
MAX_INVOCATIONS, _LONGEST_EXPANSION = 200, 4096
_VARIABLE = r"\$(?:\{(\w+)\}|(\w+))"


class Invocation(Record):
    """One program that a command line runs, with its arguments and its place in its pipeline."""

    text: str  # as a person would type it again: no output plumbing
    words: tuple[str, ...]
    launcher: tuple[str, ...]  # the words up to and including the program
    arguments: tuple[str, ...]  # the words after those that make up the name
    name: str
    job: Job
    directory: str  # after any `cd`, from where the command line began
    view: View = "whole"  # how much of its output was shown
    decides: bool = True  # an exit code of 0 for the whole line proves that this passed
    reads: tuple[str, ...] = ()  # files whose content it may print
    writes: tuple[str, ...] = ()
    saves: tuple[str, ...] = ()  # the files that its output is sent to, whatever its job
    here_document: str = ""
    last_filter: str = ""  # the program that ends its pipeline, and so gives the exit code
    line_limit: int = 0  # how many lines a closing `head` or `tail` lets through, where that is known
    is_filter: bool = False  # it only feeds or trims another stage of its pipeline
    typed: tuple[Word, ...] = ()  # `words` as they were typed, with wrappers such as `timeout`
    before: str = ""  # the pipeline up to those words
    after: str = ""  # and from there on, with its redirections and any here-document

    @property
    def only_looks(self) -> bool:
        """Whether it only asks how things stand, as far as its words tell."""
        return self.job == "inspect" or (self.job in ("script", "other", "setup") and programs.only_looks(self.words))


@lru_cache(maxsize=512)
def parse_command(command: str) -> tuple[Invocation, ...]:
    """Return what the command line runs, less the stages that only feed or trim another."""
    return tuple(stage for stage in parse_stages(command) if not stage.is_filter)


@lru_cache(maxsize=512)
def parse_stages(command: str) -> tuple[Invocation, ...]:
    """Return every stage of every pipeline, in order."""
    pipelines = [
        stages[:MAX_INVOCATIONS] for stages in islice(_pipelines(_flatten(shell.split(command))), MAX_INVOCATIONS)
    ]
    found, directories, previous = [], {0: "."}, "."
    variables: dict[str, str] = {}
    stops_on_error = pipefail = False
    for position, pipeline in enumerate(pipelines):
        head = pipeline[0]
        directories = {depth: path for depth, path in directories.items() if depth <= head.depth}
        directory = directories[max(directories)]
        head.words, head.typed = ([_expand(word, variables) for word in words] for words in (head.words, head.typed))
        values = [word.value for word in head.words]
        if values[:1] == ["export"]:
            variables.update(value.partition("=")[::2] for value in values if programs.is_assignment(value))
        if values and all(map(programs.is_assignment, values)):
            variables.update(value.partition("=")[::2] for value in values)
        elif values in (["cd", "-"], ["popd"]):
            directories[head.depth], previous = previous, directory
        elif values[:1] in (["cd"], ["pushd"]):
            previous = directory
            directories[head.depth] = posixpath.normpath(posixpath.join(directory, values[-1] if values[1:] else "~"))
        elif values[:1] == ["set"]:
            pipefail |= "pipefail" in values
            stops_on_error |= any(value.startswith("-") and "e" in value for value in values[1:])
        elif values[:1] not in (["for"], ["case"], ["function"]) and (values or head.redirects):
            joins = {later[-1].then for later in pipelines[position:-1]} - ({";"} if stops_on_error else set())
            decides = joins <= {"&&"} and pipeline[-1].then != "&"
            found += _read_pipeline(pipeline, directory, decides, pipefail)
    return tuple(found)


def _flatten(commands: list[SimpleCommand], nesting: int = 0) -> Iterator[SimpleCommand]:
    """Yield the commands without keywords and harmless wrappers, and with `bash -c` opened."""
    for command in commands:
        command.typed = list(dropwhile(lambda word: word.raw in _KEYWORDS, command.words))
        command.words = _unwrap(command.words)
        if nesting < 3 and (inner := _given_to_a_shell(command.words)):
            for child in inner:
                child.depth += command.depth + 1
            inner[-1].then = command.then
            inner[-1].redirects += command.redirects
            yield from _flatten(inner, nesting + 1)
        else:
            yield command


def _given_to_a_shell(words: list[Word]) -> list[SimpleCommand]:
    """Return the commands inside `bash -c`, `pwsh -Command` or `cmd /c`, or none if the words are no such call."""
    values = [word.value for word in words]
    program = programs.base_name(values[0]).lower() if values else ""
    if program in ("sh", "bash", "zsh", "dash"):
        return shell.split(values[2]) if len(values) == 3 and values[1] in ("-c", "-lc", "-ic", "-ec") else []
    if program not in ("pwsh", "powershell", "cmd"):
        return []
    from hardwon.runs.commands import powershell

    flags = [at for at, value in enumerate(values) if value.lower() in ("-c", "-command", "/c", "//c")]
    rest = words[flags[0] + 1 :] if flags else []
    return powershell.split(rest[0].value if len(rest) == 1 else " ".join(word.raw for word in rest))


def _unwrap(words: list[Word]) -> list[Word]:
    at, assignments = 0, []
    while at < len(words):
        value, following = words[at].value, [word.value for word in words[at + 1 : at + 3]]
        if value in _KEYWORDS:
            at += 1
        elif programs.is_assignment(value):
            assignments.append(words[at])
            at += 1
        elif value == "command" and following[:1] in (["-v"], ["-V"]):
            return [Word("which", "which"), *words[at + 2 :]]
        elif value in _HARMLESS_WRAPPERS:
            at += 1
            while at < len(words) and re.fullmatch(r"-.*|[\d.]+[smh]?|(?:SIG)?(?:KILL|TERM|INT|QUIT)", words[at].value):
                at += 1
        elif programs.base_name(value) == "hardwon" and following == ["run", "--"]:
            at += 3
        else:
            break
    return [*assignments, *words[at:]]


def _expand(word: Word, variables: dict[str, str]) -> Word:
    if "$" not in word.value or not variables or word.raw.startswith("'"):
        return word
    # `a=$a$a`, repeated, doubles each time.
    if (
        sum(len(variables.get(braced or bare, "")) for braced, bare in re.findall(_VARIABLE, " ".join(word)))
        > _LONGEST_EXPANSION
    ):
        return word
    value, raw = (re.sub(_VARIABLE, lambda m: variables.get(m[1] or m[2], m[0]), text) for text in word)
    return Word(value, raw)


def _pipelines(commands: Iterator[SimpleCommand]) -> Iterator[list[SimpleCommand]]:
    pipeline: list[SimpleCommand] = []
    for command in commands:
        pipeline.append(command)
        if command.then != "|":
            yield pipeline
            pipeline = []
    if pipeline:
        yield pipeline


def _read_pipeline(pipeline: list[SimpleCommand], directory: str, decides: bool, pipefail: bool) -> list[Invocation]:
    """Return the pipeline's stages. Those that only trim another's output also become its `view`."""
    stages = [_read_stage(command, directory) for command in pipeline]
    acting = [at for at, stage in enumerate(stages) if stage.job != "inspect"] or [0]
    text = " | ".join(stage.text for stage in stages[: acting[-1] + 1])
    reads = tuple(path for stage in stages for path in stage.reads)
    typed = [" ".join((*(word.raw for word in command.typed), *command.plumbing)) for command in pipeline]
    documents = "".join(f"\n{command.here_document}\n{command.end_mark}" for command in pipeline if command.end_mark)
    found = []
    for at, command in enumerate(pipeline):
        later = stages[at + 1 :]
        names = {stage.name for stage in later} - {"tee", "cat"}
        view: View = "whole" if not names else "cut" if names <= {"head", "tail"} else "filtered"
        found.append(
            stages[at]._replace(
                text=text if at in acting else stages[at].text,
                reads=reads,
                view="hidden" if any(stage.view == "hidden" for stage in stages[at:]) else view,
                decides=decides and (pipefail or not later),
                last_filter=later[-1].name if later else "",
                line_limit=_line_limit(later[-1]) if later else 0,
                is_filter=at not in acting,
                typed=tuple(command.typed),
                before="".join(f"{stage} | " for stage in typed[:at]),
                after=" | ".join([" ".join(("", *command.plumbing)), *typed[at + 1 :]]) + documents,
            )
        )
    return found


def _line_limit(stage: Invocation) -> int:
    limit = re.fullmatch(r"(?:-n ?|--lines[= ]|-)(\d{1,9})|", " ".join(stage.arguments))
    return int(limit[1] or 10) if limit and stage.name in ("head", "tail") else 0


def _less_scripts(arguments: tuple[str, ...]) -> tuple[str, ...]:
    """Return the operands of `sed` or `perl` that are files. Each `-e` gives a script; with none, the first is it."""
    flags = [at for at, word in enumerate(arguments) if re.fullmatch(r"-[a-zA-Z0]*[ef]|--expression|--file", word)]
    operands = tuple(word for at, word in enumerate(arguments) if word and word[0] != "-" and at - 1 not in flags)
    return operands if flags else operands[1:]


def _read_stage(command: SimpleCommand, directory: str) -> Invocation:
    words = tuple(word.value for word in command.words) or (":",)
    at = find_program(words)
    name, job, used = programs.identify(words[at], words[at + 1 :])
    arguments = words[at + 1 + used :]
    operands = tuple(word for word in arguments if word and not word.startswith("-"))
    outputs = [(sign, target) for sign, target in command.redirects if sign in (">", ">>", "1>", "&>", "&>>", ">|")]
    saved = [target for _, target in outputs if not target.startswith("/dev/")]
    if name == "tee":
        saved += [path for path in operands if not path.endswith((".log", ".out")) and not path.startswith("/tmp/")]
    reads = tuple(target for sign, target in command.redirects if sign == "<")
    writes: tuple[str, ...] = ()
    if job == "edit":
        writes = _less_scripts(arguments) if name in ("sed", "perl") else operands[-1:] if name == "cp" else operands
        writes = tuple(path for path in writes if not re.search(r"\s|^s/", path))
    elif job == "inspect":
        if name not in _SHOW_NO_CONTENT:
            reads += tuple(operand.rpartition(":")[2] for operand in operands)  # as in `git show HEAD:path`
        if saved:
            job, writes = "edit", tuple(saved)
    elif name.endswith(" inline"):
        source = command.here_document + words[-1]
        named = tuple(re.findall(r"""(?:open|Path|(?:read|write)File\w{0,4})\(['"]([^'"\n]{1,300})""", source))
        reads += named
        if re.search(r"\.write(?:_text|lines)?\(|writeFile", source):
            job, writes = "edit", named
    return Invocation(
        text=" ".join(word.raw for word in command.words),
        words=words,
        launcher=words[: at + 1],
        arguments=arguments,
        name=name,
        job=job,
        directory=directory,
        view="hidden" if outputs else "whole",
        reads=reads,
        writes=writes,
        saves=tuple(saved),
        here_document=command.here_document,
    )
