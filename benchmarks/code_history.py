"""How often the field set's real commits get a remark about a companion, and its real edits a warning about undoing.

Usage: python benchmarks/code_history.py ../shared/data/field/*.json [--cases FILE]    FIELD_CLONES must be set.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from hardwon.model.journal.events import Event
from hardwon.model.workspace.checkouts import Commit
from hardwon.model.workspace.diffs import parse_hunks, write_hunks
from hardwon.model.workspace.fix_hunks import is_held_by
from hardwon.recall.companions import MOST_FILES, missing_from
from hardwon.recall.undoing import reason_of, undone_by
from hardwon.runs.steps import in_any_checkout
from hardwon.store.code import co_changes
from hardwon.store.code.digests import short_digest
from hardwon.store.journal import sessions, timeline
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.startup.open_context import open_context
from hardwon.workspace import trunk
from hardwon.workspace.history import GitHistory

sys.path.append(str(Path(__file__).parents[2] / "shared/accept"))
from corpus import History, Replay

COMMITS, JUDGED = 3000, 600  # of each repository: those that are read, and the last of them, which are asked about


def companions(ctx: AppContext, commits: list[Commit]) -> Counter[str]:
    """Asks about each commit, whole and with one file left out, knowing only the commits before it."""
    store, counts, chance = ctx.store, Counter[str](), random.Random(1)
    missing = partial(missing_from, store, ctx.repository, GitHistory(ctx.checkout, 3600))
    with store.transaction():
        co_changes.clear(store, ctx.repository)
        for commit, is_judged in ((each, at >= len(commits) - JUDGED) for at, each in enumerate(commits)):
            if is_judged:
                counts.update(whole=1, remarked=bool(missing(commit.files)))
            if is_judged and commit.files[1:]:
                left_out = chance.choice(commit.files)
                named = [each.path for each in missing(set(commit.files) - {left_out})]
                counts.update(short=1, named=bool(named), right=named[:1] == [left_out])
            if len(commit.files) <= MOST_FILES:
                co_changes.add(store, ctx.repository, commit, list(commit.files))
    return counts


def warnings(ctx: AppContext, events: list[Event]) -> Iterator[dict[str, str]]:
    """Yields the warnings for one session's edits, of fixes made before it began.

    Its worktree is gone, so lines count as moved if one of its edits so far has put them in.
    """
    history, digest, written, told = GitHistory(ctx.checkout), partial(short_digest, ctx.store), "", set[str]()
    then = history.ask("rev-list", "-1", "--first-parent", f"--before={int(events[0].time)}", "HEAD").strip()
    for event, change in ((edit, change) for edit in events if edit.type == "edit" for change in edit.changes):
        path, hunks = in_any_checkout(change.path), parse_hunks(change.diff)
        after = "\n".join(line for hunk in hunks for line in hunk.after)
        written += "\n" + "\n".join(line for hunk in hunks for line in hunk.added)

        def read(name: str, path: str = path, after: str = after) -> str | None:
            return after if name == path else history.content_at(then, name)

        undone = list(undone_by(ctx.store, ctx.repository, path, hunks, read))
        undone = [fix for fix in undone if fix.memory.created_at < events[0].time and fix.memory.id not in told]
        told.update(fix.memory.id for fix in undone)
        if news := [fix for fix in undone if not (fix.change.is_telling and is_held_by(written, fix.change, digest))]:
            asked = [each.text for each in events if each.type == "prompt" and each.time <= event.time]
            reason = max((reason_of(fix.memory) for fix in news), key=len)
            yield {"path": path, "asked": "".join(asked[-1:])[:500], "edit": write_hunks(hunks), "reason": reason}


def warnings_at_commits(ctx: AppContext, commits: list[Commit]) -> Iterator[dict[str, str]]:
    """Yields the warning for each commit that would get one, of fixes made at least an hour before it."""
    digest = partial(short_digest, ctx.store)
    for commit in (each for each in commits if len(each.files) <= MOST_FILES):
        history = GitHistory(ctx.checkout)
        read, patch = partial(history.content_at, commit.hash), history.patch_of(commit.hash, commit.files)
        undone = [fix for path in patch for fix in undone_by(ctx.store, ctx.repository, path, patch[path], read)]
        for fix in (fix for fix in undone if fix.memory.created_at < commit.time - 3600):
            holding = (is_held_by(read(path) or "", fix.change, digest) for path in commit.files)
            if not (fix.change.is_telling and any(holding)):
                edit = write_hunks(patch[fix.path])
                yield {"path": fix.path, "asked": commit.message[:500], "edit": edit, "reason": reason_of(fix.memory)}
                break


def measure(file: str) -> tuple[Counter[str], list[dict[str, str]]]:
    with tempfile.TemporaryDirectory() as folder:
        replay = Replay(History(file), Path(folder).resolve())
        replay.go_to(2**31 - 1)
        replay.repo.cli("upkeep", timeout=3600)
        os.environ.update(replay.repo.machine.env)
        with open_context(str(replay.repo.path)) as ctx:
            past = [timeline.of_session(ctx.store, each.id) for each in sessions.everywhere(ctx.store)]
            cases = [{"repo": Path(file).stem, **case} for events in past if events for case in warnings(ctx, events)]
            edits = sum(event.type == "edit" for events in past for event in events)
            commits = [each for each in trunk.commits_since(trunk.tip_of(ctx.checkout.root), "", COMMITS) if each.files]
            later = [{"repo": Path(file).stem, "commit": "yes", **case} for case in warnings_at_commits(ctx, commits)]
            counts = Counter(edits=edits, warned=len(cases), commits=len(commits), commits_warned=len(later))
            return companions(ctx, commits) + counts, cases + later


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="+")
    parser.add_argument("--cases", type=Path, help="write every warning here, as JSON Lines")
    options, total, cases = parser.parse_args(), Counter[str](), []
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        for name, (counts, some) in zip(options.histories, pool.map(measure, options.histories), strict=True):
            print(Path(name).stem, dict(counts), flush=True)
            total, cases = total + counts, cases + some
    for part, whole in (
        ("remarked", "whole"),
        ("named", "short"),
        ("right", "named"),
        ("warned", "edits"),
        ("commits_warned", "commits"),
    ):
        print(f"{part}: {total[part]} of {total[whole]} ({total[part] / (total[whole] or 1):.2%})")
    if options.cases:
        options.cases.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
