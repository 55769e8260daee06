"""Seals reads and pushes into the audit log, and proves that the log is whole."""

import re
from collections.abc import Iterable, Iterator

from hardwon.govern.records import WRITE, subject_of
from hardwon.model.actors import SYSTEM
from hardwon.model.errors import AuditBroken
from hardwon.store.admin import audit
from hardwon.store.admin.audit import AuditEntry
from hardwon.store.connection import Store
from hardwon.store.erasure import tombstones
from hardwon.store.memories import memories
from hardwon.store.recall import old_reads, recalls
from hardwon.store.recall.recalls import LoggedRecall

RECALLS = "reads and pushes"
_THINNED = "dropped old reads"  # seals what is left of a range, in place of the entries that sealed all of it
_BEGUN_ANEW = "salvaged, with gaps"
_BATCH, _THINNED_AT_ONCE = 1000, 5000
_REMEDY = "Keep a copy of the store as evidence, then restore a backup from before that entry."


def seal(store: Store) -> None:
    """Append audit entries that cover every read and push since the last seal."""
    first = audit.head(store).sealed + 1
    while batch := recalls.between(store, first, first + _BATCH - 1):
        last = batch[-1].sequence
        audit.append(store, SYSTEM, RECALLS, f"{first}-{last}", _digest(store, batch), sealed=last)
        first = last + 1


def drop_old_reads(store: Store, before: float) -> int:
    """Delete the reads that were sealed before a time, and return how many went. It takes its own transactions.

    It stops at a seal that does not hold, since the rows are then evidence. The last row stays, to number the next.
    """
    done, newest = _thinned_to(store), recalls.last(store)
    seals = [entry for entry in audit.of_action(store, RECALLS, before) if done < _range_of(entry)[1] < newest]
    wanted = old_reads.latest(store, done + 1, _range_of(seals[-1])[1]) if seals else 0
    proven_after, dropped = unproven(store), 0
    while seals and done < wanted:
        with store.transaction():
            if _thinned_to(store) != done:  # another process is at it
                break
            first = done + 1
            while seals and done < min(wanted, first + _THINNED_AT_ONCE):
                entry = seals.pop(0)
                if entry.sequence > proven_after and any(_faults_of_seal(store, entry)):
                    seals = []
                else:
                    done = max(done, _range_of(entry)[1])
            if done >= first:
                dropped += old_reads.drop(store, first, done)
                audit.append(
                    store, SYSTEM, _THINNED, f"{first}-{done}", _digest(store, recalls.between(store, first, done))
                )
    return dropped


def verify(store: Store, known_length: int) -> int:
    """Check the log and return its length. Raise AuditBroken for the first entry that is altered or missing."""
    before = AuditEntry(unproven(store), 0, "", "", "", "")
    length = verify_entries(store, audit.entries(store, before.sequence), before)
    if length < max(audit.head(store).sequence, known_length):
        raise AuditBroken(f"Audit entry {length + 1} is missing.", _REMEDY)
    return length


def unproven(store: Store) -> int:
    """Return how many entries come before the point where the chain was last restarted."""
    return max(audit.last_of(store, _BEGUN_ANEW) - 1, 0)


def begin_anew_if_broken(store: Store) -> bool:
    """Log a salvage, restart the chain if it is broken, and return whether it was.

    Only for a store that has just been salvaged. What is left of the old chain stays, unproven.
    """
    try:
        verify(store, 0)
    except AuditBroken:
        audit.break_off(store, sealed=min(audit.head(store).sealed, recalls.last(store)))
        audit.append(store, SYSTEM, _BEGUN_ANEW, "")
        return True
    audit.append(store, SYSTEM, "salvaged", "")
    return False


def verify_entries(store: Store, entries: Iterable[AuditEntry], after: AuditEntry | None = None) -> int:
    """Check a run of entries that follows `after`, and return the last one's number. Raise AuditBroken at a fault."""
    previous = after or AuditEntry(0, 0, "", "", "", "")
    thinned_to = _thinned_to(store)
    for entry in entries:
        if entry.sequence != previous.sequence + 1:
            raise AuditBroken(f"Audit entry {previous.sequence + 1} is missing.", _REMEDY)
        if fault := next(_faults(store, entry, previous, thinned_to), ""):
            raise AuditBroken(f"Audit entry {entry.sequence} {fault}.", _REMEDY)
        previous = entry
    return previous.sequence


def _faults(store: Store, entry: AuditEntry, previous: AuditEntry, thinned_to: int) -> Iterator[str]:
    if entry.hash != audit.hash_of(store, entry, previous.hash):
        yield "has been altered"
    elif entry.action == WRITE:
        name = entry.subject.partition("@")[0]
        found = next(
            (version for version in memories.versions(store, name) if subject_of(version.memory) == entry.subject), None
        )
        if found is None and not tombstones.exists(store, [("memory", name)]):
            yield f"wrote {entry.subject}, which is missing and was not erased"
        elif found and audit.digest_of(store, found.memory, found.salt) != entry.digest:
            yield f"wrote {entry.subject}, which has been altered since"
    elif entry.action == _THINNED or (entry.action == RECALLS and _range_of(entry)[1] > thinned_to):
        yield from _faults_of_seal(store, entry)


def _faults_of_seal(store: Store, entry: AuditEntry) -> Iterator[str]:
    first, last = _range_of(entry)
    rows = {row.sequence: row for row in recalls.between(store, first, last)}
    for sequence in rows if entry.action == _THINNED else range(first, last + 1):
        if (row := rows.get(sequence)) is None:
            yield f"sealed read {sequence}, which is missing"
        elif row.recall != recalls.BLANK and row.digest != recalls.digest_of(store, sequence, row.recall):
            yield f"sealed read {sequence}, which has been altered"
    if _digest(store, list(rows.values())) != entry.digest:
        yield "sealed reads that have been altered"


def _thinned_to(store: Store) -> int:
    """Return the number of the last recall that retention has been through, or 0."""
    number = audit.last_of(store, _THINNED)
    return _range_of(next(audit.entries(store, number - 1)))[1] if number else 0


def _range_of(entry: AuditEntry) -> tuple[int, int]:
    """Return the first and last recall that an entry seals. One that has been altered may name none."""
    found = re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})", entry.subject)
    return (int(found[1]), int(found[2])) if found else (0, 0)


def _digest(store: Store, batch: list[LoggedRecall]) -> str:
    return store.digest(*(row.digest for row in batch))
