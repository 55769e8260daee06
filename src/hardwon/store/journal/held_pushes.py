"""Holds a push that was ready too late, until its agent's next hook. Each is a tiny database, as in the spool."""

import os
import time
import zlib
from contextlib import suppress

from hardwon.home.files import names_in, remove
from hardwon.home.folders import HELD_FOLDER, Home
from hardwon.model.errors import StoreError
from hardwon.store.journal import spool


def hold(home: Home, agent: str, text: str, notice: str, until: float) -> None:
    """Keep a push for the agent that `agent` names, until a time."""
    name = f"{time.time_ns():020}-{int(until)}-{_tag(agent)}"
    spool.write_entry(home, os.path.join(home.data_file(HELD_FOLDER), name), [agent, text, notice])


def take(home: Home, agent: str) -> list[tuple[str, str, float]]:
    """Remove the pushes that wait for an agent, and return each one's text, notice and last time, oldest first."""
    taken: list[tuple[str, str, float]] = []
    for path in waiting(home):
        with suppress(OSError, StoreError, ValueError):  # another hook has taken it, or the key has changed
            _, until, tag = os.path.basename(path).split("-")
            if time.time() > int(until):
                remove(path)
            elif tag == _tag(agent) and (entry := spool.read_entry(home, path))[0] == agent:
                os.remove(path)
                taken.append((entry[1], entry[2], int(until)))
    return taken


def waiting(home: Home) -> list[str]:
    """Return the paths of all the pushes that are held, oldest first."""
    folder = home.data_file(HELD_FOLDER)
    return [os.path.join(folder, name) for name in names_in(folder)]


def _tag(agent: str) -> str:
    return f"{zlib.crc32(agent.encode(errors='replace')):08x}"
