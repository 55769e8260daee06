"""Measures how much a busy machine is slowing this process, so that a time limit can be stretched to match."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_MOST = 20.0
_slowdown = 1.0


@contextmanager
def measuring() -> Iterator[None]:
    """Take the slowdown from a block that only computes: it is the time that passes over the time that it was given."""
    global _slowdown
    began, had_run = time.monotonic(), time.process_time()
    yield
    # On Windows, the processor's time comes in steps of 16 ms.
    _slowdown = min(max((time.monotonic() - began) / max(time.process_time() - had_run, 0.016), 1), _MOST)


def stretched(seconds: float) -> float:
    """Return a time limit that lets as much be done as `seconds` would on an idle machine."""
    return seconds * _slowdown
