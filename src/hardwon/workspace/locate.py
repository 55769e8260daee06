"""Finds the checkout around a folder by reading git's files. Starting git would cost every hook too much."""

import os
import re

from hardwon.home import system
from hardwon.model.journal.events import Observation
from hardwon.model.workspace.checkouts import Checkout

# Git writes these when it makes a repository, and leaves them alone afterwards.
_BIRTHMARKS = ("description", "objects/info", "refs/tags")


def locate(folder: str) -> Checkout:
    """Return the checkout around a folder. Git is asked for its branch and commit if they are in a reftable."""
    checkout = read_checkout(folder)
    if not reftable_state(checkout):
        return checkout
    from hardwon.workspace.git import head_of

    branch, commit = head_of(checkout.root, seconds=10) or ("", "")
    return checkout._replace(branch=branch, commit=commit)


def read_checkout(folder: str) -> Checkout:
    """Return the checkout around a folder, as far as files tell. A folder outside git is a checkout of its own."""
    start = root = os.path.realpath(folder)
    while not (git_folder := _git_folder(root) or _git_folder_of_jj(root)):
        if (parent := os.path.dirname(root)) == root:
            return Checkout(start, os.path.join(start, ".git"))
        root = parent
    common = os.path.realpath(os.path.join(git_folder, _read(git_folder, "commondir") or "."))
    branch, commit = _head(git_folder, common)
    revision = f"{_modified(common, 'config')}:{bool(commit or os.path.isdir(os.path.join(common, 'reftable')))}"
    checkout = Checkout(root, common, identity_at(common), revision)
    # Git's HEAD says nothing of a jj workspace that git does not know.
    return checkout._replace(branch=branch, commit=commit) if has_git(checkout) else checkout


def identity_at(common: str) -> str:
    """Return what a git folder is recognised by after a move, or nothing if there is none."""
    born = next(filter(None, (_modified(common, name) for name in _BIRTHMARKS)), 0)
    return f"{os.stat(common).st_ino}:{born}" if os.path.isdir(common) else ""


def has_git(checkout: Checkout) -> bool:
    """Return whether git can be run on the checkout's files. It cannot in a plain folder, or in most jj workspaces."""
    return bool(checkout.identity and _git_folder(checkout.root))


def reftable_state(checkout: Checkout) -> str:
    """Return a text that changes with any reference, or nothing unless the references are in a reftable."""
    if checkout.commit or not (shared := _read(checkout.common, "reftable/tables.list")) or not has_git(checkout):
        return ""
    return f"{shared} {_read(_git_folder(checkout.root), 'reftable/tables.list')}"


def superproject_of(checkout: Checkout) -> Checkout | None:
    """Return the checkout that this one is a submodule of, or None."""
    if f"{os.sep}modules{os.sep}" not in checkout.common:
        return None
    outer = read_checkout(os.path.dirname(checkout.root))
    return outer if checkout.common.startswith(outer.common + os.sep) else None


def with_real_paths(observation: Observation) -> Observation:
    """Return the observation with the symbolic links in its folders resolved.

    A host may reach the checkout through a link, while its root is always a real path.
    """
    folder = os.path.realpath(observation.cwd)
    if folder == observation.cwd:
        return observation

    def real(path: str) -> str:
        parent, name = os.path.split(path)
        return os.path.join(os.path.realpath(parent), name) if os.path.isabs(path) else path

    changes = tuple(change._replace(path=real(change.path)) for change in observation.changes)
    return observation._replace(cwd=folder, paths=tuple(map(real, observation.paths)), changes=changes)


def remotes_of(checkout: Checkout) -> list[str]:
    """Return each remote as `host/path`, without credentials, however it is reached.

    A local one is given as its git folder.
    """
    return remotes_at(checkout.common, checkout.root)


def remotes_at(common: str, root: str = "") -> list[str]:
    """Return the remotes of a git folder, as `remotes_of` does. A relative one starts at `root`, or beside it."""
    sections = re.findall(r'(?ms)^\s*\[remote "[^\n]*"\](.*?)(?=^\s*\[|\Z)', _read(common, "config"))
    urls = (url.strip('"') for section in sections for url in re.findall(r"(?m)^\s*url\s*=\s*(.+?)\s*$", section))
    return [canonical_remote(url, root or os.path.dirname(common)) for url in urls]


def canonical_remote(url: str, root: str) -> str:
    """Return a hosted remote as `host/path`, and a local one as its git folder or else its real path."""
    if hosted := hosted_remote(url):
        return hosted
    path = os.path.realpath(os.path.join(root, system.path_of_url(url)))
    return read_checkout(path).common if _git_folder(path) else path


def hosted_remote(url: str) -> str:
    """Return a hosted remote as `host/path`, or nothing for what is not the address of one."""
    remote = re.fullmatch(
        r"(?!file:)[\w+]+://(?:.*@)?([^/:]+)(?::\d*)?/([^?#]*).*|(?:[^/]*@)?([^/:]{2,}):(?!//)(.*)", url
    )
    if not remote:
        return ""
    host, path = filter(lambda group: group is not None, remote.groups())
    return f"{host}/{path.strip('/').removesuffix('.git')}".lower()


def marks_of(checkout: Checkout) -> list[str]:
    """Return the keys that a choice to record this repository is saved under.

    There are several, so that the choice holds for a move or another clone.
    """
    marks = [mark for mark in (checkout.common, checkout.identity, *remotes_of(checkout)) if mark]
    # Earlier releases took a jj workspace for a plain folder, and saved the choice under that.
    return [*marks, os.path.join(checkout.root, ".git")] if checkout.identity and not has_git(checkout) else marks


def worktrees_of(common: str) -> list[str]:
    """Return the top folders of a git folder's worktrees: the main one, which may be a submodule, and those added."""
    stated = re.findall(r"(?m)^\s*worktree\s*=\s*(.+)", _read(common, "config"))
    main = [os.path.dirname(common)] if os.path.basename(common) == ".git" else []
    added = os.path.join(common, "worktrees")
    links = (
        (name, _read(os.path.join(added, name), "gitdir"))
        for name in (os.listdir(added) if os.path.isdir(added) else ())
    )
    others = [os.path.dirname(os.path.join(added, name, link)) for name, link in links if link]
    return [os.path.normpath(os.path.join(common, path)) for path in (*main, *stated, *others)]


def may_be_a_top(folder: str) -> bool:
    """Return whether a folder looks like the top of a checkout. It is cheaper than `read_checkout`."""
    return any(os.path.lexists(os.path.join(folder, name)) for name in (".git", ".jj"))


def _git_folder(root: str) -> str:
    path = os.path.join(root, ".git")
    if os.path.isfile(path):
        path = os.path.join(root, _read(root, ".git").removeprefix("gitdir:").strip())
    return path if os.path.isfile(os.path.join(path, "HEAD")) else ""


def _git_folder_of_jj(root: str) -> str:
    """Return the git folder behind a jj workspace. In a later one, `.jj/repo` is a file that names the first's."""
    repository = os.path.join(root, ".jj", _read(root, ".jj/repo") or "repo")
    if not (target := _read(repository, "store/git_target")):
        return ""
    path = os.path.join(repository, "store", target)
    return path if os.path.isfile(os.path.join(path, "HEAD")) else ""


def _head(git_folder: str, common: str) -> tuple[str, str]:
    head = _read(git_folder, "HEAD")
    if not head.startswith("ref: "):
        return "", head
    reference = head.removeprefix("ref: ")
    commit = _read(common, reference) or _packed(common, reference)
    # A repository that keeps its references in a reftable has the placeholder `.invalid` here.
    return reference.removeprefix("refs/heads/").removeprefix(".invalid"), commit


def _packed(common: str, reference: str) -> str:
    lines = _read(common, "packed-refs") + "\n"
    end = lines.find(f" {reference}\n")
    return lines[lines.rfind("\n", 0, end) + 1 : end] if end > 0 else ""


def _read(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), encoding="utf-8", errors="surrogateescape") as file:
            return file.read().strip()
    except (OSError, ValueError):  # a path that was read from a file may hold a NUL
        return ""


def _modified(folder: str, name: str) -> int:
    try:
        return os.stat(os.path.join(folder, name)).st_mtime_ns
    except OSError:
        return 0
