"""From an observation to the redacted, read event. Whatever goes wrong here, nothing unredacted comes out."""

import os

from hardwon.capture import events
from hardwon.home.config import load_config
from hardwon.home.folders import Home
from hardwon.home.trail import note_mishap
from hardwon.model.events import Event, Observation
from hardwon.model.readings import Reading
from hardwon.privacy.redactor import Redactor


def redactor_for(home: Home, root: str) -> Redactor:
    config = load_config(home, root)
    return Redactor(config.patterns, config.files, os.environ)


def redacted(home: Home, observation: Observation, root: str, redactor: Redactor) -> Event:
    try:
        return events.capture(observation, root, redactor)
    except Exception as error:
        note_mishap(home, "redaction", error)
        return events.envelope(observation, root)


def with_reading(home: Home, event: Event) -> Event:
    try:
        return event._replace(reading=events.read(event))
    except Exception as error:
        note_mishap(home, "reading a run", error)
        return event._replace(reading=Reading("unknown"))
