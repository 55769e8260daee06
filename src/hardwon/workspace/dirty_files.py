"""Sees edits made by any means, by comparing the dirty files at one check with those at the next."""

import os
import stat
import time

from hardwon.home.pace import stretched
from hardwon.model.journal.events import FileChange
from hardwon.model.wording import word_set
from hardwon.model.workspace.checkouts import Checkout, TreeState
from hardwon.model.workspace.diffs import diff_texts
from hardwon.privacy.redactor import Redactor
from hardwon.workspace.git import committed_files, git, head_of
from hardwon.workspace.locate import reftable_state

STATUS_FLAGS = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
_MAX_FILES, _MAX_FILE_BYTES, MAX_SECONDS = 100, 190_000, 0.35
_BY_PRODUCTS = word_set(
    "__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis node_modules .venv .tox .coverage .gradle"
)


def take(checkout: Checkout, redactor: Redactor) -> TreeState:
    """Read and redact the checkout's dirty files. The state is incomplete if they are too many or time runs out."""
    deadline = time.monotonic() + stretched(MAX_SECONDS)
    if reftable_state(checkout):  # git did not name the commit in time, and without it every file would look new
        if not (head := head_of(checkout.root, MAX_SECONDS / 2)):
            return TreeState("", {}, {}, complete=False)
        checkout = checkout._replace(commit=head[1])
    if (status := git(checkout.root, "status", *STATUS_FLAGS, seconds=MAX_SECONDS)) is None:
        return TreeState(checkout.commit, {}, {}, complete=False)
    # Tracked files come first, so that a heap of untracked ones cannot crowd them out.
    paths = worth_watching([entry[3:] for entry in status.split(b"\0") if entry])
    state = TreeState(checkout.commit, {}, {}, complete=len(paths) <= _MAX_FILES)
    for path in paths[:_MAX_FILES]:
        _read_into(state, checkout.root, path, redactor, in_time=time.monotonic() < deadline)
    return state._replace(complete=state.complete and time.monotonic() < deadline)


def changes_between(root: str, before: TreeState, after: TreeState, redactor: Redactor) -> list[FileChange] | None:
    """Return the changes to files between two states, or None if they cannot be told."""
    if not (before.complete and after.complete):
        return None
    paths = {*before.files, *before.unread, *after.files, *after.unread}
    if before.commit != after.commit:
        flags = ("--name-only", "-z", "-r", "--no-renames", "--no-ext-diff", "--no-textconv")
        if (names := git(root, "diff-tree", *flags, before.commit, after.commit)) is None:
            return None
        paths.update(worth_watching(names.split(b"\0")))
    if len(paths) > 2 * _MAX_FILES:
        return None
    now = TreeState(after.commit, dict(after.files), dict(after.unread), complete=True)
    for path in paths - {*now.files, *now.unread}:
        _read_into(now, root, path, redactor, in_time=True)
    were_clean = [path for path in now.files if path not in before.files and path not in before.unread]
    if (committed := committed_files(root, before.commit, were_clean) if before.commit else {}) is None:
        return None
    old = {**{path: _text(data, redactor) for path, data in committed.items()}, **before.files}
    changes = []
    for path in sorted(paths):
        if path in now.unread or path in before.unread:
            if now.unread.get(path) != before.unread.get(path):
                changes.append(FileChange(path))
        elif (then := old.get(path)) != (text := now.files[path]):
            change = FileChange(path, diff_texts(then or "", text or ""))
            changes.append(change._replace(action="create" if then is None else "delete" if text is None else "update"))
    return changes


def worth_watching(names: list[bytes]) -> list[str]:
    """Decode the paths that git listed, leaving out caches, logs and other by-products."""
    paths = (name.decode(errors="replace") for name in names if name and b"\n" not in name)
    return [
        path for path in paths if _BY_PRODUCTS.isdisjoint(path.split("/")) and not path.endswith((".pyc", ".log", "/"))
    ]


def _read_into(state: TreeState, root: str, path: str, redactor: Redactor, *, in_time: bool) -> None:
    try:
        about = os.lstat(full := os.path.join(root, path))
        if (
            in_time
            and stat.S_ISREG(about.st_mode)
            and about.st_size <= _MAX_FILE_BYTES
            and not redactor.withholds(path)
        ):
            with open(full, "rb") as file:
                if b"\0" not in (data := file.read()):
                    state.files[path] = _text(data, redactor)
                    return
        state.unread[path] = f"{about.st_size}:{about.st_mtime_ns}"
    except (FileNotFoundError, NotADirectoryError):
        if redactor.withholds(path):
            state.unread[path] = "gone"
        else:
            state.files[path] = None
    except OSError:
        state.unread[path] = "unreadable"


def _text(data: bytes | None, redactor: Redactor) -> str | None:
    return None if data is None else redactor.redact(data.decode("utf-8-sig", errors="replace"))
