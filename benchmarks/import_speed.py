"""`hardwon import`, as a whole process, over a process that only passes the same transcripts to `json.loads`.

Usage: python benchmarks/import_speed.py ../shared/data/replay/*/
       FIELD_CLONES=DIR python benchmarks/import_speed.py ../shared/data/field/*.json

The second form imports each repository of the field set, and then times `init` with all of them as one repository's
past. Memory is the sum of each process's peak, which is read from Linux's /proc.
"""

import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROUNDS, COPIES = 3, 4
HARDWON = str(Path(sys.executable).parent / "hardwon")
FLOOR = """
import contextlib, json, lzma, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.json*"):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        for text in file if ".jsonl" in path.suffixes else [file.read()]:
            with contextlib.suppress(ValueError):
                json.loads(text)
"""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def cost(command: list[str], cwd: Path) -> Cost:
    started, before, peaks, most = time.perf_counter(), os.times(), dict[str, int](), 0
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(OSError, IndexError):
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            helpers = [pid for pid in children if "second_core" in Path(f"/proc/{pid}/cmdline").read_text()]
            for pid in (alive := [str(process.pid), *helpers]):
                peaks[pid] = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
            most = max(most, sum(peaks[pid] for pid in alive))
        time.sleep(0.01)
    assert process.returncode == 0, command
    return Cost(time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4]), most / 1000)


def new_repository(scratch: str, *, upkeep: str) -> Path:
    os.environ.update(HOME=scratch, HARDWON_HOME=f"{scratch}/home", HARDWON_UPKEEP=upkeep)
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        os.environ.pop(name, None)
    subprocess.run(["git", "init", "-q", repository := Path(scratch, "repository").resolve()], check=True)
    return repository


def imported(transcripts: Path) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        return cost([HARDWON, "import", str(transcripts), "--repo", "."], new_repository(scratch, upkeep="0"))


def parsed(transcripts: Path) -> Cost:
    return cost([sys.executable, "-c", FLOOR, str(transcripts)], transcripts)


def lay_out(source: Path, target: Path, *, compressed: bool, copies: int = 1) -> Path:
    """Each further copy has ids of its own, or nothing in it would be new."""
    target.mkdir()
    for path in source.glob("*/*.xz"):
        if compressed:
            (target / path.name).symlink_to(path.resolve())
        for copy in range(0 if compressed else copies):
            mark = rb"\g<0>%d" % copy if copy else rb"\g<0>"
            with lzma.open(path) as lines, open(target / f"{copy}{path.stem}", "wb") as file:
                file.writelines(re.sub(rb'"(?:sessionId|uuid|instance_id)": ?"|"toolu_', mark, line) for line in lines)
    return target


def ratio(transcripts: Path) -> float:
    return median(imported(transcripts).seconds / parsed(transcripts).seconds for _ in range(ROUNDS))


def sessions_of(pointers: Path) -> Iterator[bytes]:
    """Yield a field repository's transcripts, oldest first."""
    clone = Path(os.environ["FIELD_CLONES"], pointers.stem, "repo")
    for blob in json.loads(pointers.read_text())["sessions"]:
        yield subprocess.check_output(["git", "-C", clone, "cat-file", "blob", blob])


def import_field(repositories: list[Path]) -> None:
    print("Repository | Size | json.loads | Import | Ratio | In CPU time | Peak memory")
    rows = []

    def show(name: str, size: float, floor: Cost, ours: Cost) -> None:
        times = f"{floor.seconds:.1f} s", f"{ours.seconds:.1f} s"
        ratios = f"{ours.seconds / floor.seconds:.1f}", f"{ours.cpu / floor.cpu:.1f}"
        print(name, f"{size / 1e6:.0f} MB", *times, *ratios, f"{ours.megabytes:.0f} MB", sep=" | ", flush=True)

    for pointers in repositories:
        with tempfile.TemporaryDirectory() as scratch:
            size = sum(Path(scratch, f"{n:03}.jsonl").write_bytes(raw) for n, raw in enumerate(sessions_of(pointers)))
            rows.append((size, parsed(Path(scratch)), imported(Path(scratch))))
        show(pointers.stem, *rows[-1])
    sizes, *costs = zip(*rows, strict=True)
    show(
        "All",
        sum(sizes),
        *(Cost(sum(c[0] for c in each), sum(c[1] for c in each), max(c[2] for c in each)) for each in costs),
    )


def init_field(repositories: list[Path]) -> None:
    """Time `init`, and the upkeep that it starts, with every session made to have run in one new repository."""
    with tempfile.TemporaryDirectory() as scratch:
        repository, size = new_repository(scratch, upkeep="1"), 0
        (folder := Path(scratch, ".claude/projects", re.sub(r"[^A-Za-z0-9]", "-", str(repository)))).mkdir(parents=True)
        for pointers in repositories:
            for number, raw in enumerate(sessions_of(pointers)):
                if ran_in := re.search(rb'"cwd": ?"([^"]{2,})"', raw):
                    path = folder / f"{pointers.stem}-{number}.jsonl"
                    size += path.write_bytes(raw.replace(ran_in[1], bytes(repository)))
                    ended = datetime.fromisoformat(re.findall(rb'"timestamp": ?"(20[^"]+)"', raw)[-1].decode())
                    os.utime(path, (ended.timestamp(),) * 2)
        first = cost([HARDWON, "init", "--yes", "--host", "claude-code"], repository)
        print(f"init with {size / 1e6:.0f} MB: {first.seconds:.1f} s and {first.megabytes:.0f} MB", flush=True)
        time.sleep(2)  # for the background's start
        rest = cost([HARDWON, "upkeep"], repository)  # which waits for that
        print(f"The rest, in the background: {rest.seconds + 2:.0f} s")


def main(sets: list[Path]) -> None:
    print(f"Set | Size | Over json.loads | Both reading .xz | Peak memory | With {COPIES} times as much")
    for source in sets:
        with tempfile.TemporaryDirectory() as scratch:
            plain = lay_out(source, Path(scratch, "plain"), compressed=False)
            packed = lay_out(source, Path(scratch, "packed"), compressed=True)
            larger = lay_out(source, Path(scratch, "larger"), compressed=False, copies=COPIES)
            size = sum(path.stat().st_size for path in plain.iterdir()) / 1e6
            ratios = [f"{ratio(each):.1f}" for each in (plain, packed)]
            peaks = [f"{imported(each).megabytes:.0f} MB" for each in (plain, larger)]
        print(source.name, f"{size:.0f} MB", *ratios, *peaks, sep=" | ", flush=True)


if __name__ == "__main__":
    given = [Path(each).resolve() for each in sys.argv[1:]]
    if given[0].suffix == ".json":
        import_field(given)
        init_field(given)
    else:
        main(given)
