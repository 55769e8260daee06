"""Decides which of the edits before a pass have to do with the failure."""

import posixpath
import re

from hardwon.model.journal.run_results import Signature
from hardwon.model.wording import word_set
from hardwon.model.workspace.diffs import Hunk, Patch
from hardwon.runs.normalise import file_name

_NEARBY_LINES = 12
_PROSE = (".md", ".mdx", ".tex", ".rst", ".txt", ".adoc", "CHANGELOG", "LICENSE", "README", ".gitignore")
_TEST_FILE = (
    r"(?:^|/)(?:tests?|specs?|__tests__|__snapshots__|testdata)/|(?:^|[/_.])(?:tests?|spec)[_.]|Tests?\.\w+$|conftest"
)
_LANGUAGES = ("py pyi", "js jsx mjs cjs ts tsx vue svelte css scss", "go", "rb", "java kt scala")
_COMMON_WORDS = word_set(
    "assert assertionerror error test tests self true false none null expected received want expect return const func "
    "function import from with that this equal tobe toequal should when failed value type string"
)


def is_test_file(path: str) -> bool:
    return bool(re.search(_TEST_FILE, path))


def is_prose(path: str) -> bool:
    return (
        path.endswith(_PROSE) and not re.search(r"requirements|constraints|CMakeLists", path) and not is_test_file(path)
    )


def is_lock_file(path: str) -> bool:
    return path.endswith((".lock", ".lockb", "-lock.json", "-lock.yaml", "go.sum"))


def is_code(path: str) -> bool:
    """Return whether a file is part of what the project does: not a test, a document or a lock file."""
    return not (is_test_file(path) or is_prose(path) or is_lock_file(path))


def is_in_another_language(path: str, signature: Signature) -> bool:
    """Return whether the file is in another language than the one that the error is in.

    C and Rust are left out, as any language may be calling them.
    """
    languages = [
        next((endings for endings in _LANGUAGES if name.rpartition(".")[2] in endings.split()), None)
        for name in (path, signature.file)
    ]
    return None not in languages and languages[0] != languages[1]


def same_file(one: str, other: str) -> bool:
    """Return whether two paths may name one file. Outputs give paths whole, from some folder, or as a bare name."""
    one, other = (f"/{posixpath.normpath(path)}" for path in (one, other))
    return one.endswith(other) or other.endswith(one)


def is_named(path: str, signature: Signature) -> bool:
    """Return whether the error names this file."""
    return any(same_file(path, named) for named in (signature.file, *signature.files) if named)


def bears_on(path: str, hunks: list[Hunk], signature: Signature) -> bool:
    """Return whether an edit has to do with the error, going by its file's name or the identifiers in its hunks."""
    if is_named(path, signature) or file_name(path) in signature.message:
        return True
    if is_prose(path):
        return False
    if _stem(path) in {_stem(named) for named in (signature.file, *signature.files, signature.subject) if named}:
        return True
    wanted = identifiers(" ".join((signature.message, signature.source, signature.test.rpartition("::")[2])))
    return not wanted.isdisjoint(identifiers(" ".join(line for hunk in hunks for line in hunk.lines)))


def at_the_finding(patch: Patch, signature: Signature) -> Patch:
    """Return the one hunk that answered a lint finding, as a precedent for other files."""
    for path, hunks in patch.items():
        if signature.file and same_file(path, signature.file) and (hunk := _answering(hunks, signature)):
            return {path: [hunk]}
    return {}


def _answering(hunks: list[Hunk], signature: Signature) -> Hunk | None:
    def has_the_line(lines: list[str]) -> bool:
        return bool(signature.source) and signature.source in (" ".join(line.split()) for line in lines)

    def nearest(found: list[Hunk]) -> Hunk:
        return min(found, key=lambda hunk: _distance(hunk, signature.line))

    if rewriting := [hunk for hunk in hunks if has_the_line(hunk.removed)]:
        return nearest(rewriting)
    near = [hunk for hunk in hunks if hunk.start and _distance(hunk, signature.line) <= _NEARBY_LINES]
    # Where the line itself stays, the answer is likely to add what the message asked for.
    if supplying := [hunk for hunk in near if _supplied(hunk, signature)]:
        return max(supplying, key=lambda hunk: _supplied(hunk, signature))
    if signature.source:  # earlier edits may have moved the line, but not changed what it said
        near = [hunk for hunk in hunks if has_the_line(hunk.before)] or [hunk for hunk in near if not hunk.removed]
    if near:
        return nearest(near)
    return hunks[0] if len(hunks) == 1 else None


def identifiers(text: str) -> set[str]:
    """Return the distinctive identifiers in a text, in lower case and without a `test_` prefix."""
    return {
        word.lower().removeprefix("test_") for word in re.findall(r"[A-Za-z_]\w{2,}", text) if len(word) > 3
    } - _COMMON_WORDS


def _supplied(hunk: Hunk, signature: Signature) -> int:
    new = identifiers(" ".join(hunk.added)) - identifiers(" ".join(hunk.before))
    return len(new & identifiers(signature.message))


def _distance(hunk: Hunk, line: int) -> int:
    return max(hunk.start - line, line - hunk.start - len(hunk.before), 0)


def _stem(path: str) -> str:
    return re.sub(r"^tests?_|_tests?$|_spec$|tests?$", "", file_name(path).partition(".")[0].lower()) or path
