"""Splits a shell command line into its simple commands. It expands nothing and never raises.

tree-sitter's bash grammar would cost each hook more than a whole interpreter start to import.
"""

import re

from hardwon.model.record import Record
from hardwon.runs.commands.dialects import is_powershell

MAX_SUBSTITUTIONS = 30  # one inside another
_OPERATOR = re.compile(r"&&|\|\||\|&?|;;?|&(?!>)|[\n()]")
_REDIRECT = re.compile(r"(?:\d|&)?(?:<<<|<<-?|>>|>&|<&|>\||>|<)(?!\()")
_PLAIN = re.compile(r"[^\s'\"\\$`;&|<>()]+")
_QUOTED = re.compile(r'[^"\\$`]+')
_IN_A_PATH = re.compile(r"\([\w.|-]{1,80}\)")  # a pattern to zsh, and an error to bash, but never a subshell


class Word(Record):
    """One word of a command, as the program gets it and as it was typed."""

    value: str  # without its quotes
    raw: str


class SimpleCommand:
    """One simple command, with the operator that follows it."""

    def __init__(self, depth: int) -> None:
        self.depth = depth  # of subshells
        self.words: list[Word] = []
        self.typed: list[Word] = []  # `words`, with the wrappers that a reader of the command sees through
        self.redirects: list[tuple[str, str]] = []
        self.plumbing: list[str] = []  # the redirections, as they were typed
        self.here_document = self.end_mark = ""
        self.then = ""


def quote(text: str) -> str:
    """Return the text as one word of a command. A leading `~/` or variable is left for the shell to expand."""
    if re.fullmatch(r"(?:~|\$\w+)?[\w./@:,+=-]*", text) and text:
        return text
    return "'" + text.replace("'", "'\\''") + "'"


def split(command: str) -> list[SimpleCommand]:
    """Return the line's simple commands, in order. A substitution stays inside its word.

    A line that is plainly PowerShell is read as that.
    """
    commands = _Scanner(command).commands(nesting=0)
    if is_powershell(command, commands):
        from hardwon.runs.commands import powershell

        return powershell.split(command)
    return commands


def substitutions(command: str) -> list[str]:
    """Return the command lines inside the line's outermost `$(...)`, `<(...)` and backticks."""
    scanner = _Scanner(command)
    scanner.commands(nesting=0)
    return scanner.substituted


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.substituted: list[str] = []
        self.awaited: list[tuple[SimpleCommand, str]] = []  # here-documents, which begin after the next newline

    def commands(self, nesting: int) -> list[SimpleCommand]:
        """Read commands to the end of the text or, inside a substitution, to its closing bracket."""
        found: list[SimpleCommand] = []
        current, depth = SimpleCommand(0), 0
        while self._skip_blanks():
            if operator := _OPERATOR.match(self.text, self.at):
                self.at, sign = operator.end(), operator[0]
                if sign == ")" and nesting and not depth:
                    break
                if current.words or current.redirects:
                    found.append(current)
                if sign == "\n":
                    self._read_here_documents()
                if sign in "()":
                    depth = max(depth + (1 if sign == "(" else -1), 0)
                elif found and not found[-1].then:
                    found[-1].then = {"\n": ";", ";;": ";", "|&": "|"}.get(sign, sign)
                current = SimpleCommand(depth)
            elif redirect := _REDIRECT.match(self.text, self.at):
                self.at = redirect.end()
                self._skip_blanks()
                target = self._word(nesting).value
                current.plumbing.append(self.text[redirect.start() : self.at])
                if redirect[0].endswith(("<<", "<<-")) and "<<<" not in redirect[0]:
                    self.awaited.append((current, target))
                current.redirects.append((redirect[0], target))
            else:
                current.words.append(self._word(nesting))
        return [*found, current] if current.words or current.redirects else found

    def _skip_blanks(self) -> bool:
        text = self.text
        while self.at < len(text):
            if text[self.at] == "#":
                self.at = self._find("\n", self.at)
            elif text.startswith("\\\n", self.at):
                self.at += 2
            elif text[self.at].isspace() and text[self.at] != "\n":
                self.at += 1
            else:
                return True
        return False

    def _word(self, nesting: int) -> Word:
        text, start, parts, quoted = self.text, self.at, [], False
        while self.at < len(text):
            character, begin = text[self.at], self.at
            if run := (_QUOTED if quoted else _PLAIN).match(text, begin):
                self.at = run.end()
                parts.append(run[0])
            elif character == '"':
                quoted, self.at = not quoted, begin + 1
            elif character in "'`":
                self.at = self._find(character, begin + 1) + 1
                parts.append(text[begin + 1 : self.at - 1] if character == "'" else text[begin : self.at])
                self.substituted += [text[begin + 1 : self.at - 1]] if character == "`" and not nesting else []
            elif character == "\\":
                self.at, escaped = begin + 2, text[begin + 1 : begin + 2]
                parts.append("" if escaped == "\n" else escaped if not quoted or escaped in '"\\$`' else "\\" + escaped)
            elif text.startswith(("$(", "<(", ">("), begin):
                self.at += 2
                if nesting < MAX_SUBSTITUTIONS:
                    self.commands(nesting + 1)
                self.substituted += [] if nesting else [text[begin + 2 : self.at - 1]]
                parts.append(text[begin : self.at])
            elif character == "$":
                self.at += 1
                parts.append("$")
            elif parts and parts[-1].endswith("/") and (group := _IN_A_PATH.match(text, begin)):
                self.at = group.end()
                parts.append(group[0])
            else:
                break
        return Word("".join(parts), text[start : self.at])

    def _read_here_documents(self) -> None:
        for command, end_mark in self.awaited:
            lines = []
            while self.at < len(self.text):
                end = self._find("\n", self.at)
                line, self.at = self.text[self.at : end], end + 1
                if line.strip() == end_mark:
                    break
                lines.append(line)
            command.here_document, command.end_mark = "\n".join(lines), end_mark
        self.awaited = []

    def _find(self, character: str, start: int) -> int:
        position = self.text.find(character, start)
        return len(self.text) if position < 0 else position
