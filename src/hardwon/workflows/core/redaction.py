"""Turns an observation into a redacted event with its run result. Whatever goes wrong, nothing unredacted comes out."""

import os

from hardwon.capture import events
from hardwon.govern.guard import hazards_under
from hardwon.home.config import load_settings
from hardwon.home.folders import Home
from hardwon.home.hook_log import log_error
from hardwon.model.journal.events import Event, Observation
from hardwon.model.journal.run_results import RunResult
from hardwon.model.settings import Settings
from hardwon.model.wording import word_set
from hardwon.privacy.redactor import Redactor
from hardwon.workflows.core.switched_off import withheld_if_off

# These fields name things, and hold no text that a rule could be meant for.
NAMES = word_set("id session repository worktree commit fingerprint identity events owner approver decided_by anchors")


def redactor_for(home: Home, root: str) -> Redactor:
    """Return the redactor that is configured for the checkout at `root`."""
    return redactor_of(load_settings(home, root))


def redactor_of(settings: Settings) -> Redactor:
    """Return a redactor for the settings' rules and the secrets in this process's environment."""
    return Redactor(settings.redaction_patterns, settings.redaction_files, os.environ)


def with_risk(event: Event, settings: Settings) -> Event:
    """Return the event with its risk level set, if it is a hazardous command."""
    hazards = hazards_under(settings, event.command) if event.type == "command" else []
    return event._replace(risk=hazards[0].level) if hazards else event


def redacted(home: Home, observation: Observation, root: str, redactor: Redactor, *, is_local: bool = True) -> Event:
    """Return the observation as a redacted event. If redaction fails, the event has no content at all.

    Nor has one that touches a repository which is switched off. That shows only if its paths are this machine's.
    """
    try:
        observation = withheld_if_off(home, observation, root) if is_local else observation
        return events.capture(observation, root, redactor)
    except Exception as error:
        log_error(home, "redaction", error)
        return events.envelope(observation, root)


def with_result(home: Home, event: Event) -> Event:
    """Return the event with its run result. If reading the output fails, the verdict is "unknown"."""
    try:
        return event._replace(reading=events.read(event))
    except Exception as error:
        log_error(home, "reading a run", error)
        return event._replace(reading=RunResult("unknown"))
