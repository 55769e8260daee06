"""Which of the field set's routines become procedures, and at which later prompts those would have been offered.

Usage: python benchmarks/procedures.py ../shared/data/field/*.json [--cases FILE]    FIELD_CLONES must be set.

Sessions are drawn on as they ended, and a prompt meets only the procedures that there were by then. One that waits for
review counts as approved.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from hardwon.learn.procedures.runs import ChoreRun, changes_something, is_ordinary, name_of, requests_in, runs_in
from hardwon.model.learning.chores import longest_cue, request_terms
from hardwon.model.memories.memory import Memory
from hardwon.recall.citing import body
from hardwon.runs.steps import steps_of
from hardwon.store.journal import sessions, timeline
from hardwon.store.memories import memories
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.learning.procedures import draw_procedures, note_requests
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.startup.open_context import open_context
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter

sys.path.append(str(Path(__file__).parents[2] / "shared/accept"))
from corpus import History, Replay

Stages = list[tuple[float, list[Memory]]]  # the procedures that there were from each time on


def learn(ctx: AppContext) -> tuple[Stages, dict[str, ChoreRun]]:
    """Returns the procedures after each session, and every run. Only the sessions up to then are drawn on."""
    stages: Stages = [(0, [])]
    runs, slowest = {}, 0.0
    past = [(each, timeline.latest(ctx.store, each.id)) for each in sessions.everywhere(ctx.store)]
    for session, events in sorted((pair for pair in past if pair[1]), key=lambda pair: pair[1][-1].time):
        runs |= {run.prompt.id: run for run in runs_in(events)}
        with ctx.store.transaction():
            note_requests(ctx.store, session, list(requests_in(events)), 0)
        start = time.process_time()
        draw_procedures(ctx.store, ctx.repository, ctx.settings)
        slowest = max(slowest, time.process_time() - start)
        drawn = memories.derived(ctx.store, ctx.repository, "procedure")
        stages.append((events[-1].time, [memory for memory in drawn if memory.status in ("active", "pending")]))
    print(f"Drawing took at most {slowest:.2f} s", file=sys.stderr)
    return stages, runs


def prompts_behind(memory: Memory, runs: dict[str, ChoreRun]) -> list[ChoreRun]:
    return [runs[source.id] for source in memory.sources if source.type == "prompt" and source.id in runs]


def was_done(memory: Memory, run: ChoreRun) -> bool:
    """Returns whether the run has a step of the procedure that is no ordinary work, and that acts if any such does."""
    own = (
        step for text in memory.details["steps"] for step in steps_of(run.prompt._replace(type="command", command=text))
    )
    telling = [step for step in own if not is_ordinary(step.call)]
    acting = [step for step in telling if changes_something(step.call)]
    return not set(map(name_of, acting or telling)).isdisjoint(map(name_of, run.steps))


def offers(stages: Stages, runs: dict[str, ChoreRun], routines: list[set[int]]) -> Iterator[str]:
    """Yields the name of each figure that a prompt counts toward."""
    told = set()
    ordered = sorted(runs.values(), key=lambda run: run.prompt.time)
    for at, run in enumerate(ordered):
        prompt = run.prompt
        known = [procedures for since, procedures in stages if since < prompt.time][-1]
        its_own = {
            memory.id
            for memory in known
            for routine in routines
            if round(prompt.time) in routine and is_of(routine, prompts_behind(memory, runs))
        }
        fits = [(longest_cue(memory.details["cues"], request_terms(prompt.text)), memory) for memory in known]
        fit, best = max(fits, key=lambda pair: pair[0], default=(0, None))
        if fit and best and (prompt.session, best.id) not in told:
            told.add((prompt.session, best.id))
            later = [each for each in ordered[at + 1 :] if each.prompt.session == prompt.session][:2]
            yield "offers"
            if best.id in its_own:
                yield "at its routine"
            elif was_done(best, run):
                yield "then done"
            else:
                yield "done soon after" if any(was_done(best, each) for each in later) else "wrong"
        if its_own:
            yield "asked again"
            yield from ["had it"] * any((prompt.session, name) in told for name in its_own)
        yield "prompts"


def is_of(routine: set[int], behind: list[ChoreRun]) -> bool:
    return sum(round(run.prompt.time) in routine for run in behind) >= 2


def measure(file: str) -> tuple[Counter[str], list[dict[str, Any]]]:
    history = History(file)
    times = {step.id: round(step.time) for steps in history.sessions for step in steps if step.kind == "prompt"}
    routines = [{times[name] for name in routine["ids"] if name in times} for routine in history.spec["routines"]]
    with tempfile.TemporaryDirectory() as folder:
        replay = Replay(history, Path(folder).resolve())
        replay.go_to(0)
        os.environ.update(replay.repo.machine.env)
        replay.repo.cli("index")  # which makes the repository known
        with open_context(str(replay.repo.path)) as ctx:
            assert ctx.repository
            for _, number in sorted((max(step.time for step in s), at) for at, s in enumerate(history.sessions) if s):
                (path := Path(folder) / "session.jsonl").write_bytes(history.raw(number))
                TranscriptImporter(ctx.home, ctx.store, into=ctx.checkout).import_file(str(path))
            catch_up(ctx.home, ctx.store)
            return score(history.name, routines, *learn(ctx))


def score(
    repository: str, routines: list[set[int]], stages: Stages, runs: dict[str, ChoreRun]
) -> tuple[Counter[str], list[dict[str, Any]]]:
    drawn = {memory.id: memory for _, procedures in stages for memory in procedures}  # each as it last stood
    standing = {memory.id for memory in stages[-1][1]}
    behind = {name: prompts_behind(memory, runs) for name, memory in drawn.items()}
    found = sum(any(is_of(routine, each) for each in behind.values()) for routine in routines)
    counts = Counter(routines=len(routines), found=found, drawn=len(drawn), standing=len(standing))
    cases = [
        {"repo": repository, "version": memory.version, "standing": name in standing, "held": memory.status_reason}
        | {"cues": memory.details["cues"], "shown": body(memory, 10_000)}
        | {"prompts": [run.prompt.text for run in behind[name]]}
        for name, memory in drawn.items()
    ]
    return counts + Counter(offers(stages, runs, routines)), cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="+")
    parser.add_argument("--cases", type=Path, help="write every procedure here, as JSON Lines")
    options, total, cases = parser.parse_args(), Counter[str](), []
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        for name, (counts, some) in zip(options.histories, pool.map(measure, options.histories), strict=True):
            print(Path(name).stem, dict(counts), flush=True)
            total, cases = total + counts, cases + some
    print("In all:", dict(total))
    if options.cases:
        options.cases.write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
