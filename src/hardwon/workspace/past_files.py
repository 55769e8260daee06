"""Finds what a file held at some moment of a session, from the worktree or from the commits around that moment."""

import os
from functools import cached_property
from typing import NamedTuple

from hardwon.model.clock import DAY
from hardwon.model.workspace.checkouts import Commit
from hardwon.workspace import trunk
from hardwon.workspace.changes import last_written
from hardwon.workspace.files import read_file
from hardwon.workspace.history import GitHistory

_COMMITTED_WITHIN = 7 * DAY
_COMMITTED_JUST_BEFORE = DAY / 24  # a turn commits, and then its message tells of the change


class PastFile(NamedTuple):
    path: str
    text: str
    commit: str  # that has this text, or that it was an uncommitted change to


class PastFiles:
    """The versions of a checkout's files since some time. Its history is read once, and only if it is needed."""

    def __init__(self, history: GitHistory, since: float) -> None:
        self._history, self._since = history, since - _COMMITTED_JUST_BEFORE

    def at(self, path: str, moment: float, *, was_edited: bool) -> PastFile | None:
        """Return a file as it was at a moment, or None. If it `was_edited` then, the commit that took it counts."""
        root, head = self._history.root, self._history.checkout.commit
        if os.path.isfile(os.path.join(root, path)) and last_written(root, [path]) <= moment:
            return PastFile(path, read_file(root, path) or "", head)
        if was_edited:
            near = (each for each in self._commits if -_COMMITTED_JUST_BEFORE < each.time - moment < _COMMITTED_WITHIN)
            taken = min((each for each in near if path in each.files), key=lambda c: abs(c.time - moment), default=None)
            commit = taken.hash if taken else ""
        else:
            later = next((each for each in self._commits if each.time > moment and path in each.files), None)
            commit = self._history.resolve(f"{later.hash}^") if later else head
        text = self._history.content_at(commit, path)
        return None if text is None else PastFile(path, text, commit)

    @cached_property
    def _commits(self) -> list[Commit]:
        return trunk.commits_after(self._history.root, self._history.checkout.commit, self._since)
