"""Runs `hardwon`, as a person, in a real process that sends itself SIGKILL at a chosen point."""

import os
import resource
import signal
import sys
import threading
import time
from typing import NamedTuple

from hardwon.hosts import actors
from hardwon.store.admin import rotation
from hardwon.store.sqlite import SqliteStore
from support.forking import FORKS, run_forked

STATEMENT, FILE_STEP, MICROSECOND = KINDS = range(3)
_FILE_STEPS = {"os.rename", "os.remove", "os.link", "os.truncate", "socket.connect", "http.client.send"}


class Point(NamedTuple):
    """A timer reaches where no count does, such as the middle of a commit."""

    kind: int = STATEMENT
    at: int = 0  # never


class Doom:
    def __init__(self, point, largest_file=0):
        self.point, self.largest_file, self.counts = point, largest_file, FORKS.RawArray("q", 3)

    def __call__(self):
        self.process = os.getpid()
        self.began, rows = time.monotonic(), SqliteStore.rows
        actors.at_the_command_line = actors.person
        rotation._LONGEST_HOOK_SECONDS = 0.01

        def counted(store, sql, **parameters):
            self.step(STATEMENT)
            return rows(store, sql, **parameters)

        SqliteStore.rows = counted
        sys.addaudithook(lambda event, _: event in _FILE_STEPS and self.step(FILE_STEP))
        if self.point.kind == MICROSECOND:
            self.start_timer()
            os.register_at_fork(after_in_child=self.start_timer)
        if self.largest_file:
            sys.dont_write_bytecode = True
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (self.largest_file, self.largest_file))

    def start_timer(self):
        timer = threading.Timer(self.began + self.point.at / 1e6 - time.monotonic(), self.die)
        timer.daemon = True
        timer.start()

    def step(self, kind):
        self.counts[kind] += 1
        self.counts[MICROSECOND] = int((time.monotonic() - self.began) * 1e6)
        if self.point == (kind, self.counts[kind]):
            self.die()

    def die(self):
        """A hook works in a child of the process that was started, and both go."""
        for process in dict.fromkeys((self.process, os.getpid())):
            os.kill(process, signal.SIGKILL)


def run_doomed(repo, arguments, point=Point(), stdin="", largest_file=0):  # noqa: B008
    """Returns how it ended, and how far it got in each kind of point."""
    doom = Doom(point, largest_file)
    done = run_forked(["hardwon", *map(str, arguments)], repo.path, repo.user.env, stdin, doom)
    assert "Traceback" not in done.stderr, done.stderr
    return done, list(doom.counts)
