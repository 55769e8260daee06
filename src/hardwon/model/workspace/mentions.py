"""Finds the files and the symbols that a piece of prose names."""

import re

_PATH = r"(?<![\w./@:\\-])(?:[A-Za-z]:)?(?:[\w.@()\[\]-]*[/\\])*[\w.\[\]-]*\w\.[A-Za-z]\w{0,9}(?![\w(/])"
_SYMBOL = r"`([\w.:#]+)(?:\([^`]*\))?`|(\w+)\(|\b(\w+_\w+|[A-Za-z][a-z]+[A-Z]\w+)"


def paths_named_in(text: str) -> list[str]:
    """Return the words that may be a file's name or path, in order. `cart.total` is one too."""
    words = re.findall(r"[^\s`'\"*,;<>|]{3,300}", text.replace("](", " "))
    return list(
        dict.fromkeys(path.replace("\\", "/").lstrip("([") for word in words for path in re.findall(_PATH, word))
    )


def symbols_named_in(text: str) -> list[str]:
    """Return the last part of each name that is written as code: in backticks, called, or in snake or camel case."""
    names = (re.split(r"[.:#]", "".join(groups))[-1] for groups in re.findall(_SYMBOL, text))
    return list(dict.fromkeys(filter(None, names)))
