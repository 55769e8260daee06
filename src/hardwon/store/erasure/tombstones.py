"""Stores keyed hashes of what was erased, so that no import, rebuild or restore brings it back."""

from collections.abc import Iterable

from hardwon.store.connection import Store

Mark = tuple[str, ...]  # what kind of thing, and what names it
_FOR_GOOD = 1e12


def add(store: Store, marks: Iterable[Mark], until: float = _FOR_GOOD) -> None:
    """Leave a tombstone for each mark. With `until`, what happens later under the same name is let in."""
    merge(store, {store.digest("tombstone", *mark): until for mark in marks})


def exists(store: Store, marks: Iterable[Mark], moment: float = 0.0) -> bool:
    """Return whether any of the marks has a tombstone that covers the moment."""
    named = {f"mark{at}": store.digest("tombstone", *mark) for at, mark in enumerate(marks)}
    sql = f"SELECT 1 FROM tombstones WHERE tenant = :tenant AND digest IN (:{', :'.join(named)}) AND time >= :moment"
    return bool(named and store.value(sql, moment=moment, **named))


def has_any(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM tombstones WHERE tenant = :tenant LIMIT 1"))


def everything(store: Store) -> dict[str, float]:
    """Map each tombstone's digest to the time up to which it holds."""
    return dict(store.rows("SELECT digest, time FROM tombstones WHERE tenant = :tenant"))


def merge(store: Store, stones: dict[str, float]) -> None:
    """Add tombstones by their digests. Where one exists, the later time wins."""
    later = "(tenant, digest) DO UPDATE SET time = excluded.time WHERE excluded.time > tombstones.time"
    for digest, until in stones.items():
        store.insert("tombstones", later, digest=digest, time=until)
