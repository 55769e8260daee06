"""Defines `hardwon.open`, and the `Hardwon` client that it returns."""

from __future__ import annotations

import builtins
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from hardwon.api.fields import EditFields, RememberFields, checked_note, stamps_in
from hardwon.api.session import LocalSession, Session
from hardwon.api.task_backend import LocalTaskBackend
from hardwon.api.tasks import Tasks
from hardwon.api.views import Brief, Memory
from hardwon.home.extras import require_extra
from hardwon.home.folders import find_home
from hardwon.hosts import actors
from hardwon.model.choices import one_of
from hardwon.model.errors import BadInput, ModelMissing
from hardwon.model.memories.confidence import Feedback
from hardwon.model.settings import START_BUDGET
from hardwon.model.wording import keyword_only_notice
from hardwon.store.opening import open_store
from hardwon.store.tasks.graphs import GraphStore
from hardwon.upkeep import embedding, jobs
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.repository import repository_of
from hardwon.workflows.erasure import forget
from hardwon.workflows.handoffs import resume
from hardwon.workflows.memories import browse, remember, review
from hardwon.workflows.recall import search, where, why
from hardwon.workflows.startup.open_context import build_context, checkout_at

if TYPE_CHECKING:
    from langgraph.checkpoint.serde.base import SerializerProtocol

    from hardwon.api.checkpointer import Checkpointer


def open(path: str | os.PathLike[str] = ".", *, actor: Literal["agent", "user"] = "agent") -> Hardwon:  # noqa: A001
    """Open the memory of the repository around `path`. Pass actor="user" only when a person is behind the calls."""
    return Hardwon(path, actor=actor)


class Hardwon:
    """One repository's memory. Threads may share it; their calls take turns.

    A method's `memory` argument is a memory's id, or the start of it. `tasks` starts and resumes tasks.
    """

    def __init__(self, path: str | os.PathLike[str] = ".", *, actor: Literal["agent", "user"] = "agent") -> None:
        self._actor = actors.person() if one_of(actor, ("agent", "user"), "actor") == "user" else actors.agent()
        self._folder, self._home = os.path.abspath(path), find_home()
        checkout_at(self._folder)
        self._store, self._turn, self._is_open = open_store(self._home), threading.RLock(), True
        self._task_backend = LocalTaskBackend(self._context, self._home)
        self.tasks = Tasks(self._task_backend)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the store. Later calls raise BadInput."""
        with self._turn:
            self._is_open = False
            self._task_backend.presence.release()
            self._store.close()

    def remember(self, text: str, **fields: Unpack[RememberFields]) -> Memory:
        """Save a note through the gate, and return the memory. Its `status` says whether the gate held it back."""
        with self._context() as ctx:
            return Memory(remember.remember(ctx, checked_note(text, dict(fields), RememberFields)).to_json())

    def recall(
        self,
        query: str,
        limit: int = 10,
        *,
        kind: str | Sequence[str] = (),
        scope: str = "",
        language: str = "",
        source: str = "",
        since: str = "",
        until: str = "",
    ) -> builtins.list[Memory]:
        """Return the active memories that best answer the query, the best first. Each has `explain`, which says why.

        Without the embedding model, it warns and uses keyword search alone.
        """
        with self._context() as ctx:
            answer = search.recall(ctx, query, limit, search.filters_from(kind, scope, language, source, since, until))
        if answer.missing:
            warnings.warn(keyword_only_notice(answer.missing), stacklevel=2)
        return [Memory({**hit.memory.to_json(), "explain": hit.explanation()}) for hit in answer.hits]

    def brief(self, task: str = "", *, budget: int = START_BUDGET) -> Brief:
        """Return what an agent should know before it starts, fenced for its prompt and within `budget` tokens."""
        with self._context() as ctx:
            return Brief(**search.brief(ctx, task, budget).to_json())

    def resume(self) -> Brief:
        """Return a brief of the unfinished work and tasks here. Its text is empty if there are none."""
        with self._context() as ctx:
            return Brief(**resume.resume(ctx).to_json())

    def where(self, task: str, *, limit: int = 5) -> dict[str, builtins.list[Any]]:
        """Return the `files` to look at for a task, each a `path` and a `reason`, and the `precedents`, as memories."""
        with self._context() as ctx:
            files, precedents = where.where(ctx, task, limit)
        return {"files": [file._asdict() for file in files], "precedents": [Memory(m.to_json()) for m in precedents]}

    def why(self, target: str, *, limit: int = 10) -> builtins.list[Memory]:
        """Return the decisions, constraints, fixes, commits and owners behind `PATH`, `PATH:LINE` or `PATH:SYMBOL`."""
        with self._context() as ctx:
            return [Memory(hit.to_json()) for hit in why.why(ctx, target, limit)]

    def show(self, memory: str) -> Memory:
        """Return one memory, whatever its status."""
        with self._context() as ctx:
            return Memory(browse.show_memory(ctx, memory).to_json())

    def list(self, *, every_status: bool = False) -> builtins.list[Memory]:
        """Return the active memories that are in scope here.

        `every_status` returns them all, including those indexed from documents and commits.
        """
        with self._context() as ctx:
            return [Memory(memory.to_json()) for memory in browse.read_memories(ctx, every_status=every_status)]

    def edit(self, memory: str, text: str = "", **fields: Unpack[EditFields]) -> Memory:
        """Save and return a memory's next version, which passes the gate again. What is left out stays as it is."""
        with self._context() as ctx:
            return Memory(remember.edit(ctx, memory, checked_note(text, dict(fields), EditFields)).to_json())

    def history(self, memory: str) -> builtins.list[dict[str, Any]]:
        """Return the content of each version of a memory, oldest first."""
        with self._context() as ctx:
            return browse.history_of(ctx, memory)

    def rollback(self, memory: str, version: int) -> Memory:
        """Save an earlier version's content as the memory's next version, and return that."""
        with self._context() as ctx:
            return Memory(remember.rollback(ctx, memory, version).to_json())

    def feedback(self, memory: str, verdict: Feedback) -> Memory:
        """Record that a memory was "helpful", "wrong" or "lucky" (it worked by accident), and return it."""
        with self._context() as ctx:
            return Memory(review.give_feedback(ctx, memory, verdict).to_json())

    def approve(self, memory: str, *, seen: Sequence[str] = ()) -> Memory:
        """Approve a memory so that it can be recalled, and return it. Needs actor="user"."""
        with self._context() as ctx:
            return Memory(review.approve(ctx, memory, review.Seen(stamps_in(seen))).to_json())

    def reject(self, memory: str, *, seen: Sequence[str] = ()) -> Memory:
        """Keep a memory from being recalled or proposed again, and return it. Needs actor="user"."""
        with self._context() as ctx:
            return Memory(review.reject(ctx, memory, review.Seen(stamps_in(seen))).to_json())

    def forget(
        self,
        id: str = "",  # noqa: A002
        *,
        session: str = "",
        repository: bool = False,
        person: str = "",
        matching: str = "",
        dry_run: bool = False,
    ) -> dict[str, Any]:
        """Erase one thing and all that was derived from it, and return the receipt.

        Needs actor="user", except with `dry_run`, which only says what would be erased.
        """
        target = forget.ErasureTarget(id, session, repository, person, matching)
        with self._context() as ctx:
            return (forget.preview if dry_run else forget.forget)(ctx, target).to_json()

    def session(self, name: str = "") -> Session:
        """Return a session in which an agent of your own reports what it does. The same name is the same session."""
        return LocalSession(self._context, name, self._folder)

    def checkpointer(self, *, serde: SerializerProtocol | None = None) -> Checkpointer:
        """Return a LangGraph checkpoint saver, which works until this is closed. Needs the `langgraph` extra."""
        require_extra("langgraph")
        from hardwon.api.checkpointer import Checkpointer

        with self._context() as ctx:
            graphs = GraphStore(ctx.store, repository_of(ctx.store, ctx.checkout))
        return Checkpointer(graphs, self._turn, self._actor.name, serde)

    def upkeep(self) -> None:
        """Run the jobs that hooks leave to the background, and wait for them to finish."""
        with self._context() as ctx:
            jobs.upkeep(ctx.home, ctx.checkout, whole=True)
            with suppress(ModelMissing):  # `recall` warns of it
                embedding.embed(ctx.home)

    @contextmanager
    def _context(self) -> Iterator[AppContext]:
        with self._turn:
            if not self._is_open:
                raise BadInput("This memory has been closed.", "Call hardwon.open again.")
            yield build_context(self._home, self._store, self._folder, self._actor)
