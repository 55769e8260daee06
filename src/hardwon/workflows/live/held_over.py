"""Carries a push that its hook was too late to give over to the same agent's next hook."""

import time

from hardwon.home.folders import Home
from hardwon.model.clock import DAY, MINUTE
from hardwon.model.journal.events import Observation
from hardwon.model.recall import fence
from hardwon.store.journal import held_pushes

_LATE = "Held over from an earlier step, as the machine was busy:"
_LONGEST = 9500  # characters; hosts cut what is over 10,000
# Advice on a step is soon beside the point. A brief is not, however long the person takes over their first prompt.
_KEPT_FOR = {"session_start": DAY, "compaction": DAY}
_OTHERS_KEPT_FOR = 15 * MINUTE


def hold_over(home: Home, seen: Observation, root: str, text: str, notice: str) -> None:
    """Keep a push for the next hook of the agent that an event is from, in the same checkout."""
    until = time.time() + _KEPT_FOR.get(seen.type, _OTHERS_KEPT_FOR)
    held_pushes.hold(home, _agent_of(seen, root), text, notice, until)


def with_those_held(home: Home, seen: Observation, root: str, text: str, notice: str) -> tuple[str, str]:
    """Return a push's text and notice, followed by those that wait for this agent. What has no room waits on."""
    texts, notices, agent = [text], [notice], _agent_of(seen, root)
    held = held_pushes.take(home, agent)
    for held_text, held_notice, until in () if seen.type == "compaction" else held:  # a new context is told anew
        if any(texts) and sum(map(len, (*texts, _LATE, held_text))) > _LONGEST:
            held_pushes.hold(home, agent, held_text, held_notice, until)
            continue
        texts += [held_text] if not held_text or _LATE in held_text else [fence.wrap(_LATE), held_text]
        notices.append(held_notice)
    return fence.joined(list(filter(None, texts))), "\n".join(filter(None, notices))


def _agent_of(seen: Observation, root: str) -> str:
    return "\n".join((seen.origin.host, seen.origin.session, seen.agent, root))
