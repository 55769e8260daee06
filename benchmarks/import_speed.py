"""`hardwon import`, as a whole process, over a process that only passes the same transcripts to `json.loads`.

Usage: python benchmarks/import_speed.py ../shared/data/replay/*/
"""

import lzma
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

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


def run(*command: str, folder: Path) -> tuple[float, float]:
    """Its seconds, and its peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def imported(transcripts: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HARDWON_HOME=f"{scratch}/home", HARDWON_UPKEEP="0")
        subprocess.run(["git", "init", "-q", f"{scratch}/repository"], check=True)
        return run(HARDWON, "import", str(transcripts), "--repo", ".", folder=Path(scratch, "repository"))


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


def ratio(transcripts: Path) -> tuple[float, float, float]:
    floors, imports = [], []
    for _ in range(ROUNDS):
        floors.append(run(sys.executable, "-c", FLOOR, str(transcripts), folder=transcripts)[0])
        imports.append(imported(transcripts))
    seconds, peak = median(each[0] for each in imports), max(each[1] for each in imports)
    return seconds / median(floors), seconds, peak


def main(sets: list[Path]) -> None:
    print(f"Set | Size | Time | Over json.loads | Both reading .xz | Peak memory | With {COPIES} times as much")
    for source in sets:
        with tempfile.TemporaryDirectory() as scratch:
            plain = lay_out(source, Path(scratch, "plain"), compressed=False)
            size = sum(path.stat().st_size for path in plain.iterdir()) / 1e6
            over_plain, seconds, peak = ratio(plain)
            over_packed = ratio(lay_out(source, Path(scratch, "packed"), compressed=True))[0]
            larger = imported(lay_out(source, Path(scratch, "larger"), compressed=False, copies=COPIES))[1]
        times = f"{seconds:.1f} s | {over_plain:.1f} | {over_packed:.1f}"
        print(f"{source.name} | {size:.0f} MB | {times} | {peak:.0f} MB | {larger:.0f} MB", flush=True)


if __name__ == "__main__":
    main([Path(each).resolve() for each in sys.argv[1:]])
