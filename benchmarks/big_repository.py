"""Hooks and upkeep in a made-up repository of 20,000 commits and 50,000 files, over a bare interpreter's start.

Usage: python benchmarks/big_repository.py
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from hook_scale import BIN, HOOK, ROUNDS, tool
from peak_memory import peak_megabytes
from synthetic import Sentences

COMMITS, FILES, BUSY = 20_000, 50_000, 300  # half of the changes go to the busy files
SENTENCES, CHANCE = Sentences(seed=5), random.Random(5)
TASK = "Let the invoice exporter retry a throttled upload"
PLAIN, FIXED = (
    "def step(rows):\n    return list(set(rows))\n",
    "def step(rows):\n    return list(dict.fromkeys(rows))\n",
)


def commits() -> Iterator[tuple[str, dict[str, str]]]:
    paths = [f"src/part{n % 500}/{SENTENCES.words(2).replace(' ', '_')}_{n}.py" for n in range(FILES)]
    yield "Start", dict.fromkeys([*paths, "export.py"], PLAIN)
    for number in range(COMMITS - 2):
        chosen = (CHANCE.choice(paths[: CHANCE.choice((BUSY, FILES))]) for _ in range(CHANCE.randint(1, 5)))
        lines = f"{PLAIN}\n\ndef more(rows):\n    return {SENTENCES.words(4).replace(' ', ' + ')}\n"
        yield (
            f"{'Fix' if number % 4 else 'Add'} {SENTENCES.words(6)}\n\n{SENTENCES.words(25)}",
            dict.fromkeys(chosen, lines),
        )
    yield "Fix the order in which the invoice exporter retries a throttled upload", {"export.py": FIXED}


def make(root: Path) -> None:
    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    began, stream = int(time.time()) - COMMITS * 600, []
    for number, (message, files) in enumerate(commits()):
        stream += [
            f"commit refs/heads/main\ncommitter dev <dev@example.com> {began + number * 599} +0000\n",
            data(message),
        ]
        stream += [f"M 644 inline {path}\n{data(text)}" for path, text in files.items()]
    subprocess.run(["git", "init", "-qb", "main", root], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream).encode(), cwd=root, check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)


def edit(root: Path, before: str, after: str) -> dict[str, object]:
    (root / "export.py").write_text(after)
    arguments = {"file_path": str(root / "export.py"), "old_string": before, "new_string": after}
    return tool("PostToolUse", "Edit", arguments, tool_response={"originalFile": before})


def seconds_for(argv: list[str], root: Path, given: bytes = b"", expected: bytes = b"") -> float:
    started = time.perf_counter()
    said = subprocess.run(argv, input=given, cwd=root, capture_output=True, check=True).stdout
    assert expected in said, said
    return time.perf_counter() - started


def main(folder: Path) -> None:
    os.environ.update(HARDWON_UPKEEP="0", HARDWON_MODEL="none", HARDWON_HOME=str(folder / "home"))
    make(root := folder / "big")
    upkeep, log = [str(BIN / "hardwon"), "upkeep"], seconds_for(["git", "log", "--name-only"], root)
    first, idle = seconds_for(upkeep, root), seconds_for(upkeep, root)
    author = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
    subprocess.run(["git", *author, "commit", "-qm", "Begin the next release", "--allow-empty"], cwd=root, check=True)
    later = seconds_for(upkeep, root)
    print(f"Upkeep over `git log --name-only` ({log:.1f} s): at first {first / log:.1f},", end=" ")
    print(f"with nothing new {idle / log:.2f}, with one new commit {later / log:.2f}.")
    cases = {
        "A prompt that gets pointers": (lambda: {"hook_event_name": "UserPromptSubmit", "prompt": TASK}, b"export.py"),
        "A long prompt": (lambda: {"hook_event_name": "UserPromptSubmit", "prompt": SENTENCES.words(150)}, b""),
        "An edit": (lambda: edit(root, FIXED, FIXED.replace("step", "stage")), b""),
        "An edit that undoes a fix": (lambda: edit(root, FIXED, PLAIN), b"puts back"),
    }

    def payload(name: str) -> bytes:
        return json.dumps({"cwd": str(root), "session_id": uuid.uuid4().hex, **cases[name][0]()}).encode()

    floors, times = [], {name: [] for name in cases}
    for _ in range(ROUNDS):
        floors.append(seconds_for([sys.executable, "-c", "pass"], root))
        for name, taken in times.items():
            taken.append(seconds_for(HOOK, root, payload(name), cases[name][1]))
    print(f"A bare start takes {median(floors) * 1e3:.0f} ms.\nHook | Over a bare start | Peak memory")
    for name, taken in times.items():
        print(f"{name} | {median(taken) / median(floors):.1f} | {peak_megabytes(HOOK, input=payload(name)):.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())
