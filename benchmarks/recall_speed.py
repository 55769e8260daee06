"""A warm hybrid recall among 100,000 memories, over an exact scan of the same vectors, and the process's memory.

Usage: python benchmarks/recall_speed.py [COUNT]
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from statistics import median, quantiles

import hardwon
from synthetic import Sentences, fill_with_memories


def measure(folder: str, count: int) -> None:
    import numpy as np

    sentences = Sentences(seed=2)
    queries = [sentences.question() for _ in range(100)]
    with hardwon.open(folder) as memory:
        assert all(memory.recall(query) for query in queries[:3])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        vectors = np.random.default_rng(0).standard_normal((count, 384), dtype=np.float32)
        scans, recalls = [], []
        for query in queries:
            started = time.perf_counter()
            np.argpartition(-(vectors @ vectors[0]), 10)
            scans.append(time.perf_counter() - started)
            time.sleep(0.15)  # BLAS's threads go on spinning for a while
            started = time.perf_counter()
            memory.recall(query)
            recalls.append(time.perf_counter() - started)
    floor = median(scans)
    ratios = f"median {median(recalls) / floor:.1f}x, 95th percentile {quantiles(recalls, n=20)[-1] / floor:.1f}x"
    print(f"{count:,} memories: scan {floor * 1e3:.1f} ms; recall {ratios}; peak memory {peak:.0f} MB")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HARDWON_HOME"] = os.path.join(folder, "home")
        fill_with_memories(folder, count, with_vectors=True)
        # In a process of its own, so that filling the store does not count toward its memory.
        subprocess.run([sys.executable, __file__, str(count), folder], check=True)


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 100_000
    measure(sys.argv[2], size) if sys.argv[2:] else main(size)
