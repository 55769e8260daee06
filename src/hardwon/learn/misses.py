"""A miss: a known remedy had been applied, and its error came all the same."""

from collections.abc import Sequence

from hardwon.model.diffs import parse_hunks, parse_patch
from hardwon.model.episodes import Episode, Sighting
from hardwon.model.events import Event


def is_miss(known: Episode, sighting: Sighting, events: Sequence[Event]) -> bool:
    """`events` are the session's, ending with the run in which the error was sighted."""
    remedy = known.remedy
    if remedy is None or remedy.type != "patch":
        return remedy is not None and sighting.came_despite(remedy)
    if known.signature.category == "lint":
        return False  # the same rule may be broken in other places too
    wanted = {line.strip() for hunks in parse_patch(remedy.diff or "").values() for h in hunks for line in h.added}
    standing: set[str] = set()
    for hunk in (hunk for event in events for change in event.changes for hunk in parse_hunks(change.diff)):
        standing = standing - set(map(str.strip, hunk.removed)) | set(map(str.strip, hunk.added))
    return bool(wanted - {""}) and wanted - {""} <= standing
