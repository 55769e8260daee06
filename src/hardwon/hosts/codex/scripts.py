"""Reads the shell calls in the JavaScript of Codex's `exec` tool, for the versions that give them no rows of their own.

The script is parsed and never run, so a call counts only if it is made exactly once and its arguments are plain text.
"""

import json
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from hardwon.hosts.fields import Json, decoded, integer, string

_SHELL_TOOLS = ("exec_command", "shell_command", "write_stdin")
_MAY_NOT_RUN_ONCE = ("function", "for_", "while_", "do_", "if_", "ternary", "switch_", "catch_")
_ESCAPES = {"\n": "", "0": "\0", "v": "\v"}


class ScriptCall(NamedTuple):
    """A call of a shell tool, with as much of its result as the script printed."""

    tool: str
    arguments: Json
    output: str = ""
    exit_code: int | None = None
    process: str = ""  # if it is still running


def shell_calls(script: str, printed: list[str]) -> list[ScriptCall]:
    """Return a script's shell calls. `printed` holds what it printed, one item for each time."""
    calls = list(_calls_in(script))
    shells = [call for call in calls if call.tool in _SHELL_TOOLS]
    results = [result for result in map(decoded, printed) if "wall_time_seconds" in result]
    plain = [text for text in printed if "wall_time_seconds" not in decoded(text)]
    if len(results) == len(shells):
        apart = "\n".join(plain) if len(calls) == 1 else ""
        shells = [_with_result(call, result, apart) for call, result in zip(shells, results, strict=True)]
    elif len(calls) == 1:
        shells = [call._replace(output="\n".join(printed)) for call in shells]
    elif len(calls) == len(printed):
        shells = [call._replace(output=text) for call, text in zip(calls, printed, strict=True) if call in shells]
    return [call for call in shells if string(call.arguments, "cmd", "command", "session_id")]


def _with_result(call: ScriptCall, result: Json, printed_apart: str) -> ScriptCall:
    output, process = string(result, "output") or printed_apart, str(result.get("session_id") or "")
    return call._replace(output=output, exit_code=integer(result, "exit_code"), process=process)


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_javascript.language()))


def _calls_in(script: str) -> Iterator[ScriptCall]:
    """Yield the script's calls of tools, in order. One that may not be made exactly once has no arguments."""
    constants: dict[str, str] = {}
    waiting = [(_parser().parse(script.encode(errors="replace")).root_node, True)]
    while waiting:
        node, runs_once = waiting.pop()
        if node.type == "variable_declarator" and node.parent and _text(node.parent).startswith("const"):
            constants[_text(node.child_by_field_name("name"))] = _value(node.child_by_field_name("value"), constants)
        elif node.type == "call_expression" and (name := _text(node.child_by_field_name("function")))[:6] == "tools.":
            given = node.child_by_field_name("arguments")
            yield ScriptCall(name[6:], _arguments(given, constants) if given and runs_once else {})
        runs_once = runs_once and not any(word in node.type for word in _MAY_NOT_RUN_ONCE)
        waiting += [(child, runs_once) for child in reversed(node.named_children)]


def _arguments(given: Node, constants: dict[str, str]) -> Json:
    found = {}
    for field in (field for argument in given.named_children[:1] for field in argument.named_children):
        key, value = (field.child_by_field_name(part) or field for part in ("key", "value"))
        found[_text(key).strip("\"'")] = _value(value, constants)
    return found


def _value(node: Node | None, constants: dict[str, str]) -> str:
    """Return the text of a literal or a constant. It is empty for anything that would have to be computed."""
    if node is None or node.type not in ("string", "template_string"):
        return _text(node) if node and node.type == "number" else constants.get(_text(node), "")
    parts = []
    for part in node.named_children:
        if part.type != "template_substitution":
            parts.append(_unescaped(_text(part)) if part.type == "escape_sequence" else _text(part))
        elif known := constants.get(_text(part)[2:-1].strip()):
            parts.append(known)
        else:
            return ""
    return "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: str) -> str:
    try:
        return chr(int(escape[2:].strip("{}"), 16)) if escape[1] in "xu" else str(json.loads(f'"{escape}"'))
    except (ValueError, OverflowError):
        return _ESCAPES.get(escape[1:], escape[1:])


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
