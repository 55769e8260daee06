"""Runs `hardwon hook HOST [EVENT]`: reads the host's event from stdin, and writes any reply to stdout.

A call that is about to run goes to `workflows.live.guard`, and any other event to `workflows.live.observe`. The hook
exits 0 and in time, whatever has broken, and logs the error for `doctor`.
"""

import json
import os
import sys
from contextlib import suppress

from hardwon.home.files import decode, read_at_most, shallow
from hardwon.home.folders import DISTILLING_VARIABLE, Home, find_home
from hardwon.home.hook_log import log_delay, log_error, log_fired
from hardwon.home.recording import Recording, load_recording
from hardwon.hook.deadline import REPLY_SECONDS, WaitingHost
from hardwon.hook.replies import Replier
from hardwon.hosts import HOOKED, sender_of
from hardwon.hosts.fields import Json, string
from hardwon.model.errors import BadInput, OutOfTime, TooLarge
from hardwon.model.journal.events import Observation
from hardwon.model.workspace.checkouts import Checkout
from hardwon.workflows.core.chosen import is_recorded, with_chosen_top
from hardwon.workflows.core.touched import checkouts_for, is_above_a_recorded_one
from hardwon.workspace.locate import read_checkout, reftable_state

MAX_PAYLOAD_BYTES = 64_000_000
_STARTS_UPKEEP = ("session_start", "message")


def main(arguments: list[str], waiting: WaitingHost) -> None:
    """Handle one event, log any error or delay, and end the process with status 0."""
    # Leaving by os._exit also skips the interpreter's slow shutdown.
    with suppress(BaseException):
        home = find_home()
        try:
            waiting.limit_the_work(lambda: log_delay(home, "late", waiting.started), OutOfTime)
            _handle(home, arguments, waiting)
        except BaseException as error:
            log_error(home, arguments[0] if arguments and arguments[0] in HOOKED else "hook", error)
        if waiting.has_gone_on:
            log_delay(home, "finished", waiting.started)
    os._exit(0)


def _handle(home: Home, arguments: list[str], waiting: WaitingHost) -> None:
    if not (host := HOOKED.get(arguments[0] if arguments else "")):
        raise BadInput("A hook was started for a host that this version does not know.", "Run `hardwon init` again.")
    payload = _read_payload(waiting)
    if DISTILLING_VARIABLE in os.environ:
        return
    host = sender_of(payload, host)
    log_fired(home, host.name)
    dialect, event = host.hooks(), string(payload, "hook_event_name") or "".join(arguments[1:2])
    folder = dialect.folder_of(payload) or os.getcwd()
    recording = load_recording(home)
    own = with_chosen_top(recording, read_checkout(folder))
    if (observation := dialect.observe(event, {**payload, "cwd": folder})) is None:
        return
    observation = _as_of(observation, waiting.started)
    replier = Replier(home, waiting, dialect, event, observation, own.root)
    touched = checkouts_for(home, recording, observation, own)
    is_routed = touched != [own]
    if observation.ends and _may_have_recorded(recording, own):
        from hardwon.workflows.live.background import checkouts_awaiting

        touched, is_routed = checkouts_awaiting(home, observation, own), False
    checkouts = [_with_head(home, each) for each in touched if is_recorded(recording, each)]
    if observation.type == "guard":
        if observation.command or home.has_checks():  # only a rule's check has anything to say before an edit
            from hardwon.workflows.live.guard import check_call, strictest

            rulings = [check_call(home, observation, each, is_recorded=bool(checkouts)) for each in checkouts or [own]]
            replier.send_ruling(strictest(rulings))
    elif checkouts:
        from hardwon.workflows.live.observe import observe_in

        push = observe_in(
            home, observation, checkouts, waits_until=waiting.started + REPLY_SECONDS, is_routed=is_routed
        )
        replier.send_push(*((push.text, push.notice) if push else ()))
    if observation.type in _STARTS_UPKEEP and not observation.agent and _may_have_recorded(recording, own):
        from hardwon.home.config import load_settings
        from hardwon.upkeep.launch import start_upkeep

        if load_settings(home, own.root).enabled:
            start_upkeep(home)


def _as_of(observation: Observation, started: float) -> Observation:
    """Date an event by its hook's start, however late it is read, and name one that its host does not by that too."""
    origin = observation.origin
    named = origin if origin.call or origin.delivery else origin._replace(delivery=repr(started))
    return observation._replace(origin=named, time=started)


def _may_have_recorded(recording: Recording | None, own: Checkout) -> bool:
    return is_recorded(recording, own) or is_above_a_recorded_one(recording, own)


def _with_head(home: Home, checkout: Checkout) -> Checkout:
    if not reftable_state(checkout):
        return checkout
    from hardwon.workspace.heads import with_remembered_head

    return with_remembered_head(home, checkout)


def _read_payload(waiting: WaitingHost) -> Json:
    try:
        waiting.payload = read_at_most(sys.stdin.buffer, MAX_PAYLOAD_BYTES, "The hook's input")
        payload = shallow(json.loads(decode(waiting.payload)))
    except (ValueError, RecursionError):
        payload = None
    except TooLarge:
        while sys.stdin.buffer.read(1 << 18):  # a host that is still writing must not meet a broken pipe
            pass
        raise
    if not isinstance(payload, dict):
        raise BadInput("The hook's input was not a JSON object.", "Check the host's version in docs/installing.md.")
    return payload
