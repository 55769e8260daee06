"""Applies numbered, append-only migrations. Each commits together with the version number that records it."""

import os

from hardwon.store.connection import Store

STEPS = ("0001_initial.sql", "0002_measuring.sql", "0003_hook_indexes.sql", "0004_code_memory.sql")
LATEST = len(STEPS)


def version_of(store: Store) -> int:
    """Return how many migrations a SQLite store has had."""
    return int(store.value("PRAGMA user_version"))


def migrate(store: Store, until: int = LATEST) -> None:
    """Apply the migrations that a SQLite store lacks, up to number `until`."""
    from hardwon.store import planner_stats

    for number, name in enumerate(STEPS[:until], start=1):
        with store.transaction():
            # Read under the lock: another process may have just done this step.
            if version_of(store) < number:
                with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
                    store.run(f"{file.read()}; PRAGMA user_version = {number}")
                planner_stats.install(store)
