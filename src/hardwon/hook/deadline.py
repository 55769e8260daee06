"""Answers the host within two seconds, and lets a hook that is late finish its work afterwards.

The process that the host starts forks at once, and only passes on the reply of its child, which does the work. So
nothing that the work is stuck in can keep the host waiting, and the host cannot cut the work short.
"""

import _signal  # type: ignore[import-not-found]  # `signal` builds several enums on import
import _thread
import os
import sys
import time
from collections.abc import Callable

from hardwon.home import system

REPLY_SECONDS = 1.8
_LONGEST_SECONDS = 50  # less than the minute after which an earlier time is taken for a clock that has gone back
_LONGEST_CPU_SECONDS, _TO_WIND_UP_SECONDS, _TO_PASS_ON_SECONDS = 10, 5, 0.02
_STARTED_VARIABLE = "HARDWON_HOOK_STARTED"


class WaitingHost:
    """The host that started a hook, for as long as it waits for the reply."""

    def __init__(self, arguments: list[str]) -> None:
        """Start the clock and, where the system can, go on in a child process. Its parent never returns."""
        handed_on = os.environ.pop(_STARTED_VARIABLE, "")
        self.started, self.payload, self._arguments = float(handed_on or time.time()), b"", arguments
        self._deadline = time.monotonic() + (0 if handed_on else REPLY_SECONDS)
        self._replies = sys.stdout.fileno()
        if not handed_on and not self._fork():
            _thread.start_new_thread(self._hand_on_when_late, ())

    @property
    def has_gone_on(self) -> bool:
        """Whether it is too late for a reply."""
        return time.monotonic() > self._deadline - _TO_PASS_ON_SECONDS

    def reply(self, line: str) -> bool:
        """Send the reply, and return whether the host was still waiting for it."""
        if self.has_gone_on:
            return False
        try:
            with open(self._replies, "w", encoding="ascii", closefd=False) as replies:
                replies.write(f"{line}\n")
        except BrokenPipeError:  # it has a shorter time-out of its own
            return False
        return True

    def limit_the_work(self, when_late: Callable[[], None], stop: type[BaseException]) -> None:
        """Call `when_late` once the host has gone on, and raise `stop` in work that shows no sign of ending."""
        if sys.platform == "win32" or self._replies == sys.stdout.fileno():  # it did not fork
            _thread.start_new_thread(_exit_at_last, ())
            if self.has_gone_on:
                when_late()
            return

        def wind_up(*_: object) -> None:
            _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)  # which ends even a process that is blocked
            _signal.setitimer(_signal.ITIMER_REAL, _TO_WIND_UP_SECONDS)
            raise stop

        def note_lateness(*_: object) -> None:
            _signal.signal(_signal.SIGALRM, wind_up)
            _signal.setitimer(_signal.ITIMER_REAL, _LONGEST_SECONDS - REPLY_SECONDS)
            when_late()

        _signal.signal(_signal.SIGVTALRM, wind_up)
        _signal.setitimer(_signal.ITIMER_VIRTUAL, _LONGEST_CPU_SECONDS)
        _signal.signal(_signal.SIGALRM, note_lateness)
        _signal.setitimer(_signal.ITIMER_REAL, max(self._deadline - time.monotonic(), 1e-6))

    def _fork(self) -> bool:
        if sys.platform == "win32" or system.is_windows():
            return False
        try:
            from_child, to_parent = os.pipe()
            child = os.fork()
        except OSError:
            return False
        if child:
            os.close(to_parent)
            self._pass_on(from_child, child)
        os.setsid()  # a host that gives up ends the whole process group
        os.close(from_child)
        self._replies, nowhere = to_parent, os.open(os.devnull, os.O_WRONLY)
        for stream in (1, 2):  # the host reads these until nobody has them open
            os.dup2(nowhere, stream)
        return True

    def _pass_on(self, from_child: int, child: int) -> None:
        """Wait for the child to end or for the deadline, print its reply if that is whole, and end the process."""
        import select

        reply, part = b"", None
        try:
            while part != b"" and select.select([from_child], [], [], max(self._deadline - time.monotonic(), 0))[0]:
                reply += (part := os.read(from_child, 1 << 16))
            sys.stdout.buffer.write(reply if reply.endswith(b"\n") else b"")
            sys.stdout.flush()
            if part == b"" and os.waitpid(child, 0)[1]:
                from hardwon.home.folders import find_home
                from hardwon.home.hook_log import log_delay

                log_delay(find_home(), "lost", self.started)
        finally:
            os._exit(0)

    def _hand_on_when_late(self) -> None:
        """At the deadline, give the payload to a new process and end this one. The journal takes an event only once."""
        time.sleep(REPLY_SECONDS)
        try:
            from hardwon.upkeep.launch import start_detached

            start_detached(
                ["hook", *self._arguments], variables={_STARTED_VARIABLE: repr(self.started)}, stdin=self.payload
            )
        finally:
            os._exit(0)


def _exit_at_last() -> None:
    time.sleep(_LONGEST_SECONDS)
    os._exit(0)
