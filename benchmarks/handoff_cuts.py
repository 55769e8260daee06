"""Prints the handoff at random points of the field set's sessions, beside what came before and after, for a judge.

Usage: python benchmarks/handoff_cuts.py ../shared/data/field/*.json [--cuts 30] [--seed 1]    FIELD_CLONES must be set.

Nobody has the checkouts as they then were, so each is stood in for: a file gets the lines that the session added to
it, and is committed when the session committed.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from hardwon.model.journal.events import Event, Origin
from hardwon.model.wording import shorten
from hardwon.model.workspace.diffs import parse_hunks
from hardwon.runs.steps import files_touched, steps_of
from hardwon.store.journal import sessions, timeline
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.handoffs.resume import resume
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.startup.open_context import open_context
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter

sys.path.append(str(Path(__file__).parents[2] / "shared/accept"))
from corpus import History
from kit import Machine, Repo

STEPS, FEWEST_AFTER = ("edit", "command", "message"), 5


def scratch(folder: Path) -> Repo:
    repo = Machine(folder, HARDWON_MODEL="none").repo()
    os.environ.update(repo.machine.env)
    return repo


def events_of(raw: bytes, folder: Path) -> list[Event]:
    repo = scratch(folder)
    (file := folder / "session.jsonl").write_bytes(raw)
    with open_context(str(repo.path)) as ctx, ctx.store.in_bulk():
        TranscriptImporter(ctx.home, ctx.store, into=ctx.checkout).import_file(str(file))
        return [
            event for each in sessions.everywhere(ctx.store)[:1] for event in timeline.of_session(ctx.store, each.id)
        ]


def act_out(repo: Repo, event: Event) -> None:
    """Does to the stand-in checkout what the event did to the real one."""
    for path in (path for path in files_touched([event]) if not path.startswith(("/", "..", "~", "$", ".git/"))):
        hunks = [hunk for change in event.changes if change.path == path for hunk in parse_hunks(change.diff)]
        if not (file := repo.path / path).is_dir() and not any(parent.is_file() for parent in file.parents):
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a") as text:
                text.writelines(f"{line}\n" for hunk in hunks for line in hunk.added)
            os.utime(file, (event.time, event.time))
    if event.exit_code == 0 and any(step.call.name == "git commit" for step in steps_of(event)):
        repo.sh("git add -A && git commit -q --allow-empty -m step")


def record(ctx: AppContext, repo: Repo, events: list[Event]) -> None:
    shift, root, batch, head = time.time() - events[-1].time, str(repo.path), [], ctx.checkout.commit
    for event in events:
        command = event.command.replace(event.worktree, root)
        moved = event._replace(session="", time=event.time + shift, worktree=root, command=command, branch="main")
        act_out(repo, moved)
        head = repo.sh("git rev-parse HEAD").stdout.strip() if "commit" in command else head
        batch.append((ctx.repository, Origin(event.host, "cut", "transcript", event.id), moved._replace(commit=head)))
    TranscriptImporter(ctx.home, ctx.store).keep(batch)
    catch_up(ctx.home, ctx.store)


def handoff_after(events: list[Event], folder: Path) -> str:
    repo = scratch(folder)
    with open_context(str(repo.path)) as ctx:
        record(ctx, repo, events)
    with open_context(str(repo.path)) as ctx:
        return resume(ctx).text.replace(str(repo.path), events[0].worktree) or "(no unfinished work)"


def told(event: Event) -> str:
    if event.type in ("prompt", "plan", "message", "rejection"):
        return f"{event.type.upper()}: {shorten(event.text, 1500)}"
    result = [event.reading.verdict, *(error.headline for error in event.signatures[:1])] if event.reading else []
    what = event.command or " ".join((event.tool, *event.paths, event.text))
    return f"{'subagent ' * bool(event.agent)}{event.type}: {shorten(what, 200)} {shorten(' '.join(result), 140)}"


def case(history: History, chance: random.Random, folder: Path) -> str | None:
    number = chance.randrange(len(history.spec["sessions"]))
    events = events_of(history.raw(number), folder / "whole")
    steps = [at for at, event in enumerate(events) if event.type in STEPS and not event.agent]
    if len(steps) <= FEWEST_AFTER or not any(event.type == "edit" for event in events):
        return None
    cut = chance.choice(steps[:-FEWEST_AFTER]) + 1
    shown = [event for event in events if event.type != "read" and not (event.agent and event.type != "edit")]
    before, after = ([e for e in shown if (e.time <= events[cut - 1].time) == side] for side in (True, False))
    before = [*[event for event in before[:-35] if event.type in ("prompt", "plan")][-6:], *before[-35:]]
    parts = ("### Before", *map(told, before), "### Handoff", handoff_after(events[:cut], folder / "cut"))
    return "\n".join((f"{history.name}, session {number}", *parts, "### What came next", *map(told, after[:18])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="+")
    parser.add_argument("--cuts", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    options, made = parser.parse_args(), 0
    histories, chance = [*map(History, options.histories)], random.Random(options.seed)
    while made < options.cuts:
        with tempfile.TemporaryDirectory() as folder:
            if text := case(histories[made % len(histories)], chance, Path(folder).resolve()):
                made += 1
                print(f"## {made}. {text}\n", flush=True)


if __name__ == "__main__":
    main()
