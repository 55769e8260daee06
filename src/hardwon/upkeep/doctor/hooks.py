"""Checks each host's hooks, and tells what has gone wrong in them lately."""

import json
import os
import shutil
import time
from collections import Counter
from collections.abc import Iterator

from hardwon.home.folders import Home
from hardwon.home.hook_log import errors_since, last_fired
from hardwon.hosts import Host
from hardwon.hosts.hook_settings import is_for_another_shell, words_of
from hardwon.model.clock import DAY, age, iso
from hardwon.model.errors import HardwonError
from hardwon.model.wording import plural
from hardwon.runs.commands.programs import is_assignment
from hardwon.upkeep.distill.run import DISTILL
from hardwon.upkeep.doctor.check import HealthCheck, Status
from hardwon.workflows.install.host_setup import is_present


def check_host(home: Home, host: Host) -> HealthCheck:
    """Check that a host's hooks are registered and can run, and say when they last fired."""
    moment = last_fired(home, host.name)
    fired = f"last fired {age(moment)}" if moment else "never fired"
    status, detail, remedy = _hooks(host, has_fired=moment is not None)
    if status == "ok" and home.has_checks() and _are_outdated(host):
        status, detail = "warning", "The hooks are an earlier release's, and may not stop an edit that breaks a rule"
        remedy = f"Run `hardwon init --host {host.name}`."
    return HealthCheck(host.name, status, f"{detail}; {fired}.", remedy, iso(moment))


def _hooks(host: Host, *, has_fired: bool) -> tuple[Status, str, str]:
    again = f"Run `hardwon init --host {host.name}`."
    setup = host.setup()

    def in_place(detail: str) -> tuple[Status, str, str]:
        return ("ok", detail, "") if has_fired else ("warning", detail, setup.STILL_TO_DO)

    try:
        commands = setup.HOOKS.commands(setup.HOOKS.read(setup.settings_path()))
        if not commands and setup.has_bundle():
            if not shutil.which("hardwon"):
                return "warning", "The plugin runs `hardwon`, which is not on PATH", again
            return in_place("Hooks come from the plugin")
    except HardwonError as error:
        return "warning", error.cause.rstrip("."), error.remedy
    if not commands:
        return ("warning", "No hooks registered", again) if is_present(host) else ("ok", "Not installed", "")
    if missing := [event for event in setup.entries("") if event not in commands]:
        return "warning", f"No hook for {', '.join(missing)}", again
    for command in dict.fromkeys(commands.values()):
        if is_for_another_shell(command, host.name):
            return "problem", "The hooks are an earlier release's, written for another shell", again
        try:
            program = _program_of(command)
        except ValueError:
            return "problem", "A hook's command has a quote that is never closed", again
        if not shutil.which(program):
            return "problem", f"The hooks run {program}, which is gone", again
    return in_place(host.marked("Hooks registered"))


def _are_outdated(host: Host) -> bool:
    """Return whether the registered hooks watch other tools than `init` would have them watch."""
    setup = host.setup()
    settings = setup.HOOKS.read(setup.settings_path())
    wanted = {entry["matcher"] for entries in setup.entries("").values() for entry in entries if "matcher" in entry}
    return bool(setup.HOOKS.commands(settings)) and any(json.dumps(matcher) not in settings.text for matcher in wanted)


def _program_of(command: str) -> str:
    """Return the program that a hook's command runs, as the shell would find it.

    A hook that was written by hand may begin with `~` or `$HOME`.
    """
    words = words_of(command)
    program = next((word for word in words if not is_assignment(word)), "")
    return program if os.path.exists(program) else os.path.expanduser(os.path.expandvars(program))


def check_hook_errors(home: Home) -> Iterator[HealthCheck]:
    """Yield a warning for each of the five commonest errors in the last week's hook log."""
    # These are normal, during an import and after an upgrade, and what they held up is in the spool.
    passing = ("store_locked", "store_outdated")
    logged = errors_since(home, time.time() - 7 * DAY)
    recent = [error for error in logged if error.code not in passing and error.where != DISTILL]  # it has its own check
    latest = {(error.where, error.cause): error.time for error in recent}
    for (where, cause), count in Counter((error.where, error.cause) for error in recent).most_common(5):
        yield HealthCheck(
            "hook errors", "warning", f"{where}, {plural(count, 'time')}, last {age(latest[where, cause])}: {cause}"
        )
