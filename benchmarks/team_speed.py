"""Ingest and recall through one replica, with 32 clients at once, in databases of two sizes.

Usage: python benchmarks/team_speed.py [--beside COMMIT]
With --beside, it compares this tree at the smaller size with that commit, which it takes from git.
The replicas take turns, so that whatever else the machine is doing slows both alike.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from hardwon.model.access import Caller
from hardwon.remote.client import HttpClient
from hardwon.store import repositories
from replicas import REMOTE, Replica, repository_path, scratch_postgres, token_for
from synthetic import Sentences

SIZES, CLIENTS, TURNS, CALLS = (10_000, 100_000), 32, 3, 5
CALLER = Caller("shop", "build", "ci")
_FILL = "import sys, postgres_bulk; print(postgres_bulk.fill(sys.argv[1], sys.argv[2], int(sys.argv[3])))"
_SIZE = "SELECT pg_size_pretty(pg_database_size(current_database()))"
FAILURE = "Traceback (most recent call last):\nModuleNotFoundError: No module named '{}'\n"


def recall(sentences: Sentences) -> tuple[str, dict[str, object]]:
    return "recall", {"query": sentences.question()}


def ingest(sentences: Sentences) -> tuple[str, dict[str, object]]:
    """One run in five fails, and is then looked up."""
    fails = sentences.random.random() < 0.2
    output = FAILURE.format(sentences.words(1)) if fails else sentences.words(200)
    run = {"command": f"python {sentences.words(1)}.py", "output": output, "exit_code": int(fails)}
    return "events", {"id": uuid.uuid4().hex, "session": str(sentences.random.randrange(200)), "type": "command", **run}


def under_load(client: HttpClient, requests: list[tuple[str, object]], clients: int) -> tuple[list[float], float]:
    path, began = repository_path(client), time.perf_counter()

    def timed(request: tuple[str, object]) -> float:
        sent = time.perf_counter()
        assert not client.request("POST", f"{path}/{request[0]}", request[1]).get("missing")
        return time.perf_counter() - sent

    with ThreadPoolExecutor(clients) as pool:
        return list(pool.map(timed, requests)), time.perf_counter() - began


def compare(clients: dict[str, HttpClient], make: Callable[[Sentences], tuple[str, object]], at_once: int) -> None:
    """Give two replicas the same requests, and print how the second does against the first."""
    sentences, p95, rates = Sentences(seed=2), [], []
    runs = {name: [] for name in clients}
    for _ in range(1 + TURNS):  # the first only warms the caches
        requests = [make(sentences) for _ in range(max(at_once * CALLS, 30))]
        for name, client in clients.items():
            runs[name].append(under_load(client, requests, at_once))
    for name, (_, *counted) in runs.items():
        times = [each for found, _ in counted for each in found]
        p95.append(statistics.quantiles(times, n=20)[-1])
        rates.append(len(times) / sum(spent for _, spent in counted))
        figures = f"p50 {statistics.median(times) * 1000:.0f} ms, p95 {p95[-1] * 1000:.0f} ms, {rates[-1]:.1f} a second"
        print(f"{make.__name__}, {at_once} at once, {name}: {figures}", flush=True)
    print(f"  {p95[1] / p95[0]:.2f} times the p95, and {rates[1] / rates[0]:.2f} times the rate", flush=True)


def serve(stack: ExitStack, tree: Path, size: int) -> HttpClient:
    """Start the replica of a source tree, on a database that the same tree has made and filled."""
    postgres, database = stack.enter_context(scratch_postgres(migrated=False))
    source = {"PYTHONPATH": os.pathsep.join((str(tree / "src"), str(tree / "benchmarks")))}
    fill = [sys.executable, "-c", _FILL, postgres.url, CALLER.tenant, str(size)]
    repository = subprocess.check_output(fill, env=os.environ | source, text=True).strip()
    with database.open(CALLER.tenant) as store:
        repositories.add_remote(store, repository, REMOTE)
        print(f"{size:,} memories take {store.value(_SIZE)}.", flush=True)
    replica = stack.enter_context(Replica(postgres.url, **source))
    return HttpClient(replica.url, token_for(database, CALLER), seconds=120)


def main(beside: str | None) -> None:
    top = Path(__file__).resolve().parents[1]
    with ExitStack() as stack:
        if beside:
            earlier = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            archive = subprocess.check_output(["git", "archive", beside, "src", "benchmarks"], cwd=top)
            subprocess.run(["tar", "-x"], input=archive, cwd=earlier, check=True)
            clients = {beside: serve(stack, earlier, SIZES[0]), "this tree": serve(stack, top, SIZES[0])}
        else:
            clients = {f"{size:,} memories": serve(stack, top, size) for size in SIZES}
        for at_once in (CLIENTS, 1):
            for make in (recall, ingest):
                compare(clients, make, at_once)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="COMMIT")
    main(parser.parse_args().beside)
