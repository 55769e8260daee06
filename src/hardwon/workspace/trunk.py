"""Reads a repository's default branch from git's objects, so that what is checked out where makes no difference."""

import os
import posixpath
from collections.abc import Collection
from typing import NamedTuple

from hardwon.model.errors import HardwonError
from hardwon.model.workspace.checkouts import Commit
from hardwon.workspace.files import as_text
from hardwon.workspace.git import git, read_objects

_USUAL_NAMES = ("main", "master", "trunk", "develop")
_SECONDS = 60.0
_LINK = "120000"
_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")  # under SHA-1 and SHA-256


class Tip(NamedTuple):
    """The latest commit of a repository's default branch."""

    time: float
    commit: str
    root: str


class Blob(NamedTuple):
    """A file in a commit: the id of its git object, and whether it is a symbolic link."""

    id: str
    is_link: bool

    @property
    def is_empty(self) -> bool:
        return self.id.startswith(_EMPTY_BLOBS)


def tip_of(root: str) -> Tip | None:
    """Return the later of the default branch and its copy from `origin`; without one, what the main worktree has."""
    places = ("refs/heads/", "refs/remotes/origin/")
    tips = _tips(root, [place + name for name in ("HEAD", *_USUAL_NAMES) for place in places])
    default = tips.get("refs/remotes/origin/HEAD", (None, ""))[1].removeprefix(places[1])
    if default and default not in _USUAL_NAMES:
        tips = _tips(root, [place + default for place in places])
    for name in (default, *_USUAL_NAMES):
        if found := [tips[place + name][0] for place in places if place + name in tips]:
            return max(found, key=lambda tip: tip.time)
    head = git(root, "rev-list", "-1", "--timestamp", "main-worktree/HEAD", "--", seconds=_SECONDS)
    return Tip(float(head.split()[0]), head.split()[1].decode(), root) if head else None


def files_at(tip: Tip) -> dict[str, Blob]:
    """Return the blob of every file at the tip, by path."""
    entries = (line.partition("\t") for line in _ask(tip.root, "ls-tree", "-rz", "--full-tree", tip.commit).split("\0"))
    listed = ((path, *facts.split()) for facts, _, path in entries if path)
    return {path: Blob(name, mode == _LINK) for path, mode, kind, name in listed if kind == "blob"}


def link_target(tip: Tip, path: str, link: Blob) -> str:
    """Return the path that a symbolic link points to.

    It is only ever looked up among the commit's own files, so a link leads to nothing outside.
    """
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), _ask(tip.root, "cat-file", "blob", link.id)))


def texts_of(tip: Tip, blobs: Collection[str], most_bytes: int) -> dict[str, str]:
    """Return the text of each blob.

    One that is over `most_bytes`, or binary, is empty. One that a partial clone has not fetched is left out.
    """
    if not blobs:
        return {}
    # Asked for an object that it may not fetch, git gives up on the whole batch.
    objects = _ask(tip.root, "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", tip.commit, "--")
    fetched = set(blobs).difference(line.removeprefix("?") for line in objects.splitlines() if line.startswith("?"))
    sizes = _ask(tip.root, "cat-file", "--batch-check=%(objectname) %(objectsize)", lines=fetched)
    present = {name: int(size) for name, size in map(str.split, sizes.splitlines()) if size.isdigit()}
    small = [name for name, size in present.items() if size <= most_bytes]
    if (contents := read_objects(tip.root, small, _SECONDS)) is None:
        raise _unreadable(tip.root)
    texts = {name: as_text(contents.get(name) or b"") for name in present}
    return {name: "" if "\0" in text else text for name, text in texts.items()}


def marked_as_not_ours(tip: Tip, paths: Collection[str]) -> set[str]:
    """Return the paths that the checkout's `.gitattributes` marks as generated or vendored."""
    asked = ("check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored")
    said = git(tip.root, *asked, stdin=os.fsencode("".join(f"{path}\0" for path in paths)), seconds=_SECONDS)
    fields = os.fsdecode(said or b"").split("\0")
    return {path for path, value in zip(fields[::3], fields[2::3], strict=False) if value in ("set", "true")}


def commits_since(tip: Tip, known: str, most: int) -> list[Commit]:
    """Return the latest commits that `known` did not have, oldest first and without merges."""
    return _log(tip.root, [tip.commit, *([f"^{known}"] if known else [])], f"-{most}", "--reverse")


def commits_after(root: str, head: str, moment: float) -> list[Commit]:
    """Return the commits of `head` since a moment, oldest first and without merges."""
    return _log(root, [head], f"--since=@{max(int(moment), 1)}", "--reverse") if head else []


def mentioning(tip: Tip, cues: str, most: int, skip: int) -> list[Commit]:
    """Return the latest commits whose message matches an extended pattern, from before the last `skip` commits."""
    start = _ask(tip.root, "rev-list", "--no-merges", "-1", f"--skip={skip}", tip.commit, "--").split()
    matching = ("--regexp-ignore-case", "--extended-regexp", f"--grep={cues}")
    return _log(tip.root, start, f"-{most}", *matching) if start else []


def descends_from(tip: Tip, commit: str) -> bool:
    """Return whether a commit is in the tip's history."""
    return git(tip.root, "merge-base", "--is-ancestor", commit, tip.commit, seconds=_SECONDS) is not None


def mentioning_reverts(tip: Tip, most: int) -> list[Commit]:
    """Return the commits of the last year whose message speaks of a revert, newest first."""
    cues = ("--regexp-ignore-case", "--extended-regexp", "--grep=revert|reapply|roll ?back|back out")
    return _log(tip.root, [tip.commit], f"-{most}", "--topo-order", "--since=1.year", *cues)


def commits_named(root: str, commits: Collection[str]) -> list[Commit]:
    """Return the commits with these hashes, leaving out merges and any that this clone lacks."""
    return _log(root, commits, "--no-walk") if commits else []


def not_in(tip: Tip, commits: Collection[str]) -> set[str]:
    """Return those of the commits that this clone has, and that the tip's history does not."""
    revisions = [*commits, f"^{tip.commit}"]
    return set(_ask(tip.root, "rev-list", "--ignore-missing", "--stdin", lines=revisions).split()) & set(commits)


def _tips(root: str, references: list[str]) -> dict[str, tuple[Tip, str]]:
    """Return the tip of each reference, with the reference that it stands for if it is symbolic."""
    form = "--format=%(refname) %(committerdate:unix) %(objectname) %(symref)"
    rows = (line.split(" ") for line in _ask(root, "for-each-ref", form, *references).splitlines())
    return {name: (Tip(float(moment or 0), commit, root), target) for name, moment, commit, target in rows}


def _log(root: str, revisions: Collection[str], *options: str) -> list[Commit]:
    plain = ("--no-merges", "--no-show-signature", "--no-renames", "--no-relative", "--encoding=UTF-8", "--root")
    # No message or path holds a NUL, and no path is empty, so two in a row can only begin a commit.
    form = ("-z", "--name-only", "--format=%x00%H %ct %B")
    log = _ask(root, "log", *options, *plain, *form, "--ignore-missing", "--stdin", lines=revisions)
    commits = []
    for record in filter(None, f"\0{log}".split("\0\0") if log else ()):
        head, *files = record.strip("\0").split("\0")
        name, moment, message = head.split(" ", 2)
        commits.append(Commit(name, float(moment or 0), message, tuple(path.removeprefix("\n") for path in files)))
    return commits


def _ask(root: str, *arguments: str, lines: Collection[str] = ()) -> str:
    """Return what git prints, or raise.

    A failure must not pass for an empty answer, which would withdraw all that was indexed.
    """
    answer = git(root, *arguments, stdin="".join(f"{line}\n" for line in lines).encode(), seconds=_SECONDS)
    if answer is None:
        raise _unreadable(root)
    return os.fsdecode(answer)


def _unreadable(root: str) -> HardwonError:
    return HardwonError(f"Git could not read the history of {root}.", "Check that `git log` works there.")
