"""What upkeep costs in a made-up repository with 12 MB of Markdown, and at the end of an ordinary turn.

Usage: python benchmarks/many_documents.py
Costs are in processor time, so other work on the machine changes them little.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hardwon.home.folders import find_home
from hardwon.store.opening import open_store
from hook_scale import BIN
from peak_memory import peak_megabytes
from synthetic import Sentences

DOCUMENTS, SECTIONS, WORDS = 1000, 15, 112
HARDWON = str(BIN / "hardwon")
UPKEEP = [HARDWON, "upkeep", "--background"]


def make(root: Path, documents: int) -> Path:
    sentences = Sentences(seed=7)
    (root / "specs").mkdir(parents=True)
    for number in range(documents):
        sections = (f"## {sentences.words(3)}\n\n{sentences.words(WORDS)}.\n\n" for _ in range(SECTIONS))
        (root / f"specs/part{number}.md").write_text(f"# {sentences.words(4)}\n\n{''.join(sections)}")
    author = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
    for arguments in (("init", "-qb", "main"), ("add", "-A"), (*author, "commit", "-qm", "Start")):
        subprocess.run(["git", *arguments], cwd=root, check=True)
    return root


def begin(root: Path, model: str) -> None:
    """Start with an empty store that knows the repository."""
    os.environ.update(HARDWON_HOME=tempfile.mkdtemp(dir=root.parent), HARDWON_MODEL=model, HARDWON_UPKEEP="0")
    remember(root, "The ledger is kept in cents.")


def remember(root: Path, text: str) -> None:
    subprocess.run([HARDWON, "remember", text], cwd=root, check=True, capture_output=True)


def report(what: str, command: list[str], root: Path) -> None:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    peak = peak_megabytes(command, cwd=root)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    with open_store(find_home()) as store:
        print(
            f"{what} | {seconds:.1f} s | {peak:.0f} MB | {store.value('SELECT count(*) FROM memories'):,}", flush=True
        )


def waits_for_the_lock(root: Path, busy: int) -> list[float]:
    """Time a writer that polls for the lock, as a hook does, during one upkeep and beside some busy processes."""
    waits = []
    with subprocess.Popen(UPKEEP, cwd=root) as upkeep, open_store(find_home()) as store:
        size = store.value("SELECT count(*) FROM memories")
        while upkeep.poll() is None and store.value("SELECT count(*) FROM memories") == size:
            time.sleep(0.05)
        spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(busy)]
        try:
            while len(waits) < 60 and upkeep.poll() is None:
                asked = time.perf_counter()
                with store.transaction():
                    waits.append(time.perf_counter() - asked)
                time.sleep(0.1)
        finally:
            for spinner in spinners:
                spinner.kill()
                spinner.wait()
    return sorted(waits)


def main(folder: Path) -> None:
    large, small = make(folder / "large", DOCUMENTS), make(folder / "small", 2)
    print("Work | Processor time | Peak memory | Memories afterwards")
    begin(small, "")
    subprocess.run([HARDWON, "upkeep"], cwd=small, check=True, capture_output=True)
    remember(small, "Invoices are posted monthly.")
    report("A turn's upkeep, with one new memory", UPKEEP, small)
    report("The same, made to embed it", [HARDWON, "upkeep"], small)
    begin(large, "")
    report("The first upkeep, with the model", UPKEEP, large)
    begin(large, "none")
    report("The first upkeep, without it", UPKEEP, large)
    report("The second", UPKEEP, large)
    for busy in (0, 4 * (os.cpu_count() or 1)):
        waits = waits_for_the_lock(large, busy)
        figures = f"{waits[len(waits) // 2] * 1e3:.0f} ms at the median, and {waits[-1] * 1e3:.0f} ms at most"
        print(f"  Beside the next, and {busy} busy processes, a writer waits {figures}.", flush=True)
    report("`hardwon index`, for the rest", [HARDWON, "index"], large)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch).resolve())
