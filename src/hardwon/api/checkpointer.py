"""Saves LangGraph checkpoints in Hardwon's encrypted store. It needs the `langgraph` extra."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint import base
from langgraph.checkpoint.base import ChannelVersions, Checkpoint, CheckpointMetadata, CheckpointTuple
from langgraph.checkpoint.serde.base import SerializerProtocol

from hardwon.model.errors import BadInput
from hardwon.store.tasks.graphs import GraphStore, PendingWrite, SavedCheckpoint


class Checkpointer(base.BaseCheckpointSaver[int]):
    """A LangGraph checkpoint saver for plain and async graphs. Get one from `Hardwon.checkpointer`."""

    def __init__(
        self, graphs: GraphStore, turn: AbstractContextManager[Any], owner: str, serde: SerializerProtocol | None
    ) -> None:
        super().__init__(serde=serde)
        self._graphs, self._turn, self._owner = graphs, turn, owner

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        """Save a checkpoint, and return the config that names it."""
        thread, namespace, parent = _place(config)
        metadata = base.get_checkpoint_metadata(config, metadata)
        run = str(metadata["run_id"]) if "run_id" in metadata else None
        encoded = (*self.serde.dumps_typed(checkpoint), *self.serde.dumps_typed(metadata))
        with self._writing():
            self._graphs.save(
                SavedCheckpoint(thread, namespace, checkpoint["id"], parent, run, *encoded), self._owner, time.time()
            )
        return _config(thread, namespace, checkpoint["id"])

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        """Save a graph task's pending writes with the checkpoint that `config` names."""
        thread, namespace, checkpoint = _place(config)
        encoded = [
            PendingWrite(
                task_id, base.WRITES_IDX_MAP.get(channel, at), task_path, channel, *self.serde.dumps_typed(value)
            )
            for at, (channel, value) in enumerate(writes)
        ]
        with self._writing():
            for write in encoded:  # an error or an interrupt replaces the last; an ordinary write is never redone
                self._graphs.save_write(thread, namespace, checkpoint or "", write, replace=write.position < 0)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        """Return the checkpoint that `config` names, by default its thread's latest, or None if there is none."""
        thread, namespace, checkpoint = _place(config)
        with self._turn:
            found = self._graphs.find(1, thread=thread, namespace=namespace, id=checkpoint)
        return self._decoded(found[0]) if found else None

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,  # noqa: A002
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        """Iterate over the matching checkpoints, the latest first. `filter` is compared with their metadata."""
        given = (config or {}).get("configurable", {})
        thread = str(given["thread_id"]) if "thread_id" in given else None
        where = {"thread": thread, "namespace": given.get("checkpoint_ns"), "id": given.get("checkpoint_id") or None}
        found = self._matching(before=before and base.get_checkpoint_id(before), **where)
        wanted = (filter or {}).items()
        matching = (
            checkpoint
            for checkpoint in found
            if all(self._metadata(checkpoint).get(name) == value for name, value in wanted)
        )
        return islice((each for each in map(self._decoded, matching) if each), limit)

    def delete_thread(self, thread_id: str) -> None:
        """Delete all of a thread's checkpoints and writes."""
        with self._writing():
            self._graphs.delete_thread(str(thread_id))

    def delete_for_runs(self, run_ids: Sequence[str]) -> None:
        """Delete the checkpoints that these runs made, and their writes."""
        with self._writing():
            self._delete([checkpoint for run in run_ids for checkpoint in self._matching(run=str(run))])

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        """Copy all of a thread's checkpoints and writes to another thread."""
        with self._writing():
            self._graphs.copy_thread(str(source_thread_id), str(target_thread_id), self._owner, time.time())

    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        """Delete these threads' old checkpoints, or all of them with strategy="delete".

        "keep_latest" keeps the latest in each namespace, and any ancestors that its delta channels need.
        """
        if strategy not in ("keep_latest", "delete"):
            raise BadInput(f"There is no strategy called `{strategy}`.", "Use keep_latest or delete.")
        with self._writing():
            for thread in thread_ids:
                needed: dict[str, str | None] = {}  # in each namespace, the next ancestor that must stay
                unneeded = []
                for saved in self._matching(thread=str(thread)):
                    if strategy == "delete" or needed.setdefault(saved.namespace, saved.id) != saved.id:
                        unneeded.append(saved)
                    # A delta channel's value is rebuilt from its ancestors' writes.
                    elif self._metadata(saved).get("counters_since_delta_snapshot"):
                        needed[saved.namespace] = saved.parent
                self._delete(unneeded)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        """Save a checkpoint, as `put` does, without blocking the event loop."""
        return await asyncio.to_thread(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        """Save pending writes, as `put_writes` does, without blocking the event loop."""
        await asyncio.to_thread(self.put_writes, config, writes, task_id, task_path)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        """Return a checkpoint, as `get_tuple` does, without blocking the event loop."""
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(self, config: RunnableConfig | None, **options: Any) -> AsyncIterator[CheckpointTuple]:
        """Yield the matching checkpoints, as `list` does, without blocking the event loop."""
        found = self.list(config, **options)
        while checkpoint := await asyncio.to_thread(next, found, None):
            yield checkpoint

    async def adelete_thread(self, thread_id: str) -> None:
        """Delete a thread, as `delete_thread` does, without blocking the event loop."""
        await asyncio.to_thread(self.delete_thread, thread_id)

    async def adelete_for_runs(self, run_ids: Sequence[str]) -> None:
        """Delete these runs' checkpoints, as `delete_for_runs` does, without blocking the event loop."""
        await asyncio.to_thread(self.delete_for_runs, run_ids)

    async def acopy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        """Copy a thread, as `copy_thread` does, without blocking the event loop."""
        await asyncio.to_thread(self.copy_thread, source_thread_id, target_thread_id)

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        """Delete old checkpoints, as `prune` does, without blocking the event loop."""
        await asyncio.to_thread(self.prune, thread_ids, strategy=strategy)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._turn, self._graphs.store.transaction():
            yield

    def _delete(self, checkpoints: Sequence[SavedCheckpoint]) -> None:
        for saved in sorted(checkpoints, key=lambda each: each.id):
            self._graphs.delete(saved)

    def _matching(self, **where: Any) -> Iterator[SavedCheckpoint]:
        """Yield the matching checkpoints. The store is held while a page is read, not while the caller uses it."""
        found = self._graphs.every(**where)
        while True:
            with self._turn:
                saved = next(found, None)
            if saved is None:
                return
            yield saved

    def _metadata(self, saved: SavedCheckpoint) -> Any:
        return self.serde.loads_typed((saved.metadata_encoding, saved.metadata))

    def _decoded(self, found: SavedCheckpoint) -> CheckpointTuple | None:
        with self._turn, self._graphs.store.reading():
            if (saved := self._graphs.whole(found)) is None:
                return None
            writes = sorted(self._graphs.writes(saved), key=lambda write: (write.path, write.task, write.position))
        return CheckpointTuple(
            _config(saved.thread, saved.namespace, saved.id),
            self.serde.loads_typed((saved.encoding, saved.content)),
            self._metadata(saved),
            _config(saved.thread, saved.namespace, saved.parent) if saved.parent else None,
            [(write.task, write.channel, self.serde.loads_typed((write.encoding, write.content))) for write in writes],
        )


def _place(config: RunnableConfig) -> tuple[str, str, str | None]:
    given = config["configurable"]
    return str(given["thread_id"]), given.get("checkpoint_ns", ""), given.get("checkpoint_id") or None


def _config(thread: str, namespace: str, checkpoint: str) -> RunnableConfig:
    return {"configurable": {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint}}
