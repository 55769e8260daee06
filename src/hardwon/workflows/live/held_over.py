"""Carries a push that its hook was too late to give over to the same agent's next hook."""

from hardwon.home.folders import Home
from hardwon.model.journal.events import Observation
from hardwon.model.recall import fence
from hardwon.store.journal import held_pushes

_LATE = fence.wrap("Held over from an earlier step, as the machine was busy:")
_LONGEST = 9500  # characters; hosts cut what is over 10,000


def hold_over(home: Home, observation: Observation, text: str, notice: str) -> None:
    """Keep a push for the next hook of the agent that this event is from."""
    held_pushes.hold(home, _agent_of(observation), text, notice)


def with_those_held(home: Home, observation: Observation, text: str, notice: str) -> tuple[str, str]:
    """Return a push's text and notice, followed by those that wait for this agent. What has no room waits on."""
    texts, notices = [text], [notice]
    for held_text, held_notice in held_pushes.take(home, _agent_of(observation)):
        if any(texts) and sum(map(len, (*texts, _LATE, held_text))) > _LONGEST:
            hold_over(home, observation, held_text, held_notice)
            continue
        is_marked = not held_text or _LATE.splitlines()[1] in held_text
        texts += [held_text] if is_marked else [_LATE, held_text]
        notices.append(held_notice)
    return fence.joined(list(filter(None, texts))), "\n".join(filter(None, notices))


def _agent_of(observation: Observation) -> str:
    return "\n".join((observation.origin.host, observation.origin.session, observation.agent))
