"""Answers the questions that no search of words can: what was last done to a file, and what the person has said."""

import posixpath
import re
from contextlib import suppress

from hardwon.model.clock import HOUR
from hardwon.model.errors import StoreLocked, StoreUnwritable
from hardwon.model.recall.terms import query_stems, stems_of, terms_of
from hardwon.model.workspace.mentions import paths_named_in
from hardwon.recall.questions import ParsedQuestion
from hardwon.store import knowledge
from hardwon.store.memories import instructions
from hardwon.store.recall import file_links, session_start
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.knowledge.commits import index_named
from hardwon.workspace.history import GitHistory

_MOST_COMMITS, _MOST_INSTRUCTIONS = 5, 50
_FORBIDS = r"(?i)\b(?:never|not|no|avoid|stop|without)\b|n[o']?t\b"


def direct_answers(ctx: AppContext, question: ParsedQuestion, history: GitHistory) -> dict[str, str]:
    """Return the ids of the memories that answer a question outright, the best first, each with how it does."""
    if question.wants == "instruction" and not query_stems(question.subject):
        return dict.fromkeys(_instructions(ctx, only_prohibitions=question.is_negative), "instruction")
    if question.wants == "latest" and (path := _file_meant(question.subject, history)):
        return dict.fromkeys(_latest_work(ctx, history, path), "file")
    return {}


def _instructions(ctx: AppContext, *, only_prohibitions: bool) -> list[str]:
    said = instructions.weightiest(ctx.store, ctx.repository, _MOST_INSTRUCTIONS)
    approved = [rule for rule in session_start.approved_rules(ctx.store, ctx.repository) if rule.kind != "fact"]
    return [each.id for each in (*said, *approved) if not only_prohibitions or re.search(_FORBIDS, each.wording)]


def _file_meant(subject: str, history: GitHistory) -> str:
    """Return the one tracked file that a subject names: by its path, or by words that are all in its path."""
    tracked = history.tracked_files()
    for named in paths_named_in(subject):
        if len(alike := [path for path in tracked if f"/{path}".endswith(f"/{named}")]) == 1:
            return alike[0]
    words, stems = set(terms_of(subject)), set(query_stems(subject))
    titled = (path for path in tracked if posixpath.basename(path).rsplit(".", 1)[0].replace("_", "").lower() in words)
    alike = [path for path in titled if stems and stems.issubset(stems_of(path))]
    return alike[0] if len(alike) == 1 else ""


def _latest_work(ctx: AppContext, history: GitHistory, path: str) -> list[str]:
    """Return the commits and turns that changed a file, the latest first."""
    log = ("log", f"-{_MOST_COMMITS}", "--no-show-signature", "--no-merges", "--format=%H", "--", path)
    commits = history.ask(*log).split()
    if ctx.settings.enabled and knowledge.mark(ctx.store, ctx.repository, "tip"):
        with suppress(StoreLocked, StoreUnwritable):
            index_named(ctx, commits)
    cited = ((commit, each) for commit in commits for each in knowledge.citing(ctx.store, ctx.repository, commit))
    found = [each for commit, each in cited if each.details.get("commit") == commit]
    found += [each for each in file_links.anchored_at(ctx.store, ctx.repository, path) if not each.is_indexed]
    # A turn ends after its own commits, which say more about any one file unless it gave a reason.
    work = [each for each in found if each.kind == "summary"]
    work.sort(
        key=lambda each: -each.created_at + (0 if each.is_indexed else -HOUR if "reason" in each.details else HOUR)
    )
    return [each.id for each in work[:_MOST_COMMITS]]
