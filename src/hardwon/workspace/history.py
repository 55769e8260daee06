"""Asks git about a checkout's past and its other branches. Where git cannot say in time, the answer is empty."""

import os
import re
import time
from collections.abc import Iterable, Sequence

from hardwon.home.pace import stretched
from hardwon.model.record import Record
from hardwon.model.workspace.checkouts import Checkout
from hardwon.model.workspace.diffs import Hunk, Patch, parse_hunks, parse_patch
from hardwon.workspace.files import as_text

_MOST_VERSIONS, _MOST_BRANCHES, _MOST_CANDIDATES = 40, 20, 20
_LONGEST_PATCH = 200_000
_CHANGES = ("diff-tree", "-r", "--root", "--no-commit-id", "--no-renames", "--diff-filter=AM")
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color")


class Revision(Record):
    """One file's content at a commit or on a branch."""

    name: str  # a commit, or a branch
    content: str | None
    message: str = ""


def is_revert(message: str) -> bool:
    """Return whether a commit message says that the commit undoes a change."""
    # To revert a revert is to make the change again.
    if nested := re.match(r'(?:(?:Revert|Reapply) ")+', message):
        return nested[0].count("Revert") % 2 == 1
    return bool(re.match(r"(?i)revert|roll ?back|back out", message)) or "This reverts commit" in message


class GitHistory:
    """A checkout's history, with one deadline for all queries. It is made for one request, and caches its answers."""

    def __init__(self, checkout: Checkout, seconds: float = 60.0) -> None:
        self.checkout, self.root = checkout, checkout.root
        self._deadline = time.monotonic() + stretched(seconds)
        self._answers: dict[tuple[str, ...], str] = {}

    def ask(self, *arguments: str) -> str:
        """Return what a git command prints, or nothing if it fails or the time is up."""
        if arguments not in self._answers:
            self._answers[arguments] = os.fsdecode(self._git("--literal-pathspecs", *arguments) or b"")
        return self._answers[arguments]

    def resolve(self, name: str) -> str:
        """Return the whole hash of a commit that this repository has, or nothing."""
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}").strip()

    def shared_with(self, commit: str) -> str:
        """Return the last commit that is in both this commit's history and ours."""
        if not _is_hash(commit):
            return ""
        return commit if commit == self.checkout.commit else self.ask("merge-base", commit, "HEAD").strip()

    def new_path(self, path: str, commit: str) -> str:
        """Return where git sees that a file has gone since the commit, staged moves included."""
        for start in dict.fromkeys(filter(_is_hash, (commit, self._last_to_hold(path)))):
            changes = self.ask("diff-index", "-M40%", "--diff-filter=R", "--name-status", "-z", start).split("\0")
            if moved := dict(zip(changes[1::3], changes[2::3], strict=False)).get(path):
                return moved
        return ""

    def candidates(self, path: str, word: str) -> list[str]:
        """Return the files to which content may have been moved without git seeing a rename."""
        ending = os.path.splitext(path)[1]
        if word:
            listing = self.ask("grep", "--untracked", "--no-textconv", "-Ilzw", "-F", "-e", word)
        else:
            listing = self.ask("ls-files", "-z", "--others", "--exclude-standard")
        others = [part for part in listing.split("\0") if part and part != path and part.endswith(ending)]
        return others[:_MOST_CANDIDATES]

    def versions(self, paths: Sequence[str], base: str) -> list[Revision]:
        """Return one file, under any of its names, at each commit of ours that changed it since `base`.

        The newest is first, and `base` itself last.
        """
        commits: list[tuple[str, str]] = []
        if base != self.checkout.commit:
            span = f"{base}..HEAD" if base else "HEAD"
            log = self.ask(
                "log", f"-{_MOST_VERSIONS}", "--no-show-signature", "-z", "--format=%H %B", span, "--", *paths
            )
            commits = [(entry.partition(" ")[0], entry.partition(" ")[2]) for entry in log.split("\0") if entry]
        return self._contents([*commits, *([(base, "")] if base else [])], paths)

    def on_other_branches(self, paths: Sequence[str], commit: str, branch: str) -> list[Revision]:
        """Return the file at the tip of each unmerged branch that grew from the commit, or that has this name."""
        listing = ("for-each-ref", "--no-merged=HEAD", "--sort=-committerdate", "--format=%(refname:short)")
        names = []
        if _is_hash(commit):
            grown = (f"--contains={commit}", f"--count={_MOST_BRANCHES}", "refs/heads", "refs/remotes")
            names += self.ask(*listing, *grown).split()
        if branch and branch != self.checkout.branch:
            names += self.ask(*listing, f"refs/heads/{branch}", f"refs/remotes/*/{branch}").split()
        if not names and self.shared_with(commit) not in ("", commit):
            names = [commit[:10]]  # its branch is gone
        return self._contents([(name, "") for name in dict.fromkeys(names)], paths)

    def tracked_files(self) -> list[str]:
        return self.ask("ls-files", "-z").split("\0")

    def files_of(self, commit: str) -> list[str]:
        """Return the files that a commit added or changed."""
        listing = self.ask(*_CHANGES, "--name-only", "-z", commit) if _is_hash(commit) else ""
        return list(filter(None, listing.split("\0")))

    def hunks_of(self, commit: str, path: str) -> Sequence[Hunk]:
        diff = self.ask(*_CHANGES, "-p", "-U2", *_PLAIN_DIFF, commit, "--", path)[:500_000]
        # Git quotes an odd name in the header, so a plain one takes its place.
        _, start, rest = diff.partition("\n@@")
        return parse_patch(f"--- a/file\n+++ b/file{start}{rest}").get("file", ())

    def patch_of(self, commit: str, paths: Sequence[str]) -> Patch:
        """Return the hunks by which a commit changed some files that it did not create, asking git only once."""
        options = ("-p", "-U2", "--diff-filter=M", "--no-prefix", *_PLAIN_DIFF)
        if not (paths and _is_hash(commit)):
            return {}
        diff = self.ask("-c", "core.quotePath=false", *_CHANGES[:-1], *options, commit, "--", *paths)
        parts = re.split(r"(?m)^diff --git .*\n(?:[^@+].*\n)*\+\+\+ ([^\t\n]+).*\n", diff[:_LONGEST_PATCH])
        return {path: parse_hunks(body) for path, body in zip(parts[1::2], parts[2::2], strict=True) if path in paths}

    def content_at(self, commit: str, path: str) -> str | None:
        return self._contents([(commit, "")], [path])[0].content if _is_hash(commit) else None

    def texts(self, names: Iterable[str]) -> dict[str, str] | None:
        """Return the text of each `COMMIT:PATH` that exists, or None if git cannot say in time."""
        from hardwon.workspace.git import read_objects

        wanted = [name for name in names if "\n" not in name]
        blobs = read_objects(self.root, wanted, self._seconds_left) if self._seconds_left else None
        return None if blobs is None else {name: as_text(blob) for name, blob in blobs.items() if blob is not None}

    @property
    def is_out_of_time(self) -> bool:
        return not self._seconds_left

    def has_ever_held(self, name: str) -> bool:
        """Return whether any file, now or in the past, had this name or a path that ends in it."""
        glob = f":(glob)**/{name}"
        listed = self._git("ls-files", "--cached", "--others", "--exclude-standard", "--", glob)
        return bool(listed or self._git("log", "--all", "-1", "--no-show-signature", "--format=%H", "--", glob))

    def _last_to_hold(self, path: str) -> str:
        """Return the last commit that had the file, which may have been first committed after the memory was made."""
        if self._contents([("HEAD", "")], [path])[0].content:
            return self.checkout.commit
        parents = self.ask("log", "-1", "--no-show-signature", "--format=%P", "HEAD", "--", path)  # of its removal
        return parents.partition(" ")[0].strip()

    def _contents(self, commits: list[tuple[str, str]], paths: Sequence[str]) -> list[Revision]:
        """Return the file at each commit, under the first of `paths` that it has. Commits come with their messages."""
        texts = self.texts(f"{name}:{path}" for name, _ in commits for path in paths) or {}

        def text_at(commit: str) -> str | None:
            return next((texts[name] for path in paths if (name := f"{commit}:{path}") in texts), None)

        return [Revision(name, text_at(name), message) for name, message in commits]

    @property
    def _seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0) if self.checkout.identity else 0

    def _git(self, *arguments: str) -> bytes | None:
        from hardwon.workspace.git import git

        return git(self.root, *arguments, seconds=self._seconds_left) if self.root and self._seconds_left else None


def _is_hash(text: str) -> bool:
    """Return whether the text is a commit's hash.

    What a store holds may have come from elsewhere, and must never reach git as an option.
    """
    return len(text) >= 7 and not text.strip("0123456789abcdef")
