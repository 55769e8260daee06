"""Holds a push that was ready too late, until its agent's next hook. Each is a tiny database, as in the spool."""

import os
import time
import zlib
from contextlib import suppress

from hardwon.home.files import names_in, remove
from hardwon.home.folders import HELD_FOLDER, Home
from hardwon.model.errors import StoreError
from hardwon.store.journal import spool

_KEPT_SECONDS = 15 * 60  # by then the agent is at something else


def hold(home: Home, agent: str, text: str, notice: str) -> None:
    """Keep a push for the agent that `agent` names."""
    path = os.path.join(home.data_file(HELD_FOLDER), f"{time.time_ns():020}-{_tag(agent)}")
    spool.write_entry(home, path, [agent, text, notice])


def take(home: Home, agent: str) -> list[tuple[str, str]]:
    """Remove the pushes that wait for an agent, and return each one's text and notice, oldest first."""
    taken = []
    for path in waiting(home):
        with suppress(OSError, StoreError, ValueError):  # another hook has taken it, or the key has changed
            if abs(time.time() - os.path.getmtime(path)) > _KEPT_SECONDS:
                remove(path)
            elif path.endswith(_tag(agent)) and (entry := spool.read_entry(home, path))[0] == agent:
                os.remove(path)
                taken.append((entry[1], entry[2]))
    return taken


def waiting(home: Home) -> list[str]:
    """Return the paths of all the pushes that are held, oldest first."""
    folder = home.data_file(HELD_FOLDER)
    return [os.path.join(folder, name) for name in names_in(folder)]


def _tag(agent: str) -> str:
    return f"{zlib.crc32(agent.encode(errors='replace')):08x}"
