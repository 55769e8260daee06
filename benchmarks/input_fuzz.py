"""Runs the property tests with fresh random examples, many times more of them than CI does, and counts them.

Usage: python benchmarks/input_fuzz.py [FACTOR [PYTEST OPTIONS]]
"""

import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path


def main(factor: str = "15", *options: str) -> None:
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "--hypothesis-show-statistics", "tests/properties", *options],
        cwd=Path(__file__).parents[1],
        env={**os.environ, "HARDWON_TEST_FUZZ": factor},
        stdout=subprocess.PIPE,
        text=True,
    )
    counts: Counter[str] = Counter()
    for name, passed in re.findall(r"(?ms)^tests/properties/(\w+)\.py::\S+:$.*?(\d+) passing", done.stdout):
        counts[name] += int(passed)
    if done.returncode:
        print(done.stdout)
    for name, count in (*counts.items(), ("in all", counts.total())):
        print(f"{name} | {count:,} examples passed")
    sys.exit(done.returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
