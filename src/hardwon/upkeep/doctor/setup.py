"""Checks what the user has set up: the configuration, recording, the model and sharing."""

from collections.abc import Iterator
from contextlib import suppress

from hardwon.embedding.files import find_model
from hardwon.govern.guard import hazards_under
from hardwon.home.config import load_settings
from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.model.clock import age
from hardwon.model.errors import HardwonError, ModelMissing
from hardwon.model.workspace.checkouts import Checkout
from hardwon.store.opening import open_store, store_exists
from hardwon.store.sync import shares
from hardwon.upkeep.doctor.check import HealthCheck
from hardwon.workflows.core.chosen import is_recorded, is_switched_off
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.core.repository import repository_of


def check_configuration(home: Home, checkout: Checkout) -> HealthCheck:
    """Check that the configuration leaves Hardwon on here. One that is not valid raises."""
    settings = load_settings(home, checkout.root)
    redactor_of(settings)  # these two compile the user's patterns, and raise for a bad one
    hazards_under(settings, "")
    if not settings.enabled:
        return HealthCheck(
            "configuration", "warning", "Valid, and it switches Hardwon off here.", "Take out `enabled = false`."
        )
    return HealthCheck(
        "configuration", "ok", f"Valid; the mode is {' and '.join(sorted({*settings.modes} - {'auto'})) or 'auto'}."
    )


def check_recording(home: Home, checkout: Checkout) -> HealthCheck:
    """Check that hooks record this repository."""
    recording = load_recording(home)
    if is_switched_off(recording, checkout):
        return HealthCheck("recording", "warning", "This repository is switched off.", "Run `hardwon on`.")
    if recording is None or recording.everywhere:
        return HealthCheck("recording", "ok", "Hooks record every repository.")
    if is_recorded(recording, checkout):
        return HealthCheck("recording", "ok", "Hooks record this repository.")
    return HealthCheck("recording", "warning", "Hooks do not record this repository.", "Run `hardwon init` here.")


def check_search(home: Home) -> HealthCheck:
    """Check that the model for semantic search is here, if one is configured."""
    if not (model := load_settings(home, "").embedding_model):
        return HealthCheck("search", "ok", "Keyword search only, as configured.")
    try:
        find_model(model)
    except ModelMissing as error:
        return HealthCheck("search", "warning", f"Keyword search only. {error.cause}", error.remedy)
    return HealthCheck("search", "ok", f"Keyword search, and semantic search with {model}.")


def check_sync(home: Home, checkout: Checkout) -> Iterator[HealthCheck]:
    """Yield how the last sync went, or nothing for a repository that is not shared."""
    share = None
    if store_exists(home):
        with suppress(HardwonError), open_store(home, timeout=2) as store:  # the store has its own check
            share = shares.get(store, repository_of(store, checkout, create=False))
    if share:
        when = f"Last worked {age(share.synced_at)}" if share.synced_at else "Has not worked yet"
        detail = f"{when}, with {share.server}."
        if share.failure:
            yield HealthCheck("sync", "warning", f"{detail} The last try failed.", share.failure)
        elif share.synced_at:
            yield HealthCheck("sync", "ok", detail)
        else:
            yield HealthCheck("sync", "warning", detail, "Run `hardwon sync`.")
