"""What a search is narrowed to."""

from typing import NamedTuple


class Filters(NamedTuple):
    """An empty field lets everything through."""

    kinds: tuple[str, ...] = ()
    place: str = ""
    place_name: str = ""
    audience: str = ""
    language: str = ""
    authority: str = ""
    source_type: str = ""
    since: float = 0.0
    until: float = 0.0
