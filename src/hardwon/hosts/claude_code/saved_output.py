"""Reads the files in which Claude Code keeps a command's output: a long one, or that of a background command."""

import os
import re
from contextlib import suppress

from hardwon.hosts.fields import Json, string

_EACH_END_BYTES = 500_000
# A prompt or a transcript names the file, so nothing else may be read on its word.
_HOSTS_OWN = r"[/\\](?:tool-results[/\\][\w-]+\.txt|tasks[/\\]\w+\.output)\Z"


def saved_output(path: str) -> str:
    """Return the output in a file, without its middle if it is very long. It is empty if the file has gone."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path) and re.search(_HOSTS_OWN, os.path.realpath(path)):
            with open(path, "rb") as file:
                output = file.read(_EACH_END_BYTES)
                if os.path.getsize(path) > 2 * _EACH_END_BYTES:
                    file.seek(-_EACH_END_BYTES, os.SEEK_END)
                    output += b"\n[...]\n"
                return (output + file.read(_EACH_END_BYTES)).decode(errors="replace")
    return ""


def with_whole_output(result: Json) -> Json:
    """Return a tool's result with the output that was saved to a file, of which the result holds only the start."""
    whole = saved_output(string(result, "persistedOutputPath"))
    return {**result, "stdout": whole} if whole else result
