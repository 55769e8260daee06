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
from collections.abc import Callable
from pathlib import Path
from statistics import median

from peak_memory import peak_megabytes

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


def seconds(command: list[str], cwd: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=cwd, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def imported(transcripts: Path, measure: Callable[..., float]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(HARDWON_HOME=f"{scratch}/home", HARDWON_UPKEEP="0")
        subprocess.run(["git", "init", "-q", repository := Path(scratch, "repository")], check=True)
        return measure([HARDWON, "import", str(transcripts), "--repo", "."], cwd=repository)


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
    floor = [sys.executable, "-c", FLOOR, str(transcripts)]
    return median(imported(transcripts, seconds) / seconds(floor, transcripts) for _ in range(ROUNDS))


def main(sets: list[Path]) -> None:
    print(f"Set | Size | Over json.loads | Both reading .xz | Peak memory | With {COPIES} times as much")
    for source in sets:
        with tempfile.TemporaryDirectory() as scratch:
            plain = lay_out(source, Path(scratch, "plain"), compressed=False)
            packed = lay_out(source, Path(scratch, "packed"), compressed=True)
            larger = lay_out(source, Path(scratch, "larger"), compressed=False, copies=COPIES)
            size = sum(path.stat().st_size for path in plain.iterdir()) / 1e6
            ratios = [f"{ratio(each):.1f}" for each in (plain, packed)]
            peaks = [f"{imported(each, peak_megabytes):.0f} MB" for each in (plain, larger)]
        print(source.name, f"{size:.0f} MB", *ratios, *peaks, sep=" | ", flush=True)


if __name__ == "__main__":
    main([Path(each).resolve() for each in sys.argv[1:]])
