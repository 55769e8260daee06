"""Finds what has changed in a checkout: in its files since the last commit, and in each commit."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress

from hardwon.model.handoffs.footprints import Footprint, footprint
from hardwon.model.journal.events import Event
from hardwon.workspace.dirty_files import STATUS_FLAGS, worth_watching
from hardwon.workspace.files import read_file
from hardwon.workspace.history import GitHistory

_LOG = ("log", "--no-show-signature", "--no-merges", "--no-renames")
_STATUS = ("status", *STATUS_FLAGS, "--branch", "--no-ahead-behind")  # its first entry tells a clean tree from silence
_MOST_COMMITS = 50


def dirty_files(history: GitHistory) -> list[str]:
    """Return the changed and untracked files, less caches and other by-products."""
    return worth_watching([os.fsencode(entry[3:]) for entry in history.ask(*_STATUS).split("\0")[1:]])


def answers(history: GitHistory) -> bool:
    """Return whether git has said which files are changed, and still has time to say more."""
    return bool(history.ask(*_STATUS)) and not history.is_out_of_time


def committed_since(history: GitHistory, event: Event) -> set[str]:
    """Return the files that differ between the commit that the event saw and ours."""
    if event.commit == history.checkout.commit:
        return set()
    if event.commit and (then := history.resolve(event.commit)):
        names = history.ask("diff-tree", "-r", "--name-only", "--no-renames", "-z", then, "HEAD")
    else:
        names = history.ask(*_LOG, f"--since=@{int(event.time)}", "--format=", "--name-only", "-z")
    return set(filter(None, names.split("\0")))


def last_written(root: str, paths: Iterable[str]) -> float:
    """Return the latest modification time among these files, or 0 if none exists."""
    latest = 0.0
    for path in paths:
        with suppress(OSError, ValueError):
            latest = max(latest, os.lstat(os.path.join(root, path)).st_mtime)
    return latest


def uncommitted_in(history: GitHistory, paths: Collection[str]) -> dict[str, Footprint]:
    """Return the footprint of each file's uncommitted change, or nothing if git cannot say in time."""
    names = {path: f"HEAD:{path}" for path in paths}
    if (texts := history.texts(names.values())) is None:
        return {}
    return {path: _between(texts.get(name), read_file(history.root, path)) for path, name in names.items()}


def commit_time(history: GitHistory, commit: str) -> float:
    return float(history.ask("log", "-1", "--no-show-signature", "--format=%ct", commit).strip() or 0)


def files_in(history: GitHistory, commit: str) -> list[str]:
    """Return the files that a commit changed, deleted ones too. A merge has none of its own."""
    names = history.ask("diff-tree", "-r", "--root", "--no-commit-id", "--no-renames", "--name-only", "-z", commit)
    return list(filter(None, names.split("\0")))


def changes_up_to(history: GitHistory, commit: str, path: str, since: float) -> list[tuple[float, Footprint]]:
    """Return the time and the footprint of each commit to a file, oldest first and ending with this one."""
    options = (f"-{_MOST_COMMITS}", f"--since=@{int(since)}", "--topo-order", "--format=%H %ct")
    log = dict(line.split() for line in reversed(history.ask(*_LOG, *options, commit, "--", path).splitlines()))
    texts = history.texts([f"{name}{parent}:{path}" for name in log for parent in ("^", "")]) if commit in log else None
    if texts is None:
        return []
    return [
        (float(at), _between(texts.get(f"{name}^:{path}"), texts.get(f"{name}:{path}"))) for name, at in log.items()
    ]


def _between(before: str | None, after: str | None) -> Footprint:
    return footprint((before or "").splitlines(), (after or "").splitlines())
