"""Each kind of hook, as a whole process, on a store of 1,000,000 events and 100,000 memories and on a nearly empty one.

Usage: python benchmarks/hook_scale.py [FOLDER]    A folder that is named keeps the stores for the next run.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from statistics import median
from typing import Any

import hardwon
from long_history import failure, fill_with_events, teach
from peak_memory import peak_megabytes
from synthetic import Sentences, fill_with_memories

EVENTS, MEMORIES, ROUNDS = 1_000_000, 100_000, 25
BIN = Path(sys.executable).parent
SENTENCES = Sentences(seed=3)
HOOK = [str(BIN / "hardwon"), "hook", "claude-code"]


def tool(event: str, name: str, arguments: dict[str, str], **fields: object) -> dict[str, object]:
    call = {"tool_name": name, "tool_input": arguments, "tool_use_id": uuid.uuid4().hex}
    return {"hook_event_name": event, **call, **fields}


def payloads(repository: Path) -> dict[str, dict[str, object]]:
    """Those of one new session, in its order."""
    log, tests = {"command": "git log -5"}, {"command": "python -m pytest"}
    return {
        "Session start": {"hook_event_name": "SessionStart", "source": "startup"},
        "Prompt": {"hook_event_name": "UserPromptSubmit", "prompt": f"Mend file7.py: {SENTENCES.words(20)}"},
        "Before a command": tool("PreToolUse", "Bash", log),
        "Capturing a command": tool("PostToolUse", "Bash", log, tool_response={"stdout": "a line\n" * 100}),
        "Reading a file": tool("PostToolUse", "Read", {"file_path": str(repository / "src/part7/file7.py")}),
        "A failure, with its fix": tool("PostToolUseFailure", "Bash", tests, error=f"Exit code 1\n{failure(0)}"),
        "End of a turn": {"hook_event_name": "Stop", "last_assistant_message": "Done."},
    }


def prepare(root: Path, size: str) -> None:
    """Both stores have something to say at each moment, so that both do the same work."""
    os.environ["HARDWON_HOME"], repository = str(root / size / "home"), root / size / "repository"
    if repository.exists():
        return
    subprocess.run(["git", "init", "-q", str(repository)], check=True)
    (file := repository / "src/part7/file7.py").parent.mkdir(parents=True)
    file.write_text("units = 7\n")
    with hardwon.open(repository, actor="user") as memory:
        memory.remember("Stock is counted in units", kind="constraint", files=["src/part7/file7.py"])
        memory.remember("Webhook times are UTC", pinned=True)
        if size == "empty":
            teach(memory, 0)
    if size == "full":
        fill_with_events(str(repository), EVENTS)
        fill_with_memories(str(repository), MEMORIES, with_vectors=False)


def delivery(root: Path, size: str, session: str, kind: str) -> dict[str, Any]:
    """The options that give the hook its payload and its store."""
    repository = root / size / "repository"
    payload = json.dumps({"cwd": str(repository), "session_id": session, **payloads(repository)[kind]})
    return {"input": payload.encode(), "env": {**os.environ, "HARDWON_HOME": str(root / size / "home")}}


def main(root: Path) -> None:
    os.environ.update(HARDWON_UPKEEP="0", HARDWON_MODEL="none")
    kinds, sizes, floors = list(payloads(root)), ("empty", "full"), []
    for size in sizes:
        prepare(root, size)
    times: dict[tuple[str, str], list[float]] = {(kind, size): [] for kind in kinds for size in sizes}
    for session in (uuid.uuid4().hex for _ in range(ROUNDS)):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", "pass"], capture_output=True, check=True)
        floors.append(time.perf_counter() - started)
        for kind, size in times:
            options, started = delivery(root, size, session, kind), time.perf_counter()
            said = subprocess.run(HOOK, capture_output=True, check=True, **options).stdout
            times[kind, size].append(time.perf_counter() - started)
            assert b"pip install part0" in said or kind != "A failure, with its fix"
    floor, session = median(floors), uuid.uuid4().hex
    print(f"A bare start takes {floor * 1e3:.0f} ms.\nHook | Empty, over a bare start | Full, over empty | Peak memory")
    for kind in kinds:
        empty, full = (median(times[kind, size]) for size in sizes)
        peak = peak_megabytes(HOOK, **delivery(root, "full", session, kind))
        print(f"{kind} | {empty / floor:.1f} | {full / empty:.2f} | {peak:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
