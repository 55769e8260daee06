"""Stores checkpoints of another framework's graphs, as it serialised them, in `graph_checkpoints` and `graph_writes`.

Like tasks, they are exact and kept apart. A checkpoint that has a child is stored as its difference from that child,
and its writes as their differences from it.
"""

import json
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any, NamedTuple

from hardwon.store.connection import Row, Store
from hardwon.store.tasks import deltas

_THREAD = "tenant = :tenant AND repository = :repository AND thread = :thread"
_CHECKPOINT = f"{_THREAD} AND namespace = :namespace AND id = :id"
_TABLES = ("graph_checkpoints", "graph_writes")
_PAGE = 100


class SavedCheckpoint(NamedTuple):
    """A graph's checkpoint and its metadata, both serialised."""

    thread: str
    namespace: str
    id: str
    parent: str | None
    run: str | None
    encoding: str
    content: bytes
    metadata_encoding: str
    metadata: bytes


class PendingWrite(NamedTuple):
    """A serialised value that one of a graph's tasks wrote to a channel after a checkpoint."""

    task: str
    position: int
    path: str
    channel: str
    encoding: str
    content: bytes


class _Difference(NamedTuple):
    """What a checkpoint's `encoding` holds while its content is a difference."""

    child: str
    digest: str  # of the child's content
    encoding: str


class GraphStore:
    """One repository's graph checkpoints and pending writes."""

    def __init__(self, store: Store, repository: str) -> None:
        self.store, self.repository = store, repository
        self._last_read = ("", b"")  # a digest and its content: a history is read from child to parent

    def save(self, saved: SavedCheckpoint, owner: str, now: float) -> None:
        """Save a whole checkpoint, and shrink its parent."""
        self._put(saved, owner, now)
        parent = self._get(saved, saved.parent) if saved.parent != saved.id else None
        if parent is None or _difference_in(parent):
            return
        for write in self._stored_writes(parent):
            if not write.encoding.startswith(deltas.MARK) and (
                delta := deltas.difference(write.content, parent.content)
            ):
                shrunk = write._replace(encoding=deltas.MARK + write.encoding, content=delta)
                self.save_write(parent.thread, parent.namespace, parent.id, shrunk, replace=True)
        if delta := deltas.difference(parent.content, saved.content):
            encoding = deltas.MARK + json.dumps(_Difference(saved.id, _digest(saved.content), parent.encoding))
            self._rewrite(parent._replace(encoding=encoding, content=delta))

    def whole(self, saved: SavedCheckpoint) -> SavedCheckpoint | None:
        """Return a checkpoint with all its content, or None if it is gone. Call inside a read or a transaction."""
        if (found := self._get(saved, saved.id) if _difference_in(saved) else saved) is None:
            return None
        chain: list[bytes] = []
        row: SavedCheckpoint | None = found
        while row and (step := _difference_in(row)):
            chain.append(row.content)
            if step.digest == self._last_read[0]:
                content: bytes | None = self._last_read[1]
                break
            row = self._get(row, step.child)
        else:
            content = row.content if row else None
        for delta in reversed(chain):
            content = deltas.rebuilt(delta, content)
        if content is None:
            return None
        self._last_read = (_digest(content), content)
        first = _difference_in(found)
        return found._replace(encoding=first.encoding, content=content) if first else found

    def copy_thread(self, source: str, target: str, owner: str, now: float) -> None:
        """Copy a thread's rows as they are stored, each child before the parent that rests on it."""
        for saved in list(self.every(thread=source)):
            writes = self._stored_writes(saved)
            self._put(saved._replace(thread=target), owner, now)
            for write in writes:
                self.save_write(target, saved.namespace, saved.id, write, replace=True)

    def save_write(self, thread: str, namespace: str, checkpoint: str, write: PendingWrite, *, replace: bool) -> None:
        """Save a pending write. An earlier one at its position stays, unless `replace`."""
        fields = {"repository": self.repository, "thread": thread, "namespace": namespace, "id": checkpoint}
        if replace:
            self.store.upsert(
                "graph_writes", "repository, thread, namespace, id, task, position", **fields, **write._asdict()
            )
        else:
            self.store.insert("graph_writes", "DO NOTHING", **fields, **write._asdict())

    def find(
        self, limit: int = _PAGE, after: SavedCheckpoint | None = None, before: str | None = None, **equal: Any
    ) -> list[SavedCheckpoint]:
        """Return a page of checkpoints, the latest first, as they are stored: see `whole`.

        `equal` gives columns and their values, `before` is an id, and `after` is the last of the page before.
        """
        conditions = [f"AND {column} = :{column}" for column, value in equal.items() if value is not None]
        if before:
            conditions.append("AND id < :before")
        if after:
            conditions.append("AND (id, thread, namespace) < (:a, :b, :c)")
        sql = f"""SELECT {", ".join(SavedCheckpoint._fields)} FROM graph_checkpoints
                  WHERE tenant = :tenant AND repository = :repository {" ".join(conditions)}
                  ORDER BY id DESC, thread DESC, namespace DESC LIMIT {limit:d}"""
        last = {"a": after.id, "b": after.thread, "c": after.namespace} if after else {}
        return [SavedCheckpoint(*row) for row in self._rows(sql, before=before, **last, **equal)]

    def every(self, **equal: Any) -> Iterator[SavedCheckpoint]:
        """Yield every checkpoint that has these column values, the latest first."""
        last = None
        while page := self.find(after=last, **equal):
            yield from page
            last = page[-1]

    def writes(self, whole: SavedCheckpoint) -> Iterator[PendingWrite]:
        """Yield the pending writes of a checkpoint that `whole` returned."""
        for write in self._stored_writes(whole):
            if not write.encoding.startswith(deltas.MARK):
                yield write
            elif content := deltas.rebuilt(write.content, whole.content):
                yield write._replace(encoding=write.encoding[1:], content=content)

    def delete(self, saved: SavedCheckpoint) -> None:
        """Delete a checkpoint and its writes. Of several, it is cheapest to delete the oldest first."""
        self._free_parent(saved)
        for table in _TABLES:
            self._rows(f"DELETE FROM {table} WHERE {_CHECKPOINT}", **_place_of(saved))

    def delete_thread(self, thread: str) -> None:
        for table in _TABLES:
            self._rows(f"DELETE FROM {table} WHERE {_THREAD}", thread=thread)

    def texts_of(self, thread: str) -> Iterator[str]:
        """Yield a thread's name and all that it holds, as text. Strings lie in the serialised form as UTF-8."""
        yield thread
        for saved in filter(None, map(self.whole, self.every(thread=thread))):
            parts = (saved.content, saved.metadata, *(write.content for write in self.writes(saved)))
            yield from (part.decode(errors="replace") for part in parts)

    def _put(self, saved: SavedCheckpoint, owner: str, now: float) -> None:
        if old := self._get(saved, saved.id):  # nothing may rest on the content that is replaced
            self._free_parent(old)
            for write in list(self.writes(whole)) if (whole := self.whole(old)) else ():
                self.save_write(old.thread, old.namespace, old.id, write, replace=True)
        fields = {"repository": self.repository, "owner": owner, "saved_at": now, **saved._asdict()}
        self.store.upsert("graph_checkpoints", "repository, thread, namespace, id", **fields)

    def _free_parent(self, saved: SavedCheckpoint) -> None:
        """Store a checkpoint's parent whole, if it rests on this one."""
        parent = self._get(saved, saved.parent)
        if parent and (step := _difference_in(parent)) and step.child == saved.id and (whole := self.whole(parent)):
            self._rewrite(whole)

    def _rewrite(self, saved: SavedCheckpoint) -> None:
        sql = f"UPDATE graph_checkpoints SET encoding = :encoding, content = :content WHERE {_CHECKPOINT}"
        self._rows(sql, **_place_of(saved), encoding=saved.encoding, content=saved.content)

    def _get(self, beside: SavedCheckpoint, name: str | None) -> SavedCheckpoint | None:
        found = self.find(1, thread=beside.thread, namespace=beside.namespace, id=name) if name else []
        return next(iter(found), None)

    def _stored_writes(self, saved: SavedCheckpoint) -> list[PendingWrite]:
        sql = f"SELECT {', '.join(PendingWrite._fields)} FROM graph_writes WHERE {_CHECKPOINT}"
        return [PendingWrite(*row) for row in self._rows(sql, **_place_of(saved))]

    def _rows(self, sql: str, **parameters: Any) -> list[Row]:
        return self.store.rows(sql, repository=self.repository, **parameters)


def _place_of(saved: SavedCheckpoint) -> dict[str, str]:
    return {"thread": saved.thread, "namespace": saved.namespace, "id": saved.id}


def _difference_in(saved: SavedCheckpoint) -> _Difference | None:
    return _Difference(*json.loads(saved.encoding[1:])) if saved.encoding.startswith(deltas.MARK) else None


def _digest(content: bytes) -> str:
    return blake2b(content, digest_size=12).hexdigest()


class GraphThread(NamedTuple):
    """A thread of checkpoints, with its owner and when it began."""

    repository: str
    name: str
    owner: str
    began: float


def threads(store: Store) -> list[GraphThread]:
    """Return every repository's threads."""
    sql = """SELECT repository, thread, min(owner), min(saved_at) FROM graph_checkpoints
             WHERE tenant = :tenant GROUP BY repository, thread"""
    return [GraphThread(*row) for row in store.rows(sql)]
