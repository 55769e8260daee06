"""What an explanation of a case consists of."""

from typing import NamedTuple

from hardwon.model.diffs import Patch
from hardwon.model.episodes import Remedy


class Explanation(NamedTuple):
    remedy: Remedy
    events: tuple[str, ...] = ()  # those that are credited
    doubts: tuple[str, ...] = ()  # any one of them caps the grade at `observed`
    patch: Patch | None = None
