"""Carries a push that its hook was too late to give over to the same agent's next hook."""

import re
import time
from contextlib import suppress

from hardwon.home.folders import Home
from hardwon.model.clock import DAY, MINUTE
from hardwon.model.errors import StoreError
from hardwon.model.journal.events import Observation
from hardwon.model.recall import fence
from hardwon.store.journal import held_pushes
from hardwon.store.memories import memories
from hardwon.store.opening import open_store

_LATE = "Held over from an earlier step, as the machine was busy:"
_LONGEST = 9500  # characters; hosts cut what is over 10,000
# Advice on a step is soon beside the point. A brief is not, however long the person takes over their first prompt.
_KEPT_FOR = {"session_start": DAY, "compaction": DAY}
_OTHERS_KEPT_FOR = 15 * MINUTE
_STORE_SECONDS = 0.2


def hold_over(home: Home, seen: Observation, root: str, text: str, notice: str) -> None:
    """Keep a push for the next hook of the agent that an event is from, in the same checkout."""
    until = time.time() + _KEPT_FOR.get(seen.type, _OTHERS_KEPT_FOR)
    held_pushes.hold(home, _agent_of(seen, root), text, notice, until)


def with_those_held(home: Home, seen: Observation, root: str, text: str, notice: str) -> tuple[str, str]:
    """Return a push's text and notice, followed by those that wait for this agent. What has no room waits on."""
    texts, notices, agent = [text], [notice], _agent_of(seen, root)
    held = held_pushes.take(home, agent)
    for held_text, held_notice, until in () if seen.type == "compaction" else held:  # a new context is told anew
        if _cites_one_withdrawn(home, held_text):
            continue
        if any(texts) and sum(map(len, (*texts, _LATE, held_text))) > _LONGEST:
            held_pushes.hold(home, agent, held_text, held_notice, until)
            continue
        texts += [held_text] if not held_text or _LATE in held_text else [fence.wrap(_LATE), held_text]
        notices.append(held_notice)
    return fence.joined(list(filter(None, texts))), "\n".join(filter(None, notices))


def _cites_one_withdrawn(home: Home, text: str) -> bool:
    """Return whether a memory that heads a part of a push has been rejected or replaced since."""
    if not (cited := re.findall(r"(?m)^\W{0,2}(m_[0-9a-f]+)", text)):
        return False
    with suppress(StoreError), open_store(home, timeout=_STORE_SECONDS, may_migrate=False) as store:
        return any(memory.status != "active" for memory in memories.get_many(store, cited))
    return False


def _agent_of(seen: Observation, root: str) -> str:
    return "\n".join((seen.origin.host, seen.origin.session, seen.agent, root))
