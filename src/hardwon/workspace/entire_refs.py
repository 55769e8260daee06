"""Finds the transcripts that the Entire CLI keeps in a repository's git refs.

Each checkpoint has a folder for each session, with `metadata.json` and the transcript so far. That is `full.jsonl`,
which a long one continues in `full.jsonl.001` and so on.
"""

import json
import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from hardwon.model.errors import BadInput
from hardwon.workspace.git import git, read_objects

_REFS = ("refs/heads/entire/checkpoints/v1", "refs/remotes/*/entire/checkpoints/v1", "refs/entire/checkpoints")
_PART = r"full\.jsonl(?:\.\d+)?"
_SECONDS = 120


class KeptSession(NamedTuple):
    """A session's transcript at one checkpoint."""

    session: str
    location: str  # as `REF:PATH`
    blobs: tuple[str, ...]
    size: int  # 0 if the clone lacks a part
    committed_at: float


def kept_sessions(folder: str) -> list[KeptSession]:
    """Return the longest transcript of each session in the repository's refs."""
    listing = git(folder, "for-each-ref", "--format=%(refname) %(committerdate:unix)", *_REFS, seconds=_SECONDS)
    longest: dict[str, KeptSession] = {}
    for line in (listing or b"").decode(errors="replace").splitlines():
        ref, _, stamp = line.partition(" ")
        for kept in _in_ref(folder, ref, float(stamp or 0)):
            longest[kept.session] = max(longest.get(kept.session, kept), kept, key=lambda each: each.size)
    return list(longest.values())


def content_of(folder: str, kept: KeptSession) -> bytes:
    """Return a transcript, or raise BadInput if the clone lacks it."""
    found = read_objects(folder, kept.blobs, _SECONDS) or {}
    if None in (parts := [found.get(blob) for blob in kept.blobs]):
        raise BadInput(f"{kept.location} is not in this clone.", "Fetch its ref again, without `--filter`.")
    return b"\n".join(filter(None, parts))


def _in_ref(folder: str, ref: str, committed_at: float) -> list[KeptSession]:
    parts: dict[str, list[str]] = defaultdict(list)
    about: dict[str, str] = {}
    for entry in (git(folder, "ls-tree", "-rz", "--full-tree", ref, seconds=_SECONDS) or b"").split(b"\0")[:-1]:
        _, _, blob, path = entry.decode(errors="replace").split(maxsplit=3)
        place, name = posixpath.split(path)
        if re.fullmatch(_PART, name):
            parts[place].append(blob)
        elif name == "metadata.json":
            about[place] = blob
    metadata = read_objects(folder, {about[place] for place in parts if place in about}, _SECONDS) or {}
    sizes = _sizes(folder, [blob for blobs in parts.values() for blob in blobs])
    return [
        KeptSession(
            _session_in(metadata.get(about.get(place, ""))) or blobs[0],
            f"{ref}:{posixpath.join(place, 'full.jsonl')}",
            tuple(blobs),
            sum(sizes[blob] for blob in blobs) if all(blob in sizes for blob in blobs) else 0,
            committed_at,
        )
        for place, blobs in parts.items()
    ]


def _sizes(folder: str, blobs: list[str]) -> dict[str, int]:
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    answer = git(folder, "cat-file", "--batch-check", stdin=request, seconds=_SECONDS) or b""
    return {blob: int(size) for blob, size in re.findall(r"(?m)^(\w+) blob (\d+)$", answer.decode())}


def _session_in(metadata: bytes | None) -> str:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        return str(json.loads(metadata or b"")["session_id"] or "")
    return ""
