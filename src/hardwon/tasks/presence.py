"""Tells whether a program on this machine is still at work on a task, by a lock that ends with its process."""

import os
import threading
import weakref
from collections.abc import Iterable
from contextlib import ExitStack, suppress

from hardwon.home.folders import Home
from hardwon.model.errors import StoreError
from hardwon.model.tasks import TaskRecord
from hardwon.tasks.effects import LOCKS, holding_a_lock, holds_its_lock

_MOST_HELD = 32  # each takes a file descriptor


class Presence:
    """The locks by which one program shows which unfinished tasks it has most lately worked on."""

    def __init__(self, home: Home) -> None:
        self._home, self._turn = home, threading.Lock()
        self._held: dict[str, ExitStack] = {}
        self.release = weakref.finalize(self, _release, self._held)

    def note(self, task: TaskRecord) -> TaskRecord:
        """Show that this program is at work on a task, or no longer if it has ended. Return the task."""
        with self._turn, suppress(OSError, StoreError):  # the work is saved, and must not seem to have failed
            lock = self._held.pop(task.id, None)
            if not task.state.ending:
                if lock is None:
                    (lock := ExitStack()).enter_context(holding_a_lock(self._home, f"{task.id}-"))
                self._held[task.id] = lock
            elif lock:
                lock.close()
            if len(self._held) > _MOST_HELD:
                self._held.pop(next(iter(self._held))).close()
        return task


def attended(home: Home, names: Iterable[str]) -> set[str]:
    """Return those of the task ids on which a running program is at work."""
    try:
        locks = [name.removesuffix(".lock") for name in os.listdir(home.data_file(LOCKS))]
    except OSError:
        return set()
    return {name for name in names for lock in locks if lock.startswith(f"{name}-") and _is_held(home, lock)}


def _is_held(home: Home, lock: str) -> bool:
    try:
        return holds_its_lock(home, lock)
    except (OSError, StoreError):  # a sandbox may not let it be tried
        return False


def _release(held: dict[str, ExitStack]) -> None:
    while held:
        held.popitem()[1].close()
