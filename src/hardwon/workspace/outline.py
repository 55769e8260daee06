"""Finds a definition by its layout alone: in any language, and without loading a parser."""

import re

_DEFINES = (
    r"(?:def|fn|fun|func|function|sub|proc|class|struct|enum|trait|interface|protocol|module|object|type|const|let|va[lr])"
    r"\s+(?:\([^)]*\)\s*|mut\s+|[\w<>]+\.)?{name}\b"
    r"|^\s*(?!(?:return|await|new|else|throw|yield|if|while)\b)(?:[\w<>\[\],*&?:]+\s+)*{name}\s*\(.*[{{,(]\s*$"
    r"|^\s*(?:(?:public|private|protected|internal|static)\s+)(?:[\w<>\[\],?]+\s+)*{name}\s*\("
    r"|^{name}\s*(?::[^=]*)?=(?!=)"
)
_NO_CODE = ("#", "//", "*", "/*", "--")


def definition_of(name: str, text: str) -> list[str]:
    """Return the lines of the first definition of a name, to where the indentation comes back; or none."""
    lines, pattern = text.split("\n"), _DEFINES.format(name=re.escape(name))
    named = [at for at, line in enumerate(lines) if name in line and not line.lstrip().startswith(_NO_CODE)]
    # A keyword is surer than the look of a signature, which a call can have too.
    for wanted in (pattern.partition("|^")[0], pattern) if named else ():
        if (first := next((at for at in named if re.search(wanted, lines[at][:500])), None)) is not None:
            return lines[first : _end_of(lines, first)]
    return []


def is_shown(name: str, text: str, shown: str) -> bool:
    """Return whether `shown`, a part of a file's text, has any of a definition. One that cannot be found may be."""
    if not (own := [line.strip() for line in definition_of(name, text)]):
        return True
    return any(len(line) > 8 and line in shown and text.count(line) == own.count(line) for line in own)


def _end_of(lines: list[str], first: int) -> int:
    depth = _indentation(lines[first])
    for at in range(first + 1, len(lines)):
        if (line := lines[at].strip()) and _indentation(lines[at]) <= depth:
            if line.endswith(("{", ":")) and line.startswith((")", "{", "]")):  # the signature's last line
                continue
            if line != ")" or not lines[min(at + 1, len(lines) - 1)].strip().startswith("{"):
                return at + line.startswith(("}", ")", "]", "end"))
    return len(lines)


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
