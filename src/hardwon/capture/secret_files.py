"""Works out whether a command or a tool call shows or writes the content of a secret file, such as `.env`."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from hardwon.model.wording import word_set
from hardwon.runs.commands.parser import Invocation, parse_stages

Withholds = Callable[[str], bool]

_SEARCHES = ("grep", "egrep", "fgrep", "rg", "ag", "git grep")
_PRINTERS = word_set("cat bat head tail sed awk cut sort nl tac strings jq yq grep egrep rg less more read")


def written_by(call: Invocation, withholds: Withholds) -> str:
    """Return the secret file that the call's own words are written to, if there is one."""
    is_copy = call.name in ("cp", "mv", "rm")
    return "" if is_copy else next(filter(withholds, call.writes), "")


def is_shown_by(command: str, withholds: Withholds) -> bool:
    """Return whether the command's output may hold a secret file's lines with nothing to mark them."""
    calls = parse_stages(command)
    if any(_reads(call, withholds) or _searches_namelessly(call, withholds) for call in calls):
        return True
    # In `for f in .env*; do cat $f; done`, one part names the file and another prints it.
    if not any(map(_prints_unnamed_files, calls)):
        return False
    words = re.split(r"""[\s;|&()<>"'`=]+""", re.sub(r"(?:\bsource |env-file[ =])[^\s;]+", "", command))
    return any(withholds(word) or withholds(word.strip("*")) for word in words)


def is_named_in(arguments: str, withholds: Withholds) -> bool:
    """Return whether a secret file is one of a tool's arguments, or is in the header of a patch that is one."""
    whole = [value for value in arguments.split('"') if " " not in value and "." in value]
    patched = [rest.partition("\\n")[0] for rest in arguments.split(" File: ")[1:]]
    return any(map(withholds, (*whole, *patched)))


def _reads(call: Invocation, withholds: Withholds) -> bool:
    if call.is_filter or not (paths := set(filter(withholds, call.reads))):
        return False
    # `--env-file .env` hands the file to a program, which shows it only when asked for its configuration.
    handed = {path for flag, path in pairwise(call.words) if flag.endswith("env-file")}
    return bool(paths - handed) or not {"config", "env", "printenv"}.isdisjoint(call.words)


def _searches_namelessly(call: Invocation, withholds: Withholds) -> bool:
    """Return whether it searches whole folders, of any type of file, and leaves out the files' names."""
    if call.name not in _SEARCHES:
        return False
    short = "".join(word for word in call.arguments if word.startswith("-") and not word.startswith("--"))
    is_grep = call.name.endswith("grep")
    if ("h" if is_grep else "I") not in short and "--no-filename" not in call.arguments:
        return False
    is_deep = not is_grep or call.name == "git grep" or "r" in short.lower() or "--recursive" in call.arguments
    only = _values_of(("--include", "--glob", "-g"), call.arguments)
    if only and not any(withholds(glob) or glob == "*" for glob in only):
        return False
    return is_deep or any(word.startswith(".") and "*" in word and "/" not in word for word in call.arguments)


def _prints_unnamed_files(call: Invocation) -> bool:
    if call.name == "find":
        return "-exec" in call.words and not _PRINTERS.isdisjoint(call.words)
    if call.name in ("sh", "bash"):
        return "xargs" in call.launcher
    is_indirect = "xargs" in call.launcher or any(word.startswith(("$", "`")) for word in call.arguments)
    return call.name in _PRINTERS and is_indirect


def _values_of(flags: Sequence[str], words: Sequence[str]) -> list[str]:
    parts = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return [value for flag, value in pairwise(parts) if flag in flags]
