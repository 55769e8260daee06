"""Runs git so that it takes no lock, writes nothing, fetches nothing and starts no monitor or diff driver."""

import os
import subprocess
from collections.abc import Collection

from hardwon.home.pace import stretched

_READ_ONLY = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.untrackedCache=false")
# A git hook that started the agent exports these, and they would point git at another repository.
_REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def unredirected_environment() -> dict[str, str]:
    """Return the environment without the variables that would point git at another repository."""
    return {name: value for name, value in os.environ.items() if name not in _REDIRECTING}


def git(folder: str, *arguments: str, stdin: bytes = b"", seconds: float = 0.5) -> bytes | None:
    """Run git and return what it printed, or None if it is missing, failed or took too long."""
    done = _run(folder, arguments, stdin, seconds)
    return done.stdout if done and done.returncode == 0 else None


def complaint(folder: str, *arguments: str, seconds: float) -> str:
    """Run git and return what it said as it failed, or nothing if it did not."""
    done = _run(folder, arguments, b"", seconds)
    if not done or done.returncode == 0:
        return ""
    return done.stderr.decode(errors="replace").strip() or f"exit code {done.returncode}"


def _run(
    folder: str, arguments: tuple[str, ...], stdin: bytes, seconds: float
) -> subprocess.CompletedProcess[bytes] | None:
    try:
        return subprocess.run(
            [*_READ_ONLY, *arguments],
            cwd=folder,
            env={**unredirected_environment(), "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"},
            input=stdin,
            capture_output=True,
            timeout=stretched(seconds),
        )
    except (OSError, subprocess.TimeoutExpired):
        return None


def head_of(folder: str, seconds: float) -> tuple[str, str] | None:
    """Return the branch and the commit, either of which may be empty, or None if git gives no answer."""
    found = git(folder, "cat-file", "--batch-check", stdin=b"HEAD\n", seconds=seconds)
    if found is None or (branch := git(folder, "branch", "--show-current", seconds=seconds)) is None:
        return None
    return os.fsdecode(branch).strip(), found.split()[0].decode() if b" commit " in found else ""


def landmark_commits(folder: str, seconds: float) -> list[str]:
    """Return the root commits and the current one.

    Walking a long history may time out; the current commit is then enough.
    """
    head = git(folder, "rev-parse", "--verify", "--quiet", "HEAD", seconds=seconds)
    roots = head and git(folder, "rev-list", "--max-parents=0", "HEAD", seconds=seconds)
    return ((roots or b"") + (head or b"")).decode().split()


def holds_any(folder: str, commits: Collection[str], seconds: float) -> bool | None:
    """Return whether the repository has any of these commits, or None if git gives no answer."""
    if not commits:
        return False
    answer = git(folder, "cat-file", "--batch-check", stdin="\n".join(commits).encode() + b"\n", seconds=seconds)
    return None if answer is None else b" commit " in answer


def committed_files(folder: str, commit: str, paths: Collection[str]) -> dict[str, bytes | None] | None:
    """Return each file's content at the commit, or None for one that it does not have."""
    found = read_objects(folder, [f"{commit}:{path}" for path in paths])
    return found and {path: found[f"{commit}:{path}"] for path in paths}


def read_objects(folder: str, names: Collection[str], seconds: float = 0.5) -> dict[str, bytes | None] | None:
    """Return each object's content, with None for one that is missing. The whole is None if git gives no answer."""
    if not names:
        return {}
    request = b"".join(os.fsencode(f"{name}\n") for name in names)
    if (answer := git(folder, "cat-file", "--batch", stdin=request, seconds=seconds)) is None:
        return None
    contents: dict[str, bytes | None] = {}
    position = 0
    for name in names:
        end = answer.index(b"\n", position)
        size, position = answer[position:end].rpartition(b" ")[2], end + 1
        if size.isdigit():
            contents[name], position = answer[position : position + int(size)], position + int(size) + 1
        else:
            contents[name] = None
    return contents
