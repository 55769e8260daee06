"""Execution memory for AI coding agents. Every submodule is private; docs/python.md lists what is public."""

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing `typing` for this would slow every hook
if TYPE_CHECKING:
    from hardwon.api.async_task import AsyncTask
    from hardwon.api.client import Hardwon, open  # noqa: A004
    from hardwon.api.task import Task
    from hardwon.api.team import Team, connect
    from hardwon.api.views import Brief, Memory
    from hardwon.model.errors import (
        ApprovalDenied,
        ApprovalPending,
        BadInput,
        EffectInDoubt,
        HardwonError,
        NotAllowed,
        NotFound,
        StaleRevision,
        StoreError,
    )

__all__ = [
    "ApprovalDenied",
    "ApprovalPending",
    "AsyncTask",
    "BadInput",
    "Brief",
    "EffectInDoubt",
    "Hardwon",
    "HardwonError",
    "Memory",
    "NotAllowed",
    "NotFound",
    "StaleRevision",
    "StoreError",
    "Task",
    "Team",
    "connect",
    "open",
]
_HOMES = {
    "Team": "api.team",
    "connect": "api.team",
    "AsyncTask": "api.async_task",
    "Task": "api.task",
    "Hardwon": "api.client",
    "open": "api.client",
    "Brief": "api.views",
    "Memory": "api.views",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'hardwon' has no attribute '{name}'")
    from importlib import import_module

    return getattr(import_module(f"hardwon.{_HOMES.get(name, 'model.errors')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
