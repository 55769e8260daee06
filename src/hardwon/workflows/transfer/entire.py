"""Gives the sessions in a repository's git refs as transcripts. Anyone who can push may have written them."""

import io
import os
from collections.abc import Sequence
from typing import IO

from hardwon.hosts.transcript_files import Transcript
from hardwon.model.journal.events import ENTIRE_HOST, Observation
from hardwon.workspace.entire_refs import KeptSession, content_of, kept_sessions
from hardwon.workspace.locate import locate


class EntireTranscript(Transcript):
    """A transcript that the Entire CLI has committed. It is read from git, and is never written to a file."""

    is_local = False

    def __init__(self, root: str, kept: KeptSession) -> None:
        super().__init__(kept.location)
        self.root, self.name, self._kept = root, kept.session, kept

    def written_at(self) -> float:
        return self._kept.committed_at

    def size(self) -> int:
        return self._kept.size

    def edition(self) -> tuple[str, str]:
        return f"{ENTIRE_HOST}:{self._kept.blobs}", str(self._kept.size)

    def _open(self) -> IO[str]:
        return io.TextIOWrapper(io.BytesIO(content_of(self.root, self._kept)), encoding="utf-8", errors="replace")


def entire_transcripts(folders: Sequence[str]) -> list[EntireTranscript]:
    """Return the transcripts in the refs of each of these folders that is the top of a checkout."""
    roots = dict.fromkeys(os.path.realpath(folder) for folder in folders if os.path.isdir(folder))
    tops = [root for root in roots if os.path.realpath(locate(root).root) == root]
    return [EntireTranscript(root, kept) for root in tops for kept in kept_sessions(root)]


def as_untrusted(observation: Observation) -> Observation:
    """Return the observation under a host and an owner of its own, so that it can pass for nothing of the user's."""
    origin = observation.origin._replace(host=ENTIRE_HOST, owner=ENTIRE_HOST)
    is_said = observation.type in ("prompt", "rejection", "plan")  # what has an agent is never taken for a person's
    return observation._replace(origin=origin, agent=ENTIRE_HOST if is_said else observation.agent)
