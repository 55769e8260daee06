"""Which of the field set's routines become procedures, and at which later prompts those would have been offered.

Usage: python benchmarks/procedures.py ../shared/data/field/*.json [--cases FILE]    FIELD_CLONES must be set.

Sessions are imported as they ended, and a prompt meets only the procedures that there were by then. One that waits for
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

from hardwon.learn.procedures.runs import ChoreRun, changes_something, is_ordinary, name_of, runs_in
from hardwon.model.learning.chores import longest_cue, request_terms
from hardwon.model.memories.memory import Memory
from hardwon.recall.citing import body
from hardwon.runs.steps import steps_of
from hardwon.store.journal import sessions, timeline
from hardwon.store.learning import chore_requests
from hardwon.store.memories import memories
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.learning.procedures import draw_procedures
from hardwon.workflows.learning.rebuild import catch_up
from hardwon.workflows.learning.session_pass import reflect
from hardwon.workflows.startup.open_context import open_context
from hardwon.workflows.transfer.import_transcripts import TranscriptImporter

sys.path.append(str(Path(__file__).parents[2] / "shared/accept"))
from corpus import History, Replay

Stages = list[tuple[float, list[Memory]]]  # the procedures that there were from each time on


def learn(ctx: AppContext, history: History, file: Path) -> Stages:
    stages: Stages = [(0, [])]
    for ended, number in sorted((max(step.time for step in s), at) for at, s in enumerate(history.sessions) if s):
        file.write_bytes(history.raw(number))
        TranscriptImporter(ctx.home, ctx.store, into=ctx.checkout).import_file(str(file))
        catch_up(ctx.home, ctx.store)
        reflect(ctx.home, ctx.store)
        drawn = memories.derived(ctx.store, ctx.repository, "procedure")
        stages.append((ended, [memory for memory in drawn if memory.status in ("active", "pending")]))
    return stages


def prompts_behind(memory: Memory, runs: dict[str, ChoreRun]) -> list[ChoreRun]:
    return [runs[source.id] for source in memory.sources if source.type == "prompt" and source.id in runs]


def was_done(memory: Memory, run: ChoreRun) -> bool:
    """Returns whether the run has a step of the procedure that changes something, and is no ordinary work."""
    own = (
        step for text in memory.details["steps"] for step in steps_of(run.prompt._replace(type="command", command=text))
    )
    telling = {name_of(step) for step in own if changes_something(step.call) and not is_ordinary(step.call)}
    return not telling.isdisjoint(map(name_of, run.steps))


def offers(stages: Stages, runs: dict[str, ChoreRun], routines: list[set[int]]) -> Iterator[str]:
    """Yields the name of each figure that a prompt counts toward."""
    told = set()
    for run in sorted(runs.values(), key=lambda run: run.prompt.time):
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
            yield from (
                "offers",
                "at its routine" if best.id in its_own else "then done" if was_done(best, run) else "wrong",
            )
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
            stages = learn(ctx, history, Path(folder) / "session.jsonl")
            past = (timeline.latest(ctx.store, each.id, limit=-1) for each in sessions.everywhere(ctx.store))
            runs = {run.prompt.id: run for events in past for run in runs_in(events)}
            with ctx.store.transaction():
                chore_requests.set_news(ctx.store, ctx.repository, has_news=True)
            start = time.process_time()
            draw_procedures(ctx.store, ctx.repository, ctx.settings)
            print(f"{history.name}: drawing took {time.process_time() - start:.2f} s", file=sys.stderr)
    drawn = {memory.id: memory for _, procedures in stages for memory in procedures}  # each as it last stood
    standing = {memory.id for memory in stages[-1][1]}
    behind = {name: prompts_behind(memory, runs) for name, memory in drawn.items()}
    found = sum(any(is_of(routine, each) for each in behind.values()) for routine in routines)
    counts = Counter(routines=len(routines), found=found, drawn=len(drawn), standing=len(standing))
    cases = [
        {"repo": history.name, "version": memory.version, "standing": name in standing, "held": memory.status_reason}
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
