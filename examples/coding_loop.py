"""An agent loop of your own that records what it does and is told what earlier runs learned.

It makes a scratch project, and runs twice on the same bug. The "model" is a script: put yours in `choose_edit`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import hardwon

BUGGY = "def total(prices):\n    return sum(prices[1:])\n"
TEST = """import unittest
from cart import total

class CartTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([17, 25]), 42)
"""
GUESSES = ["    return sum(prices[2:])", "    return sum(prices)"]


def choose_edit(context: str, attempt: int) -> str:
    """The line that a remembered patch added, or else the next guess."""
    remembered = [line.removeprefix("| +") for line in context.splitlines() if line.startswith("| +")]
    return remembered[0] if remembered else GUESSES[attempt]


def solve(memory: hardwon.Hardwon, project: Path) -> int:
    source, test = project / "cart.py", [sys.executable, "-B", "-m", "unittest"]
    with memory.session() as session:
        context = session.start() + session.prompt("Make the cart's test pass.")
        context += session.called("search_code", {"query": "def total"})
        if "without asking" not in context:  # the user need not say it twice
            context += session.corrected("Don't install packages without asking.", command="pip install pytest")
        for attempt in range(len(GUESSES) + 1):
            done = subprocess.run(test, cwd=project, capture_output=True, text=True)
            context += session.ran("python -m unittest", done.stdout + done.stderr, done.returncode)
            if done.returncode == 0:
                break
            before, after = source.read_text(), f"def total(prices):\n{choose_edit(context, attempt)}\n"
            source.write_text(after)
            context += session.edited("cart.py", before, after)
        session.said("total() skipped the first price.")
    return attempt


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HARDWON_HOME=f"{folder}/hardwon", HARDWON_MODEL="none")  # leaves your own store alone
        (project := Path(folder, "shop")).mkdir()
        (project / "test_cart.py").write_text(TEST)
        subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
        with hardwon.open(project) as memory:
            for run in ("first", "second"):
                (project / "cart.py").write_text(BUGGY)
                print(f"Edits that the {run} run needed: {solve(memory, project)}")
                memory.upkeep()
            print(memory.brief("Run the tests").text)


if __name__ == "__main__":
    main()
