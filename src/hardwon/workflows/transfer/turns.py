"""Has a session's conversation follow its work into the other repositories that each turn touched.

Only a transcript can tell. A hook would have to keep the prompts of folders that are not recorded, and could not know
whether the rest of the turn will touch a repository that is switched off.
"""

import time
from collections.abc import Callable

from hardwon.home.folders import Home
from hardwon.home.recording import Recording
from hardwon.model.journal.events import Observation
from hardwon.model.workspace.checkouts import Checkout
from hardwon.workflows.core.chosen import is_recorded
from hardwon.workflows.core.switched_off import withheld_if_off

_WORK = ("command", "edit", "read")
_ABANDONED_SECONDS = 15 * 60

Located = tuple[Observation, Checkout]


class TurnTracker:
    """Follows one transcript, and says at each turn's end which checkouts get its prompts and its closing message."""

    def __init__(
        self, home: Home, recording: Recording | None, is_enabled: Callable[[Checkout], bool], *, has_seen_off: bool
    ) -> None:
        self._home, self._recording, self._is_enabled = home, recording, is_enabled
        self._turn: list[Located] = []
        self._touched: dict[str, Checkout] = {}
        self._earlier: list[Located] = []  # screened only once there is something to pass on, which is seldom
        self._has_seen_off = has_seen_off

    def follow(self, observation: Observation, own: Checkout, checkouts: list[Checkout]) -> list[Located]:
        """Note an event with the checkouts that it belongs to. If it ends a turn, return the words to pass on."""
        self._turn.append((observation, own))
        if observation.type in _WORK:
            self._touched.update((each.common, each) for each in checkouts if each.identity)
        return self._close() if observation.type in ("message", "interruption") and not observation.agent else []

    def finish(self) -> list[Located]:
        """Return the words of a last turn that never ended, unless it may still be going on."""
        return self._close() if self._turn and time.time() - self._turn[-1][0].time > _ABANDONED_SECONDS else []

    def is_waiting(self) -> bool:
        """Return whether a turn that has not ended has worked outside the checkout in which it began."""
        return any(common != self._turn[0][1].common for common in self._touched)

    def is_between_turns(self) -> bool:
        return not self._turn

    def has_seen_off(self) -> bool:
        """Return whether a turn that has ended touched a repository which is switched off."""
        self._has_seen_off = self._has_seen_off or self._touches_one_that_is_off(self._earlier)
        self._earlier = []
        return self._has_seen_off

    def _close(self) -> list[Located]:
        turn, touched = self._turn, self._touched.values()
        self._turn, self._touched = [], {}
        passed = [
            (said, checkout)
            for said, own in turn
            if said.type in ("prompt", "message") and not said.agent
            for checkout in touched
            if checkout.common != own.common and is_recorded(self._recording, checkout)
        ]
        if not passed or self._touches_one_that_is_off(turn):
            self._earlier += turn
            return []
        # In any later turn the agent may still tell of what it saw there.
        return [(said, checkout) for said, checkout in passed if said.type == "prompt" or not self.has_seen_off()]

    def _touches_one_that_is_off(self, events: list[Located]) -> bool:
        return any(
            not self._is_enabled(own) or withheld_if_off(self._home, observation, own.root) is not observation
            for observation, own in events
        )
