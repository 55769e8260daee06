"""`hardwon eval replay` over each set of public transcripts, away from the user's own store and settings.

Usage: python benchmarks/replay_sets.py ../shared/data/replay/*/
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FIGURES = ("sessions", "failures", "repeats", "pushed", "helpful", "wrong", "unjudged", "preventable")


def replayed(source: Path) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [str(each.resolve()) for each in sorted(source.iterdir()) if each.is_dir()]
        command = [sys.executable, "-m", "hardwon", "eval", "replay", *folders, "--repo", ".", "--json"]
        environment = {**os.environ, "HARDWON_HOME": f"{scratch}/home"}
        return json.loads(
            subprocess.run(command, cwd=scratch, env=environment, stdout=subprocess.PIPE, check=True).stdout
        )


if __name__ == "__main__":
    print("set", *FIGURES, "tokens a session", sep=" | ")
    for source in map(Path, sys.argv[1:]):
        report = replayed(source)
        print(source.name, *map(report.get, FIGURES), report["tokens"] // report["sessions"], sep=" | ", flush=True)
