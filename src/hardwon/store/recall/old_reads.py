"""Deletes old rows of the log of recalls, and keeps how many there were of each memory.

A push stays as long as its session, since `stats` and learning draw on it. A total is a row with a negative sequence
number, which no seal covers, and has its count in `tokens`.
"""

from hardwon.store.connection import Store
from hardwon.store.recall.recalls import Recall

_UNNEEDED = "FROM recalls WHERE tenant = :tenant AND sequence BETWEEN :first AND :last AND session = ''"


def latest(store: Store, first: int, last: int) -> int:
    """Return the number of the last row in a range that belongs to no session, or 0."""
    return store.value(f"SELECT max(sequence) {_UNNEEDED}", first=first, last=last) or 0


def drop(store: Store, first: int, last: int) -> int:
    """Delete the rows in a range that belong to no session, and return how many went."""
    counted = store.rows(f"SELECT memory, moment, count(*) {_UNNEEDED} GROUP BY memory, moment", first=first, last=last)
    store.run(f"DELETE {_UNNEEDED}", first=first, last=last)
    for memory, moment, count in counted:
        if memory:  # or else it was erased
            _add_to_total(store, memory, moment, count)
    return sum(count for _, _, count in counted)


def _add_to_total(store: Store, memory: str, moment: str, count: int) -> None:
    sql = """SELECT sequence, tokens FROM recalls
             WHERE tenant = :tenant AND memory = :memory AND delivered = 1 AND moment = :moment AND sequence < 0"""
    if found := store.rows(sql, memory=memory, moment=moment):
        sequence, earlier = found[0]
    else:
        sequence, earlier = min(store.value("SELECT min(sequence) FROM recalls WHERE tenant = :tenant"), 0) - 1, 0
    total = Recall(0.0, memory, moment, tokens=earlier + count)
    store.upsert("recalls", "sequence", sequence=sequence, digest="", **total._asdict())
