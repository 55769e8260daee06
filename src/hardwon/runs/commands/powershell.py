"""Splits a PowerShell command line into simple commands, as `shell` does a POSIX one. It never raises."""

import re

from hardwon.runs.commands import cmdlets
from hardwon.runs.commands.shell import MAX_SUBSTITUTIONS, SimpleCommand, Word

_OPERATOR = re.compile(r"&&|\|\||[|;\n)}]")
_REDIRECT = re.compile(r"([1-6*]?)(>>?)(&[12])?")
_PLAIN = re.compile(r"[^\s'\"`;|(){},&]+")
_QUOTED = re.compile(r'[^"`$]+')
_HERE_STRING = re.compile(r"@(['\"])[ \t]*\r?\n")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KEYWORDS = ("if", "elseif", "else", "foreach", "for", "while", "do", "switch", "try", "catch", "finally", "function")


def split(command: str) -> list[SimpleCommand]:
    """Return the line's simple commands. Those in brackets or braces come before the pipeline that holds them."""
    return _PowerShellScanner(command).commands(nesting=0)


def _as_commands(pipeline: list[SimpleCommand]) -> list[SimpleCommand]:
    """Return a pipeline's stages in a POSIX shell's terms, less any that runs nothing."""
    first = pipeline[0]
    if len(pipeline) > 1 and first.words and _HERE_STRING.match(first.words[0].raw):
        pipeline[1].here_document = first.words[0].value
    for stage in pipeline:
        stage.words = _statement(stage, is_piped=stage is first and len(pipeline) > 1)
    return [stage for stage in pipeline if stage.words]


def _statement(stage: SimpleCommand, *, is_piped: bool) -> list[Word]:
    """Return the words of what a statement runs, whether it is a call, an assignment or an expression."""
    words = stage.words
    if len(words) > 2 and words[0].raw.startswith("$") and words[1].raw == "=":
        if _is_a_call(words[2]):
            words = words[2:]
        elif words[0].value.lower().startswith("$env:"):
            typed = " ".join(word.raw for word in words[1:])
            return [Word("export", words[0].raw), Word(f"{words[0].value[5:]}={words[2].value}", typed)]
        elif len(words) == 3 and words[0].value[1:].isidentifier():
            return [Word(f"{words[0].value[1:]}={words[2].value}", " ".join(word.raw for word in words))]
    if not words or words[0].raw.partition("(")[0].lower() in _KEYWORDS:
        return []
    if words[0].raw == "&" and len(words) > 1:
        called = Word(words[1].value, f"& {words[1].raw}")
        return [] if words[1].raw.startswith("{") else cmdlets.translate([called, *words[2:]], stage)
    if _is_a_call(words[0]):
        return cmdlets.translate(words, stage)
    if read := re.match(r"""(?i)\[[\w.]*File\]::Read\w+\(\s*['"]([^'"]+)""", words[0].raw):
        return [Word("cat", ""), Word(read[1].replace("\\", "/"), words[0].raw)]
    is_shown = is_piped or stage.redirects or (len(words) == 1 and words[0].raw.startswith(("$env:", '"')))
    return [Word("echo", "echo"), *words] if is_shown else []


def _is_a_call(word: Word) -> bool:
    return not re.match(r"""[$'"(\[@{!-]|\d+$""", word.raw)


class _PowerShellScanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def commands(self, nesting: int) -> list[SimpleCommand]:
        """Read commands to the end of the text or, inside a bracket, to the one that closes it."""
        found: list[SimpleCommand] = []
        pipeline = [SimpleCommand(0)]
        while self._skip_blanks():
            current = pipeline[-1]
            if operator := _OPERATOR.match(self.text, self.at):
                self.at, sign = operator.end(), operator[0]
                if sign in ")}" and nesting:
                    break
                if sign == "|":
                    current.then = sign
                    pipeline.append(SimpleCommand(0))
                elif current.words:  # a line may end after `|` or `&&`
                    self._end(pipeline, found, sign if sign in ("&&", "||") else ";")
                    pipeline = [SimpleCommand(0)]
            elif redirect := _REDIRECT.match(self.text, self.at):
                self._redirect(redirect, current, found, nesting)
            else:
                current.words += self._words(found, nesting, is_first=not current.words)
        self._end(pipeline, found, "")
        return found

    @staticmethod
    def _end(pipeline: list[SimpleCommand], found: list[SimpleCommand], then: str) -> None:
        if stages := _as_commands(pipeline):
            stages[-1].then = then
            found += stages

    def _redirect(self, sign: re.Match[str], command: SimpleCommand, found: list[SimpleCommand], nesting: int) -> None:
        self.at = sign.end()
        if sign[3]:
            command.redirects.append((f"{sign[1]}>&", sign[3][1]))
        elif self._skip_blanks():
            target = self._word(found, nesting).value.replace("\\", "/")
            stream = {"*": "&", "1": ""}.get(sign[1], sign[1])
            command.redirects.append((stream + sign[2], "/dev/null" if target.lower() == "$null" else target))
        command.plumbing.append(self.text[sign.start() : self.at])

    def _skip_blanks(self) -> bool:
        text = self.text
        while self.at < len(text):
            if text.startswith("<#", self.at):
                self.at = self._find("#>", self.at) + 2
            elif text[self.at] == "#":
                self.at = self._find("\n", self.at)
            elif text.startswith(("`\n", "`\r\n"), self.at):
                self.at = self._find("\n", self.at) + 1
            elif text[self.at].isspace() and text[self.at] != "\n":
                self.at += 1
            else:
                return True
        return False

    def _words(self, found: list[SimpleCommand], nesting: int, *, is_first: bool) -> list[Word]:
        """Read one word, or the variable and the `=` that begin an assignment."""
        if is_first and (assigned := re.compile(r"(\$[\w:]+)[ \t]*=").match(self.text, self.at)):
            self.at = assigned.end()
            return [Word(assigned[1], assigned[1]), Word("=", "=")]
        start = self.at
        if here := _HERE_STRING.match(self.text, start):
            end = self._find(f"\n{here[1]}@", here.end() - 1)
            self.at = end + 3
            return [Word(self.text[here.end() : end].removesuffix("\r"), self.text[start : self.at])]
        if self.text[start] == "&":
            self.at += 1
            return [Word("&", "&")]
        return [self._word(found, nesting)]

    def _word(self, found: list[SimpleCommand], nesting: int) -> Word:
        """Read a word. One that a comma follows ends there, and keeps the comma in `raw`."""
        text, start, parts, quoted = self.text, self.at, [], False
        while self.at < len(text):
            character, begin = text[self.at], self.at
            if run := (_QUOTED if quoted else _PLAIN).match(text, begin):
                self.at = run.end()
                parts.append(run[0])
            elif character == '"':
                is_doubled = quoted and text.startswith('""', begin)
                quoted, self.at = is_doubled or not quoted, begin + 1 + is_doubled
                parts.append('"' * is_doubled)
            elif character == "'":
                self.at = self._find("'", begin + 1) + 1
                parts.append(text[begin + 1 : self.at - 1] + "'" * text.startswith("'", self.at))
            elif character == "`" and (quoted or text[begin + 1 : begin + 2] not in "\r\n"):
                self.at, escaped = begin + 2, text[begin + 1 : begin + 2]
                parts.append(_ESCAPES.get(escaped, escaped))
            elif character in "({" or text.startswith("$(", begin):
                self.at += 2 if character == "$" else 1
                self._nested(found, nesting, is_code=not text.endswith(("@", "$"), start, begin) or character != "{")
                parts.append(text[begin : self.at])
            elif character in "$," or (character == "`" and begin == start):
                self.at += 1
                if character != "$":
                    break
                parts.append("$")
            else:
                break
        return Word("".join(parts), text[start : self.at])

    def _nested(self, found: list[SimpleCommand], nesting: int, *, is_code: bool) -> None:
        """Read to a closing bracket, and keep the commands inside. `@{...}` and `${...}` hold none."""
        inner = self.commands(nesting + 1) if nesting < MAX_SUBSTITUTIONS else []
        if inner and is_code:
            inner[-1].then = ";"
            found += inner

    def _find(self, part: str, start: int) -> int:
        position = self.text.find(part, start)
        return len(self.text) if position < 0 else position
