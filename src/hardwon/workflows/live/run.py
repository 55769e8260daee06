"""Runs a command for a person, a script or CI, and records it as a hook would."""

import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from io import BufferedReader
from typing import IO, NamedTuple, cast

from hardwon.home import system
from hardwon.home.folders import find_home
from hardwon.home.hook_log import log_error
from hardwon.model.clock import HOUR
from hardwon.model.journal.events import RUN_HOST, Observation, Origin
from hardwon.recall.push import Push
from hardwon.workflows.core.chosen import checkout_of
from hardwon.workflows.live.observe import observe

_HEAD_BYTES, _TAIL_BYTES = 200_000, 600_000
_DAY_BEGINS = 4 * HOUR


class RunOutcome(NamedTuple):
    """A command's exit code, and any advice on its failure."""

    exit_code: int
    advice: Push | None = None
    problem: str = ""  # why the run could not be recorded


def run(argv: list[str]) -> RunOutcome:
    """Run a command, record it, and return its exit code with any advice. An error in recording is not raised."""
    started = time.monotonic()
    exit_code, output = execute(argv)
    home = find_home()
    try:
        checkout = checkout_of(home, ".")
        # A day's runs in one worktree are one session, so that a failure and its rerun meet.
        day = time.strftime("%Y-%m-%d", time.localtime(time.time() - _DAY_BEGINS))
        origin = Origin(RUN_HOST, os.environ.get("HARDWON_SESSION") or f"{day} {checkout.root}", "hook")
        observation = Observation("command", origin, time.time(), os.getcwd(), command=shlex.join(argv))
        duration = round((time.monotonic() - started) * 1000)
        observation = observation._replace(output=output, exit_code=exit_code, duration_ms=duration)
        return RunOutcome(exit_code, observe(home, observation, checkout, repeat_advice=True))
    except Exception as error:
        log_error(home, "run", error)
        return RunOutcome(exit_code, problem="this run could not be recorded; `hardwon doctor` says why")


class _Recorder:
    """A buffer for the start and the end of the output, both streams in the order they came."""

    def __init__(self) -> None:
        self.head, self.tail, self.tail_size, self.was_cut = b"", deque[bytes](), 0, False
        self.lock = threading.Lock()

    def relay(self, source: IO[bytes], target: IO[bytes]) -> None:
        with suppress(OSError), source:  # closing it passes a broken pipe on to the command
            while chunk := cast(BufferedReader, source).read1(65536):
                self._keep(chunk)
                target.write(chunk)
                target.flush()

    def _keep(self, chunk: bytes) -> None:
        with self.lock:
            if len(self.head) < _HEAD_BYTES:
                self.head += chunk
                return
            self.tail.append(chunk)
            self.tail_size += len(chunk)
            while self.tail_size > _TAIL_BYTES:
                self.tail_size -= len(self.tail.popleft())
                self.was_cut = True

    def text(self) -> str:
        with self.lock:
            head, tail = self.head, b"".join(self.tail)
        if self.was_cut:  # on whole lines: half a secret would match no rule
            head, tail = head.rpartition(b"\n")[0], b"\n[... output left out ...]\n" + tail.partition(b"\n")[2]
        return (head + tail).decode(errors="replace")


def execute(argv: list[str], folder: str | None = None, *, all_to_stderr: bool = False) -> tuple[int, str]:
    """Run a command, passing its output through, and return its exit code and output. Long output loses its middle."""
    try:
        process = subprocess.Popen(system.startable(argv), cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except OSError as error:
        is_missing = isinstance(error, FileNotFoundError)
        message = f"{argv[0]}: {'command not found' if is_missing else error.strerror}"
        print(message, file=sys.stderr)
        return 127 if is_missing else 126, message
    # The terminal sends Ctrl-C to the command too, and it is for the command to decide what follows.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    recorder = _Recorder()
    streams = (
        (process.stdout, (sys.stderr if all_to_stderr else sys.stdout).buffer),
        (process.stderr, sys.stderr.buffer),
    )
    relays = [threading.Thread(target=recorder.relay, args=pair) for pair in streams]
    for relay in relays:
        relay.start()
    exit_code = process.wait()
    for relay in relays:
        relay.join()
    return exit_code if exit_code >= 0 else 128 - exit_code, recorder.text()
