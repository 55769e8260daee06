"""Stores a Python value so that it comes back equal and of the same type. Unlike pickle, reading runs no code."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any
from uuid import UUID

from hardwon.model.errors import BadInput

_TAG = "$"
_Codec = tuple[Callable[[Any], Any], Callable[[Any], Any]]
_CODECS: dict[type, _Codec] = {
    tuple: (list, tuple),
    set: (list, set),
    frozenset: (list, frozenset),
    dict: (lambda value: list(map(list, value.items())), dict),
    bytes: (lambda value: b64encode(value).decode(), b64decode),
    Decimal: (str, Decimal),
    UUID: (str, UUID),
    datetime: (datetime.isoformat, datetime.fromisoformat),
    date: (date.isoformat, date.fromisoformat),
    time: (time.isoformat, time.fromisoformat),
    timedelta: (lambda value: [value.days, value.seconds, value.microseconds], lambda parts: timedelta(*parts)),
    Path: (Path.as_posix, Path),  # so that it is a Path on another system too
    PurePosixPath: (str, PurePosixPath),
    PureWindowsPath: (str, PureWindowsPath),
}
_LOCAL_PATH = type(Path())
_DECODERS = {kind.__name__: decode for kind, (_, decode) in _CODECS.items()}


def dumps(value: Any) -> str:
    """Return a value as JSON, tagging the types that JSON lacks. Raise BadInput if it cannot be stored exactly."""
    try:
        return json.dumps(_tagged(value), separators=(",", ":"))
    except (RecursionError, ValueError) as error:
        raise BadInput("The value holds itself, or is too deep or too large.", "Store something simpler.") from error


def loads(text: str) -> Any:
    """Return the value that `dumps` wrote."""
    return json.loads(text, object_hook=lambda data: _DECODERS[data[_TAG]](data["value"]) if _TAG in data else data)


def loads_checked(text: str) -> Any:
    """Load text that did not come from `dumps`, raising BadInput if it is malformed."""
    try:
        return loads(text)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        raise BadInput("A value is not JSON text, or names a type that it does not fit.", "Correct it.") from error


def text_in(value: Any) -> str:
    """Return all the text in a value that a search should see."""
    if isinstance(value, dict):
        return "\n".join(map(text_in, value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return "\n".join(map(text_in, value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _tagged(value: Any) -> Any:
    kind: type = Path if type(value) is _LOCAL_PATH else type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if kind is list:
        return list(map(_tagged, value))
    if kind is dict and all(type(key) is str and key != _TAG for key in value):
        return {key: _tagged(item) for key, item in value.items()}
    if kind not in _CODECS:
        raise BadInput(
            f"A {kind.__name__} cannot be stored exactly.",
            f"Use JSON's types, or {', '.join(name for name in _DECODERS if name != 'dict')}.",
        )
    return {_TAG: kind.__name__, "value": _tagged(_CODECS[kind][0](value))}
