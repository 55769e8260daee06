"""Keeps the hook log for `doctor`: when each host last fired, what was late and what went wrong.

It never holds any content.
"""

import json
import os
import time
from contextlib import suppress
from typing import Any, Literal

from hardwon.home.files import make_folder, read_text
from hardwon.home.folders import Home
from hardwon.model.errors import HardwonError, OutOfTime
from hardwon.model.record import Record

_FOLDER, _ERRORS, _DELAYS = "trail", "mishaps.jsonl", "delays.jsonl"
_MINUTE = 60
_MAX_LOG_BYTES = {_ERRORS: 64_000, _DELAYS: 500_000}

# A hook was late, and then finished; its push was held over; its stop came too late; or its event was lost.
Delay = Literal["late", "finished", "held", "unstopped", "lost"]


class LoggedError(Record):
    """One error in the hook log."""

    time: float
    where: str
    code: str
    cause: str


def log_fired(home: Home, host: str) -> None:
    """Note that a host's hook has just fired. A failure to write is ignored."""
    path = _path(home, f"{host}.fired")
    with suppress(OSError):
        _append(home, path, "")
        os.utime(path)


def last_fired(home: Home, host: str) -> float | None:
    """Return when a host's hook last fired, or None if it never has."""
    try:
        return os.path.getmtime(_path(home, f"{host}.fired"))
    except OSError:
        return None


def log_error(home: Home, where: str, error: BaseException) -> None:
    """Append an error to the log, and rotate the log when it is full. A failure to write is ignored."""
    if isinstance(error, HardwonError | OutOfTime):
        logged = LoggedError(time.time(), where, error.code, error.cause)
    else:
        logged = LoggedError(time.time(), where, "bug", f"{type(error).__name__} at {_location(error)}.")
    _log(home, _ERRORS, logged)


def errors_since(home: Home, moment: float) -> list[LoggedError]:
    """Return the errors logged at or after `moment`, oldest first."""
    return [LoggedError(*entry) for entry in _entries(home, _ERRORS, len(LoggedError._fields), moment)]


def log_delay(home: Home, what: Delay, started: float) -> None:
    """Note what became of the hook that was started at this time. A failure to write is ignored."""
    _log(home, _DELAYS, (started, what))


def delays_since(home: Home, moment: float) -> list[tuple[float, Delay]]:
    """Return what was noted of the hooks that were started at or after `moment`."""
    return [(started, what) for started, what in _entries(home, _DELAYS, 2, moment)]


def still_late(home: Home, since: float) -> set[float]:
    """Return when the hooks were started that were late and have not finished, from a time on."""
    logged = delays_since(home, since)
    late, finished = ({started for started, what in logged if what == kind} for kind in ("late", "finished"))
    return late - finished


def wait_for_late_hooks(home: Home) -> None:
    """Return once no late hook is still at work. None lasts a minute."""
    deadline = time.monotonic() + _MINUTE
    while still_late(home, time.time() - _MINUTE) and time.monotonic() < deadline:
        time.sleep(0.1)


def _log(home: Home, name: str, entry: tuple[object, ...]) -> None:
    path = _path(home, name)
    with suppress(OSError):
        _append(home, path, json.dumps(entry) + "\n")
        if os.path.getsize(path) > _MAX_LOG_BYTES[name]:
            os.replace(path, path + ".old")


def _entries(home: Home, name: str, length: int, since: float) -> list[list[Any]]:
    found, path = [], _path(home, name)
    with suppress(OSError):
        for line in ((read_text(path + ".old") or "") + (read_text(path) or "")).splitlines():
            with suppress(ValueError, TypeError, KeyError):
                if len(entry := json.loads(line)) == length and entry[0] >= since:
                    found.append(entry)
    return found


def _location(error: BaseException) -> str:
    """Return where an exception was raised. A stray one's message may quote a secret, so only this is kept."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}" if trace else "an unknown place"


def _path(home: Home, name: str) -> str:
    return os.path.join(home.data_file(_FOLDER), name)


def _append(home: Home, path: str, text: str) -> None:
    make_folder(home.data)
    make_folder(home.data_file(_FOLDER))
    with open(path, "a", encoding="utf-8") as file:
        file.write(text)
