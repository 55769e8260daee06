"""Orders documents by how likely they are to be worth recalling, for when there are too many to read at once."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from hardwon.learn.knowledge.repo_files import DocumentType
from hardwon.model.workspace.checkouts import Commit

_TIERS: dict[DocumentType, int] = {"instructions": 0, "owners": 0, "readme": 1, "adr": 2, "spec": 3, "guide": 3}
_EDITION = r"(?i)[a-z]{2}(?:[-_][a-z]{2,4})?|(?:v|version-)?\d+(?:\.(?:\d+|x))*"  # a language or a version
_GENERATED = r"(?i)@generated|\bauto-?generated\b|\bgenerated\b.{0,200}\bdo not (?:edit|modify)"
_FEWEST_TWINS, _MOST_EDITED_BY_HAND, _HEADER = 2, 10, 400


def in_reading_order(
    types: Mapping[str, DocumentType], secondhand: Collection[str], history: Iterable[Commit]
) -> list[str]:
    """Return the documents with instructions first, then READMEs, decision records and the rest, and copies last.

    Instructions and READMEs keep their order. Of the others, those that were edited a few at a time come before those
    that only ever arrived in bulk, and the latest come first.
    """
    edited: dict[str, tuple[bool, float]] = {}
    for commit in history:
        paths = [path for path in commit.files if path in types]
        for path in paths:
            edited[path] = max(edited.get(path, (False, 0)), (len(paths) <= _MOST_EDITED_BY_HAND, commit.time))

    def place(path: str) -> tuple[bool, int, bool, float]:
        is_by_hand, moment = edited.get(path, (False, 0)) if _TIERS[types[path]] > 1 else (True, 0)
        return path in secondhand, _TIERS[types[path]], not is_by_hand, -moment

    return sorted(types, key=place)


def copies_among(blobs: Mapping[str, str]) -> set[str]:
    """Return the documents that repeat an earlier one exactly, or are in another language's or an older version's tree.

    `blobs` maps each path to the id of its content. A folder's name is not enough: `ui/` is no language.
    """
    editions: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for path in blobs:
        for above, edition, below in _editions_of(path):
            editions[above, below].append((edition, path))
    twins = []
    for (above, below), found in editions.items():
        original = "" if above + below in blobs else max((edition for edition, _ in found), key=_precedence)
        twins += [(above + edition, path) for edition, path in found if edition != original]
    sizes, first = Counter(folder for folder, _ in twins), {blob: path for path, blob in reversed(list(blobs.items()))}
    repeated = {path for path, blob in blobs.items() if first[blob] != path}
    return repeated | {path for folder, path in twins if sizes[folder] >= _FEWEST_TWINS}


def says_it_is_generated(text: str) -> bool:
    """Return whether a document begins by saying that a program wrote it."""
    return bool(re.search(_GENERATED, text[:_HEADER]))


def _editions_of(path: str) -> Iterator[tuple[str, str, str]]:
    """Yield each folder of a path that is named like an edition, between what comes before it and what comes after."""
    for folder in re.finditer(r"([^/]+)/", path):
        if re.fullmatch(_EDITION, folder[1]):
            yield path[: folder.start()], folder[1], path[folder.end() :]


def _precedence(edition: str) -> tuple[bool, list[int], str]:
    """Return a key by which English, and the latest version, are the greatest."""
    return edition.lower().startswith("en"), [int(number) for number in re.findall(r"\d+", edition)], edition
