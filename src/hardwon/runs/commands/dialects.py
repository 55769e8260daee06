"""Tells PowerShell from a POSIX shell by a command's own words, since a stored command does not name its shell."""

import re
from typing import TYPE_CHECKING

from hardwon.model.wording import word_set

if TYPE_CHECKING:
    from hardwon.runs.commands.shell import SimpleCommand

_VERBS = word_set(
    "add clear compare compress convertfrom convertto copy expand export foreach format get import invoke join measure "
    "move new out pop push remove rename resolve restart select set sort split start stop tee test where write"
)
_NOUNS = word_set("item childitem content location object string output host file null")
_ALIASES = word_set("del erase rd gc iwr irm")  # not `gci` or `iex`, which are Unix programs too
# So are Ruby's `ri` and Serverless's `sls`, which their arguments tell from the aliases.
_ALIAS_ARGUMENTS = {
    "ri": r"(?i)(?:.* )?-(?:r|rec\w*|fo|force|path|literalpath)(?: |$)",
    "sls": r"""['"]|-[A-Za-z]{3}|[^-\s]\S* (?:-(?i:pat)|(?!-)\S*[.*])""",
}
_SHARED = word_set("rm rmdir cp mv ls dir cat type cd")  # programs to one shell, and aliases to the other
_TAKE_PATTERNS = word_set("grep egrep rg sed awk find tr printf echo")
_OPENINGS = ("$env:", '"$env:', "[io.", "[system.", "@'\n", '@"\n')  # a variable, a .NET class, a here-string
_POSIX_KEYWORDS = word_set("then do fi done esac export")


def is_powershell(line: str, commands: "list[SimpleCommand]") -> bool:
    """Return whether a line has what only PowerShell would be given, and nothing that only a POSIX shell would.

    `commands` is the line as a POSIX shell reads it, so that what is quoted counts for nothing.
    """
    if not (line.lstrip().startswith("& ") or any(map(_shows_powershell, commands))):
        return False
    return not any(map(_shows_posix, commands))


def _shows_posix(command: "SimpleCommand") -> bool:
    if command.end_mark or any(target == "/dev/null" for _, target in command.redirects):
        return True
    return bool(command.words) and command.words[0].raw in _POSIX_KEYWORDS


def _shows_powershell(command: "SimpleCommand") -> bool:
    words = [word.raw for word in command.words]
    if any(target == "$null" for _, target in command.redirects):
        return True
    if not words:
        return False
    program = words[0].lower()
    starts = [words[0].lstrip("{"), *(words[at + 1] for at, word in enumerate(words[:-1]) if word in ("{", "="))]
    if program in _ALIASES or any(map(_is_a_cmdlet, starts)) or (program.startswith("$") and words[1:2] == ["="]):
        return True
    if program in _ALIAS_ARGUMENTS and re.match(_ALIAS_ARGUMENTS[program], " ".join(words[1:])):
        return True
    if any(word.lower().startswith(_OPENINGS) for word in words):
        return True
    if program in _SHARED and any(word.lower() in ("-recurse", "-force", "-path", "env:") for word in words):
        return True
    return program not in _TAKE_PATTERNS and any(_is_a_windows_path(word, program) for word in words if "\\" in word)


def _is_a_cmdlet(word: str) -> bool:
    verb, _, noun = word.partition("-")
    return verb.lower() in _VERBS and noun.isalpha() and (noun[0].isupper() or noun in _NOUNS)


def _is_a_windows_path(word: str, program: str) -> bool:
    """Return whether its backslashes part folders. A POSIX shell's escape a space or a sign, and seldom a letter."""
    if word[0] in "'\"":  # Git Bash is given these too, but not with a backslash before the closing quote
        return bool(re.match(r'"[A-Za-z]:\\[^"]*\\"', word))
    if re.match(r"(?:[A-Za-z]:|\.{1,2}|~)\\[\w.]", word):
        return True
    if program in _SHARED:
        return bool(re.match(r"[\w.-]{2,}\\\.?\w\w", word))
    return "." in word and bool(re.match(r"[\w.-]{2,}\\\w\w", word))
