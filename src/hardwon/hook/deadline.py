"""Keeps a hook within its two seconds, whatever it is stuck in."""

import _signal  # type: ignore[import-not-found]  # `signal` builds several enums on import
import _thread
import os
import time

from hardwon.model.errors import OutOfTime

_WIND_UP_SECONDS, _EXIT_SECONDS = 1.4, 1.8


def arm() -> None:
    """First interrupts the work, so that the event can be spooled; then ends the process.

    It takes both. A thread cannot run while a pattern match holds the interpreter, and a signal is not handled while
    SQLite or the disk blocks.
    """
    if hasattr(_signal, "setitimer"):  # Windows has only the thread
        _signal.signal(_signal.SIGALRM, _wind_up)
        _signal.setitimer(_signal.ITIMER_REAL, _WIND_UP_SECONDS, _EXIT_SECONDS - _WIND_UP_SECONDS)
    _thread.start_new_thread(_exit_later, ())


def _wind_up(*_: object) -> None:
    _signal.signal(_signal.SIGALRM, lambda *_: os._exit(0))
    raise OutOfTime


def _exit_later() -> None:
    time.sleep(_EXIT_SECONDS)
    os._exit(0)
