"""Checks each thing that a hook depends on. A hook fails in silence, so this is where its failures are told."""

from collections.abc import Callable

from hardwon.home.folders import Home
from hardwon.hosts import HOOKED
from hardwon.model.errors import HardwonError
from hardwon.model.workspace.checkouts import Checkout
from hardwon.upkeep.doctor import delays, distill, hooks, repository, setup, storage
from hardwon.upkeep.doctor.check import HealthCheck


def examine(home: Home, checkout: Checkout) -> list[HealthCheck]:
    """Run every health check, and return the results in the order in which they are shown."""
    return [
        _guarded("store", lambda: storage.check_store(home)),
        storage.check_spool(home),
        _guarded("configuration", lambda: setup.check_configuration(home, checkout)),
        _guarded("recording", lambda: setup.check_recording(home, checkout)),
        _guarded("search", lambda: setup.check_search(home)),
        *setup.check_sync(home, checkout),
        *distill.check_distill(home),
        repository.check_git(checkout),
        *repository.check_indexing(home, checkout),
        *repository.check_backlog(home, checkout),
        *repository.check_splits(home, checkout),
        *(hooks.check_host(home, host) for host in HOOKED.values()),
        delays.check_delays(home),
        *hooks.check_hook_errors(home),
    ]


def _guarded(name: str, check: Callable[[], HealthCheck]) -> HealthCheck:
    try:
        return check()
    except HardwonError as error:
        return HealthCheck(name, "problem", error.cause, error.remedy)
