"""Decides which commits and turns are fixes, and which of their hunks must not be undone unawares."""

import re
from collections.abc import Iterable, Iterator, Sequence

from hardwon.learn.relevance import is_code
from hardwon.model.journal.events import Event
from hardwon.model.workspace.diffs import Hunk, Patch, parse_hunks
from hardwon.model.workspace.fix_hunks import Digest, TokenChange, token_change
from hardwon.model.workspace.mentions import paths_named_in, symbols_named_in
from hardwon.model.workspace.tokens import tokens_of

MOST_FILES_OF_A_FIX = 6
_MOST_LINES = 100  # in a larger change there is no telling which lines are the fix
# For `git log --grep`, which only narrows the commits that `says_it_fixes` sees.
FIX_CUES = "fix|bug|revert|prevent|avoid|guard|work.?around|corrig|beheb|исправ|修复|修正|수정"
_FIXES = (
    r"(?i)^\W*(?:[A-Z]+-\d+\W+|\[[^\]]{1,30}\]\W*|[\w./-]+(?:\([^)]*\))?!?: )?"
    r"(?:(?:hot|bug)?fix(?:e[sd])?|bug|revert|prevent|avoid|guard|work.?around|corrig\w+|beheb\w+|исправ\w+)\b"
    r"|修复|修正|수정"
)
# A tool will object by itself, or the message does not say what was wrong.
_NO_BEHAVIOUR = (
    r"(?i)\b(?:\w*lint(?:er|ing|s)?|clippy|ruff|mypy|(?:go|rust)fmt|prettier|typos?|spelling|unused|nits?"
    r"|merge conflicts?|(?:pr|code|address\w*) review|review (?:findings|feedback|comments|issues))\b"
    r"|\bfix\w*\W+(?:(?:all|the|some|more|code) )?(?:format(?:ting)?|fmt|style|comments?|warnings|review|indentation"
    r"|whitespace)\b(?! of)"
)
_IMPORT = r"\s*(?:(?:import|from|use|using|require|#include)\b.*|(?:\w+ )?\"[\w./-]+\"|\w+,|)$"


def says_it_fixes(message: str) -> bool:
    """Return whether a commit's subject says that it mends, or reverts, how the code behaves."""
    subject = message.partition("\n")[0][:300]
    return bool(re.search(_FIXES, subject)) and not re.search(_NO_BEHAVIOUR, subject)


def patch_of(edits: Iterable[Event]) -> Patch:
    """Return the hunks of some edits, by file."""
    patch: Patch = {}
    for change in (change for event in edits for change in event.changes):
        patch.setdefault(change.path, []).extend(parse_hunks(change.diff))
    return patch


def explained_by(reason: str, patch: Patch) -> Patch:
    """Return the files of a turn's patch that its reason speaks of, or all if it names none."""
    names = {*symbols_named_in(reason), *(path.rpartition("/")[2] for path in paths_named_in(reason))}
    words = {path: tokens_of(line[1:] for hunk in hunks for line in hunk.lines) for path, hunks in patch.items()}
    named = {path: patch[path] for path in patch if is_code(path) and names & {path.rpartition("/")[2], *words[path]}}
    return named or patch


def guarded_hunks(patch: Patch, digest: Digest) -> Iterator[tuple[str, TokenChange]]:
    """Yield each hunk that carries a fix, with its file: not of tests or documents, new files or what follows suit."""
    code = {path: hunks for path, hunks in patch.items() if is_code(path)}
    lines = sum(len(hunk.added) + len(hunk.removed) for hunks in code.values() for hunk in hunks)
    if len(code) > MOST_FILES_OF_A_FIX or lines > _MOST_LINES:
        return
    has_more = not all(_only_imports(hunks) for hunks in code.values())
    for path, hunks in code.items():
        net = token_change(hunks, digest)  # a later edit of the same turn may have replaced an earlier one
        for hunk in (hunk for hunk in hunks if hunk.before and not (has_more and _only_imports([hunk]))):
            own = TokenChange(*(part & whole for part, whole in zip(token_change([hunk], digest), net, strict=True)))
            if own.put_in or own.words_out:
                yield path, own


def _only_imports(hunks: Sequence[Hunk]) -> bool:
    return all(re.match(_IMPORT, line) for hunk in hunks for line in (*hunk.added, *hunk.removed))
