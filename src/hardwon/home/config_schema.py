"""Checks a configuration file's values. An unknown setting is an error: misspelt, it would silently do nothing."""

import re
from collections.abc import Callable
from typing import Any, get_args

from hardwon.model.clock import DAY, seconds_in
from hardwon.model.kinds import KINDS
from hardwon.model.settings import Answer, HeadlessHost, Mode, Settings

_ANSWERS = get_args(Answer)
_SIZE_UNITS = {"kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12}


def parse(document: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of Settings that the document gives. Raise ValueError for an unknown or invalid setting."""
    given: dict[str, Any] = {}
    for section, table in document.items():
        entries = {f"{section}.{k}": v for k, v in table.items()} if isinstance(table, dict) else {section: table}
        for name, value in entries.items():
            if name not in _READERS:
                raise ValueError(f"there is no setting `{name}`")
            if "\ufffd" in str(value):  # a pattern that has lost a letter would silently match nothing
                raise ValueError(f"`{name}` has bytes that are not UTF-8, so the file must be saved as UTF-8")
            try:
                given[name.replace(".", "_")] = _READERS[name](value)
            except ValueError as error:
                raise ValueError(f"`{name}` must be {error}") from error
    if "mode" in given:
        given["modes"] = (given.pop("mode"),)
    given["expiry"] = tuple((kind, given.pop(f"expiry_{kind}")) for kind in KINDS if f"expiry_{kind}" in given)
    return given


def tightened(settings: Settings, given: dict[str, Any]) -> Settings:
    """Return `settings` with only those values from a repository's file that are stricter than the user's own."""
    merged = settings._asdict()
    for name, value in given.items():
        current = merged[name]
        if name.startswith(("proposals", "retention", "review", "search")):
            raise ValueError(f"`{name.replace('_', '.', 1)}` belongs in the user's own config.toml")
        if name in ("enabled", "guard_known_failures", "host_notes", "machine_lessons"):
            merged[name] = current and value
        elif name == "holdout":
            merged[name] = max(current, value)
        elif name == "expiry":
            merged[name] = (*current, *((kind, min(span, settings.lifetime(kind))) for kind, span in value))
        elif name == "agents_kinds":
            merged[name] = tuple(kind for kind in current if kind in value)
        elif value in _ANSWERS:
            merged[name] = max(current, value, key=_ANSWERS.index)
        else:
            merged[name] = current + value
    return Settings(**merged)


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("true or false")
    return value


def _count(value: object) -> int:
    if type(value) is not int or value < 0:
        raise ValueError("a whole number")
    return value


def _fraction(value: object) -> float:
    if type(value) is not float or not 0 < value < 1:
        raise ValueError("a number between 0 and 1")
    return value


def _share(value: object) -> float:
    if not isinstance(value, int | float) or isinstance(value, bool) or not 0 <= value < 1:
        raise ValueError("a share from 0 to under 1, such as 0.2")
    return float(value)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("a string")
    return value


def _strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError("a list of strings")
    return tuple(value)


def _command(value: object) -> tuple[str, ...]:
    import shlex

    try:
        return tuple(shlex.split(value)) if isinstance(value, str) else _strings(value)
    except ValueError as error:
        raise ValueError('a program and its arguments, such as ["llm", "-m", "local"]') from error


def _one_of(choices: tuple[str, ...]) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not isinstance(value, str) or value not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return value

    return read


def _matching(pattern: str, description: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not isinstance(value, str) or (value and not re.fullmatch(pattern, value, re.ASCII)):
            raise ValueError(description)
        return value

    return read


def _duration(value: object) -> float:
    if not isinstance(value, str) or (seconds := seconds_in(value)) is None:
        raise ValueError('a span such as "30d", or "never"')
    return seconds


def _size(value: object) -> int:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([kmgt]b)", str(value).lower())
    if not found or (size := int(float(found[1]) * _SIZE_UNITS[found[2]])) < 10**6:
        raise ValueError('a size such as "500MB" or "2GB", and at least "1MB"')
    return size


_READERS: dict[str, Callable[[object], object]] = {
    "enabled": _switch,
    "mode": _one_of(get_args(Mode)),
    "holdout": _share,
    "redaction.patterns": _strings,
    "redaction.files": _strings,
    "search.model": _text,
    "search.floor": _fraction,
    "review.per_week": _count,
    "review.lapse": _duration,
    **{f"expiry.{kind}": _duration for kind in KINDS},
    **{f"retention.{name}": _duration for name in ("output", "conversation", "activity", "tasks", "recalls")},
    "retention.max_size": _size,
    **{f"guard.{name}": _one_of(_ANSWERS) for name in ("destructive", "production", "repeated")},
    "guard.production_patterns": _strings,
    "guard.known_failures": _switch,
    "host_notes": _switch,
    "machine_lessons": _switch,
    "proposals.host": lambda value: value if value == "" else _one_of(get_args(HeadlessHost))(value),
    "proposals.command": _command,
    "proposals.url": _matching(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[\w./-]*)?", "an http(s) address"),
    "proposals.model": _matching(r"\S+", "a model's name"),
    "proposals.key_variable": _matching(r"[A-Z_][A-Z\d_]*", "the name of an environment variable, not the key"),
    "proposals.daily_tokens": _count,
    "proposals.timeout": lambda value: min(_duration(value), DAY),
    "agents.kinds": lambda value: tuple(map(_one_of(tuple(KINDS)), _strings(value))),
    "agents.paths": lambda value: (_strings(value),),
}
