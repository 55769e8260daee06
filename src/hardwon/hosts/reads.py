"""Builds the observation of a file that was read, from the arguments that hosts' read tools take."""

from hardwon.hosts.fields import Json, integer
from hardwon.model.journal.events import Observation


def read(base: Observation, arguments: Json) -> Observation:
    """Return `base` as a read. If only some lines were asked for, its text is `FIRST-LAST`, or `FIRST-`."""
    if isinstance(span := arguments.get("view_range"), list):
        arguments = dict(zip(("start_line", "end_line"), span, strict=False))
    first, count = max(integer(arguments, "start_line", "offset") or 1, 1), integer(arguments, "limit")
    last = first + count - 1 if count else integer(arguments, "end_line") or 0
    span = f"{first}-{last}" if last >= first else f"{first}-" if first > 1 else ""
    return base._replace(type="read", text=span)
