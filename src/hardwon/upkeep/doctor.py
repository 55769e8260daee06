"""Checks each thing that a hook depends on. A hook fails in silence, so this is where its failures are told."""

import os
import shlex
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from hardwon.embedding.files import find_model
from hardwon.govern.guard import hazards_under
from hardwon.home.config import load_settings
from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.home.trail import last_fired, mishaps_since
from hardwon.hosts import HOOKED, Host
from hardwon.model.checkouts import Checkout
from hardwon.model.clock import DAY, age, iso
from hardwon.model.errors import BadConfig, HardwonError, ModelMissing
from hardwon.model.wording import plural
from hardwon.runs.programs import is_assignment
from hardwon.store import copies, deletion, derived, shares, spool
from hardwon.store.keys import key_for
from hardwon.store.opening import check_health, open_store, store_exists
from hardwon.workflows.identify import repository_of
from hardwon.workflows.install import is_present
from hardwon.workflows.opening import drain
from hardwon.workflows.prepare import redactor_of
from hardwon.workspace.locate import marks_of

Status = Literal["ok", "warning", "problem"]
_REPAIR = "Run `hardwon doctor --repair`."
_LOW_DISK_BYTES = 50_000_000


class Check(NamedTuple):
    name: str
    status: Status
    detail: str
    remedy: str = ""
    last_fired: str | None = None


def examine(home: Home, checkout: Checkout) -> list[Check]:
    return [
        _guarded("store", lambda: _store(home)),
        _spool(home),
        _guarded("configuration", lambda: _configuration(home, checkout)),
        _guarded("recording", lambda: _recording(home, checkout)),
        _guarded("search", lambda: _model(home)),
        *_sync(home, checkout),
        _git(),
        *(_host(home, host) for host in HOOKED.values()),
        *_mishaps(home),
    ]


def _guarded(name: str, check: Callable[[], Check]) -> Check:
    try:
        return check()
    except HardwonError as error:
        return Check(name, "problem", error.cause, error.remedy)


def _store(home: Home) -> Check:
    nearest = home.data
    while not os.path.exists(nearest):
        nearest = os.path.dirname(nearest)
    if (free := shutil.disk_usage(nearest).free) < _LOW_DISK_BYTES:
        return Check(
            "store",
            "problem",
            f"The disk that holds {home.data} is full: {free // 1000:,} kB free.",
            "Free some space.",
        )
    if not store_exists(home) and not spool.waiting(home):
        if os.path.isdir(nearest) and os.access(nearest, os.W_OK):
            return Check("store", "ok", f"None yet; the first event will make it in {home.data}.")
        return Check(
            "store", "problem", f"{nearest} cannot be written to.", "Check its permissions, or set HARDWON_HOME."
        )
    with open_store(home, patience=2) as store:
        check_health(store)
        if missing := copies.audit_entries_missing(home, store):
            detail = f"Its latest writes are gone, with {plural(missing, 'entry', 'entries')} of the audit log."
            return Check("store", "problem", detail, _REPAIR)
        if faults := derived.faults(store):
            return Check("store", "problem", f"Derived data is missing or out of step: {', '.join(faults)}.", _REPAIR)
        drain(home, store)
        size = os.path.getsize(store.path) / 1e6
        if not all(erasure.scrubbed for erasure in deletion.erasures(store)):
            return Check(
                "store", "warning", "Erased text may still be in the file's free pages.", "Run `hardwon upkeep`."
            )
        with suppress(BadConfig):
            if store.size() > load_settings(home, "").retention_max_size:
                remedy = "Run `hardwon upkeep`. If that is not enough, the rest is memories and their evidence."
                return Check("store", "warning", f"At {size:.1f} MB it is over its cap.", remedy)
        return Check(
            "store", "ok", f"{store.path}, {size:.1f} MB, {'encrypted' if key_for(home) else 'not encrypted'}."
        )


def _spool(home: Home) -> Check:
    if damaged := spool.unreadable(home):
        detail = f"{plural(len(damaged), 'spooled event')} could not be read."
        return Check("spool", "warning", detail, _REPAIR)
    if waiting := spool.waiting(home):
        return Check(
            "spool", "warning", f"{plural(len(waiting), 'event')} waiting.", "They go in once the store works."
        )
    return Check("spool", "ok", "Empty.")


def _configuration(home: Home, checkout: Checkout) -> Check:
    settings = load_settings(home, checkout.root)
    redactor_of(settings)
    hazards_under(settings, "")
    if not settings.enabled:
        return Check(
            "configuration", "warning", "Valid, and it switches Hardwon off here.", "Take out `enabled = false`."
        )
    return Check(
        "configuration", "ok", f"Valid; the mode is {' and '.join(sorted({*settings.modes} - {'auto'})) or 'auto'}."
    )


def _recording(home: Home, checkout: Checkout) -> Check:
    recording = load_recording(home)
    if recording and not set(recording.off).isdisjoint(marks_of(checkout)):
        return Check("recording", "warning", "This repository is switched off.", "Run `hardwon on`.")
    if recording is None or recording.everywhere:
        return Check("recording", "ok", "Hooks record every repository.")
    if recording.covers(marks_of(checkout)):
        return Check("recording", "ok", "Hooks record this repository.")
    return Check("recording", "warning", "Hooks do not record this repository.", "Run `hardwon init` here.")


def _model(home: Home) -> Check:
    if not (model := load_settings(home, "").embedding_model):
        return Check("search", "ok", "By words alone, as configured.")
    try:
        find_model(model)
    except ModelMissing as error:
        return Check("search", "warning", f"By words alone. {error.cause}", error.remedy)
    return Check("search", "ok", f"By words, and by meaning with {model}.")


def _sync(home: Home, checkout: Checkout) -> Iterator[Check]:
    """Nothing, for a repository that is not shared."""
    share = None
    if store_exists(home):
        with suppress(HardwonError), open_store(home, patience=2) as store:  # the store has its own check
            share = shares.get(store, repository_of(store, checkout, create=False))
    if share:
        when = f"Last worked {age(share.synced_at)}" if share.synced_at else "Has not worked yet"
        detail = f"{when}, with {share.server}."
        if share.failure:
            yield Check("sync", "warning", f"{detail} The last try failed.", share.failure)
        else:
            yield (
                Check("sync", "ok", detail)
                if share.synced_at
                else Check("sync", "warning", detail, "Run `hardwon sync`.")
            )


def _git() -> Check:
    if path := shutil.which("git"):
        return Check("git", "ok", f"{path}.")
    return Check("git", "warning", "git is not on PATH, so edits made through the shell go unseen.", "Install git.")


def _host(home: Home, host: Host) -> Check:
    moment = last_fired(home, host.name)
    fired = f"last fired {age(moment)}" if moment else "never fired"
    status, detail, remedy = _hooks(host, has_fired=moment is not None)
    return Check(host.name, status, f"{detail}; {fired}.", remedy, iso(moment))


def _hooks(host: Host, *, has_fired: bool) -> tuple[Status, str, str]:
    again = f"Run `hardwon init --host {host.name}`."
    setup = host.setup()
    working: tuple[Status, str] = ("ok", "") if has_fired else ("warning", setup.STILL_TO_DO)
    try:
        commands = setup.HOOKS.commands(setup.HOOKS.read(setup.settings_path()))
        if not commands and setup.has_bundle():
            if not shutil.which("hardwon"):
                return "warning", "The plugin runs `hardwon`, which is not on PATH", again
            return working[0], "Hooks come from the plugin", working[1]
    except HardwonError as error:
        return "warning", error.cause.rstrip("."), error.remedy
    if not commands:
        return ("warning", "No hooks registered", again) if is_present(host) else ("ok", "Not installed", "")
    if missing := [event for event in setup.entries("") if event not in commands]:
        return "warning", f"No hook for {', '.join(missing)}", again
    command = next(iter(commands.values()))
    program = next(word for word in shlex.split(command, posix=os.name == "posix") if not is_assignment(word))
    if not shutil.which(program):
        return "problem", f"The hooks run {program}, which is gone", again
    return working[0], host.marked("Hooks registered"), working[1]


def _mishaps(home: Home) -> Iterator[Check]:
    # These are normal, during an import and after an upgrade, and what they held up is in the spool.
    passing = ("store_locked", "store_outdated")
    recent = [each for each in mishaps_since(home, time.time() - 7 * DAY) if each.code not in passing]
    latest = {(each.where, each.cause): each.time for each in recent}
    for (where, cause), count in Counter((each.where, each.cause) for each in recent).most_common(5):
        yield Check(
            "hook errors", "warning", f"{where}, {plural(count, 'time')}, last {age(latest[where, cause])}: {cause}"
        )
