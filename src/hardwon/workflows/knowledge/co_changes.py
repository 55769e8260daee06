"""Records which files change together on the default branch. After the first time, only new commits are read."""

from collections import Counter

from hardwon.model.workspace.checkouts import Commit
from hardwon.recall.companions import MOST_FILES
from hardwon.store import knowledge
from hardwon.store.code import co_changes
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.knowledge.admit import in_short_writes
from hardwon.workspace import trunk
from hardwon.workspace.trunk import Tip

_MOST_COMMITS = 5000


def index_co_changes(ctx: AppContext, tip: Tip) -> None:
    """Record the files of the commits that the tip has gained. A history that was rewritten is read anew."""
    store, repository = ctx.store, ctx.repository
    if (known := knowledge.mark(store, repository, "co-changes")) == tip.commit:
        return
    if not known or not trunk.descends_from(tip, known):
        known = ""
        with store.transaction():
            co_changes.clear(store, repository)
    commits = [commit for commit in trunk.commits_since(tip, known, _MOST_COMMITS) if len(commit.files) <= MOST_FILES]
    seen: Counter[str] = Counter()

    def add(commit: Commit) -> None:
        seen.update(commit.files)
        co_changes.add(store, repository, commit, [path for path in commit.files if seen[path] <= co_changes.LATEST])

    in_short_writes(ctx, reversed(commits), add)
    with store.transaction():
        knowledge.set_mark(store, repository, "co-changes", state=tip.commit)
