"""Puts PowerShell's cmdlets and paths in a POSIX shell's terms, so that every rule about commands holds for both.

Only a word's `value` is translated. Its `raw` stays as it was typed, and so does any command that is advised.
"""

import re
from collections.abc import Iterator

from hardwon.model.wording import word_set
from hardwon.runs.commands.shell import SimpleCommand, Word

# The program that does the same job, and the cmdlets and aliases that it stands for.
_EQUIVALENTS = {
    "rm": "remove-item ri rm del erase rd rmdir",
    "cp": "copy-item cpi cp copy",
    "mv": "move-item mi mv move rename-item ren",
    "cat": "get-content gc cat type import-csv out-string out-host out-null",
    "ls": "get-childitem gci ls dir get-item gi",
    "grep": "select-string sls where-object where ?",
    "cut": "select-object select foreach-object % format-table ft format-list fl convertfrom-json convertto-json",
    "sort": "sort-object",
    "wc": "measure-object measure",
    "echo": "write-output write-host echo write set-content add-content out-file",
    "tee": "tee-object",
    "cd": "set-location sl cd chdir",
    "pushd": "push-location",
    "popd": "pop-location",
    "pwd": "get-location",
    "test": "test-path",
    "realpath": "resolve-path join-path split-path",
    "which": "get-command gcm",
    "touch": "new-item ni",
    "truncate": "clear-content",
    "ps": "get-process",
    "kill": "stop-process",
    "sleep": "start-sleep",
    "date": "get-date",
    "curl": "invoke-webrequest iwr invoke-restmethod irm",
    "eval": "invoke-expression iex",
}
_PROGRAM_OF = {name: program for program, names in _EQUIVALENTS.items() for name in names.split()}
_WRITERS = ("set-content", "add-content", "out-file")
# A parameter may be cut short, and then the first here that it begins is taken.
_SWITCHES = {"recurse": "-r", "force": "-f", "whatif": "--dry-run"}
_OPERANDS = ("path", "literalpath", "filepath", "destination", "newname", "pattern", "uri")
_VALUED = word_set(
    "erroraction ea warningaction encoding filter include exclude itemtype value first last skip tail totalcount "
    "head context depth property expandproperty foregroundcolor seconds method headers body outfile inputobject"
)
_PATH = r"(?:[\w.:~$*=-]+\\)+[\w.:*\[\]-]+\\?|(?:[A-Za-z]:|\.{1,2})\\[^|\n]*"


def translate(words: list[Word], command: SimpleCommand) -> list[Word]:
    """Return a call's words as a POSIX program's. A cmdlet that writes a file adds a redirection to `command`."""
    name = words[0].value.lower()
    if not (program := _PROGRAM_OF.get(name)):
        return [_as_path(words[0]), *map(_as_argument, _joined(words[1:]))]
    arguments = list(_bound(words[1:], program))
    operands = [word.value for word in arguments if not word.value.startswith("-")]
    if name in _WRITERS or name == "out-null":
        command.redirects.append((">>" if name == "add-content" else ">", next(iter(operands), "/dev/null")))
    elif program in ("ls", "cat") and operands and operands[0].lower().startswith("env:"):
        program = "printenv"
        arguments = [Word(re.sub(r"(?i)^env:/?", "", word.value), word.raw) for word in arguments]
    elif program == "cut" and len(arguments) == 1 and (end := re.fullmatch(r"--(first|last)=(\d+)", arguments[0][0])):
        program, arguments = "head" if end[1] == "first" else "tail", [Word(f"-{end[2]}", arguments[0].raw)]
    return [Word(program, words[0].raw), *arguments]


def _bound(words: list[Word], program: str) -> Iterator[Word]:
    """Yield a cmdlet's arguments, with each named parameter and its value as one word."""
    rest = iter(words)
    for word in rest:
        if program == "rm" and word.value.lower() in ("/s", "/q", "/f"):  # as `cmd` spells them
            yield Word("-r" if word.value.lower() == "/s" else "-f", word.raw)
        elif not (parameter := re.fullmatch(r"(?s)-([A-Za-z]+)(?::(.*))?", word.value)) or word.raw[0] != "-":
            yield _as_argument(word) if program in ("grep", "echo") else _as_path(word)
        else:
            yield _parameter(word, parameter[1].lower(), parameter[2], rest)


def _parameter(word: Word, name: str, value: str | None, rest: Iterator[Word]) -> Word:
    if switch := next((flag for full, flag in _SWITCHES.items() if full.startswith(name)), ""):
        return Word("--off" if (value or "").lower() == "$false" else switch, word.raw)
    operand = next((full for full in _OPERANDS if full.startswith(name) and len(name) > 2), "")
    if not operand and name not in _VALUED:
        # Its letters must not be read as short flags, unless that is what they are: `rm -rf`.
        return word if len(name) < 4 else Word(f"--{name}", word.raw)
    given = word._replace(value=value) if value else next(rest, Word("", ""))
    raw = word.raw if value else f"{word.raw} {given.raw}".rstrip()
    if operand:
        return Word(given.value if operand == "pattern" else _as_path(given).value, raw)
    return Word(f"--{name}={given.value}", raw)


def _joined(words: list[Word]) -> Iterator[Word]:
    """Yield a program's arguments. To it, `a,b` is one."""
    run: list[Word] = []
    for at, word in enumerate(words, 1):
        run.append(word)
        if not word.raw.endswith(",") or at == len(words):
            yield Word(",".join(part.value for part in run), "".join(part.raw for part in run))
            run = []


def _as_argument(word: Word) -> Word:
    return _as_path(word) if "\\" in word.value and re.fullmatch(_PATH, word.value) else word


def _as_path(word: Word) -> Word:
    return word._replace(value=word.value.replace("\\", "/"))
