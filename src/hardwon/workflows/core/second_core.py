"""Shares slow work with one helper process, so that a large import uses a second core.

The helper is a fresh interpreter on every system. It never opens the store, and ends when its input does, so it cannot
outlive this process by more than one task. Whatever it fails to do is done here.
"""

import gc
import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from hardwon.home import system

if TYPE_CHECKING:
    from concurrent.futures import Future

Result = TypeVar("Result")

_MOST_SENT, _MOST_AHEAD = 3, 6  # tasks, whose results are held in memory
_SERVE = f"from {__name__} import serve; serve()"


class _Task(Generic[Result]):
    """A piece of work that is done once: by the helper, ahead of its turn, or when its result is asked for."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self.work, self.done = work, list[Result]()
        self.sent: Future[list[Result]] | None = None

    def is_with_the_helper(self) -> bool:
        return bool(self.sent and not self.sent.done())

    def result(self) -> Result:
        done = self.sent.result() if self.sent else self.done
        return done[0] if done else self.work()


def shared_out(work: Iterable[Callable[[], Result]], *, is_large: bool) -> Generator[Callable[[], Result], None, None]:
    """Yield for each piece of work, in order, the function that gives its result or raises its error.

    The pieces must be picklable, and have no effects. A helper is started only if the whole `is_large`.
    """
    if not is_large or (os.cpu_count() or 1) < 2:
        yield from work
        return
    tasks, waiting = map(_Task, work), deque[_Task[Result]]()
    with _helper() as send:
        while True:
            has_room = sum(task.is_with_the_helper() for task in waiting) < _MOST_SENT
            is_idle = not waiting or waiting[0].is_with_the_helper()
            if len(waiting) < _MOST_AHEAD and (has_room or is_idle) and (task := next(tasks, None)):
                if has_room:
                    task.sent = send(task.work)
                else:
                    task.done = _attempt(task.work)
                waiting.append(task)
            elif waiting:
                yield waiting.popleft().result
            else:
                return


def _attempt(work: Callable[[], Result]) -> list[Result]:
    """Return the result, or nothing if the work fails. It is tried again in its turn, where errors are handled."""
    with suppress(Exception):
        return [work()]
    return []


@contextmanager
def _helper() -> Iterator[Callable[[Callable[[], Any]], "Future[list[Any]]"]]:
    import subprocess
    from concurrent.futures import ThreadPoolExecutor

    def ask(work: Callable[[], Any]) -> Any:
        with suppress(OSError, EOFError, pickle.PickleError):
            if process and process.stdin and process.stdout:
                process.stdin.write(pickle.dumps(work))
                process.stdin.flush()
                return pickle.load(process.stdout)
        return []

    process, pipe = None, subprocess.PIPE
    with suppress(OSError):
        command = [sys.executable, "-P", "-c", _SERVE]
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, creationflags=system.background_flags()
        )
    thread = ThreadPoolExecutor(1)
    try:
        yield lambda work: thread.submit(ask, work)
    finally:
        if process:
            process.kill()
        thread.shutdown(cancel_futures=True)
        if process:
            with suppress(OSError), process:  # closes its pipes, and reaps it
                pass


def serve() -> None:
    """Do each piece of work that comes on standard input, and write its result to standard output."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)
    with suppress(EOFError):
        while True:
            sys.stdout.buffer.write(pickle.dumps(_attempt(pickle.load(sys.stdin.buffer))))
            sys.stdout.buffer.flush()
