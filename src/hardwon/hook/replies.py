"""Sends a hook's reply to its host. A push that is ready too late goes with the same agent's next reply."""

import json
from typing import TYPE_CHECKING

from hardwon.home.files import names_in
from hardwon.home.folders import HELD_FOLDER, Home
from hardwon.home.hook_log import log_delay
from hardwon.hook.deadline import WaitingHost
from hardwon.hosts import no_context_events_of
from hardwon.model.journal.events import Observation
from hardwon.model.recall import fence

if TYPE_CHECKING:
    from hardwon.hosts.protocols import HookDialect
    from hardwon.workflows.live.guard import Ruling

_TOO_LATE = "The check of an earlier call ended too late to stop it."


class Replier:
    """Replies to one event, in its host's dialect."""

    def __init__(
        self, home: Home, host: WaitingHost, dialect: "HookDialect", event: str, seen: Observation, root: str
    ) -> None:
        self._home, self._host, self._dialect, self._event, self._seen = home, host, dialect, event, seen
        self._root = root

    def send_push(self, text: str = "", notice: str = "") -> None:
        """Send a push, after any that were held over, if the host takes context with this event."""
        # The host may not be waiting for the hook of a "tool", such as a search.
        refusing = ("message", "session_end", "tool", *no_context_events_of(self._seen.origin.host))
        if self._seen.type not in refusing and names_in(self._home.data_file(HELD_FOLDER)):
            from hardwon.workflows.live.held_over import with_those_held

            if not self._host.has_gone_on:
                text, notice = with_those_held(self._home, self._seen, self._root, text, notice)
        self._send(text, notice)

    def send_ruling(self, ruling: "Ruling") -> None:
        """Send what the guard has to say before a call. A stop that comes too late is told afterwards."""
        from hardwon.workflows.live.guard import GuardDecision

        if not isinstance(ruling, GuardDecision):
            self._send(*((ruling.text, ruling.notice) if ruling else ("", "")))
        elif ruling.answer == "record":
            self._send(fence.wrap(ruling.reason), f"Hardwon: {ruling.reason}")
        else:
            stop = self._dialect.hold(f"Hardwon: {ruling.reason}", may_ask=ruling.answer == "ask")
            if not self._host.reply(json.dumps(stop)):
                log_delay(self._home, "unstopped", self._host.started)
                self._hold(fence.wrap(f"{_TOO_LATE} {ruling.reason}"), f"Hardwon: {_TOO_LATE} {ruling.reason}")

    def _send(self, text: str, notice: str) -> None:
        reply = (text or notice) and self._dialect.reply(self._event, text, notice)
        if reply and not self._host.reply(json.dumps(reply)):
            log_delay(self._home, "held", self._host.started)
            self._hold(text, notice)

    def _hold(self, text: str, notice: str) -> None:
        from hardwon.workflows.live.held_over import hold_over

        hold_over(self._home, self._seen, self._root, text, notice)
