"""How far a memory is believed. Only evidence moves it: never being recalled, and never an agent's praise."""

import time
from collections.abc import Mapping
from typing import Literal

from hardwon.model.clock import DAY
from hardwon.model.memories import Authority, Memory

Signal = Literal[
    "verified",  # its check passed
    "refuted",  # its check failed
    "missed",  # its remedy was applied, and the error stayed
    "helpful",
    "wrong",
    "lucky",  # the pass was an accident
    "praised",  # an agent called it helpful
    "doubted",  # an agent called it wrong or lucky
    "restated",
]

FLOOR = 0.3  # below this, before decay, a memory is not pushed
FIRST: dict[Authority, float] = {
    "evidence": 0.7,
    "adr": 0.9,
    "review": 0.7,
    "instructions": 0.9,
    "agent": 0.5,
    "chat": 0.4,
    "external": 0.3,
}
# What each signal multiplies the odds by.
_ODDS = {"verified": 2.0, "helpful": 1.5, "refuted": 0.2, "missed": 0.5, "wrong": 0.1, "lucky": 0.1, "doubted": 0.6}
_MOST_SIGNALS_COUNTED = 20
_HALF_LIFE = 180 * DAY
_TIMELESS = ("decision", "policy", "preference")


def weighed(memory: Memory, signals: Mapping[str, int]) -> float:
    odds = memory.confidence / (1 - memory.confidence)
    for signal, count in signals.items():
        # An agent cannot talk down what a person said.
        if signal != "doubted" or not memory.approver:
            odds *= _ODDS.get(signal, 1.0) ** min(count, _MOST_SIGNALS_COUNTED)
    return min(odds / (1 + odds), 0.99)


def decayed(memory: Memory, confidence: float) -> float:
    """With no new evidence it sinks toward half of what it was."""
    if not memory.pinned and memory.kind not in _TIMELESS:
        confidence *= 0.5 + 0.5 * 0.5 ** (max(time.time() - memory.seen_at, 0) / _HALF_LIFE)
    return round(confidence, 2)
