"""Defines `hardwon.connect`, and the `Team` client that it returns."""

from __future__ import annotations

import builtins
import os
import warnings
from collections.abc import Sequence
from typing import Any, Self, Unpack
from urllib.parse import quote, urlencode

from hardwon.api.fields import EditFields, RememberFields, checked_note, stamps_in
from hardwon.api.remote_task_backend import RemoteTaskBackend
from hardwon.api.session import RemoteSession
from hardwon.api.tasks import Tasks
from hardwon.api.views import Brief, Memory
from hardwon.model.errors import BadInput
from hardwon.model.memories.confidence import Feedback
from hardwon.model.memories.notes import Note
from hardwon.model.settings import START_BUDGET
from hardwon.model.wording import keyword_only_notice
from hardwon.remote.client import HttpClient
from hardwon.workspace.locate import locate, remotes_of


def connect(url: str, token: str, *, repository: str = "", lease: float = 30.0) -> Team:
    """Connect to a repository's memory on a team server.

    `repository` is its remote, by default that of the current checkout. A worker that cannot reach the server for
    `lease` seconds is taken for dead, and the effect that it was running is in doubt.
    """
    return Team(url, token, repository=repository, lease=lease)


class Team:
    """One repository's memory on a team server, with those methods of `Hardwon` that need no checkout.

    Authority comes from the token's role. A method's `memory` argument is a memory's id, or the start of it.
    """

    def __init__(self, url: str, token: str, *, repository: str = "", lease: float = 30.0) -> None:
        self._client, self._checkout = HttpClient(url, token), locate(os.getcwd())
        if not (remote := repository or next(iter(remotes_of(self._checkout)), "")):
            raise BadInput(
                "This folder has no git remote to name its repository by.", 'Pass repository="host/owner/name".'
            )
        self._base = f"/v1/repositories/{self._client.request('POST', '/v1/repositories', {'remote': remote})['id']}"
        self._branch = "" if repository else self._checkout.branch
        self.tasks = Tasks(RemoteTaskBackend(self._client, self._base, lease))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Do nothing, as no connection is held between calls. It is here to match `Hardwon`."""

    def upkeep(self) -> None:
        """Do nothing, as the server runs its own upkeep. It is here to match `Hardwon`."""

    def remember(self, text: str, **fields: Unpack[RememberFields]) -> Memory:
        """Save a note through the gate, and return the memory. Its `status` says whether the gate held it back."""
        return Memory(self._post("/memories", self._given(checked_note(text, dict(fields), RememberFields))))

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

        If the server has no embedding model, it warns and uses keyword search alone.
        """
        filters = {"kind": kind, "scope": scope, "language": language, "source": source, "since": since, "until": until}
        answer = self._post("/recall", {"query": query, "limit": limit, "branch": self._branch, **filters})
        if answer["missing"]:
            warnings.warn(keyword_only_notice(answer["missing"]), stacklevel=2)
        return [*map(Memory, answer["hits"])]

    def brief(self, task: str = "", *, budget: int = START_BUDGET) -> Brief:
        """Return what an agent should know before it starts, fenced for its prompt and within `budget` tokens."""
        return Brief(**self._post("/brief", {"task": task, "budget": budget, "branch": self._branch}))

    def why(self, target: str, *, limit: int = 10) -> builtins.list[Memory]:
        """Return the memories about a file and its folders. With no checkout, a line or symbol stands for its file."""
        return [*map(Memory, self._post("/why", {"target": target, "limit": limit, "branch": self._branch})["hits"])]

    def show(self, memory: str) -> Memory:
        """Return one memory, whatever its status."""
        return Memory(self._about("GET", memory))

    def list(self, *, every_status: bool = False) -> builtins.list[Memory]:
        """Return the active memories that are in scope. `every_status` returns all that the token may read."""
        found: builtins.list[Memory] = []
        after = ""
        while after is not None:
            query = urlencode({"every_status": every_status, "branch": self._branch, "after": after})
            page = self._client.request("GET", f"{self._base}/memories?{query}")
            found, after = [*found, *map(Memory, page["memories"])], page["next"]
        return found

    def edit(self, memory: str, text: str = "", **fields: Unpack[EditFields]) -> Memory:
        """Save and return a memory's next version, which passes the gate again. What is left out stays as it is."""
        return Memory(self._about("PATCH", memory, body=self._given(checked_note(text, dict(fields), EditFields))))

    def history(self, memory: str) -> builtins.list[dict[str, Any]]:
        """Return the content of each version of a memory, oldest first."""
        return [*self._about("GET", memory, "/history")["versions"]]

    def rollback(self, memory: str, version: int) -> Memory:
        """Save an earlier version's content as the memory's next version, and return that."""
        return Memory(self._about("POST", memory, "/rollback", {"version": version}))

    def feedback(self, memory: str, verdict: Feedback) -> Memory:
        """Record that a memory was "helpful", "wrong" or "lucky" (it worked by accident), and return it."""
        return Memory(self._about("POST", memory, "/feedback", {"verdict": verdict}))

    def approve(self, memory: str, *, seen: Sequence[str] = ()) -> Memory:
        """Approve a memory so that it can be recalled, and return it. Needs the role reviewer."""
        return Memory(self._about("POST", memory, "/approve", {"seen": stamps_in(seen)} if seen else None))

    def reject(self, memory: str, *, seen: Sequence[str] = ()) -> Memory:
        """Keep a memory from being recalled or proposed again, and return it. Needs the role reviewer."""
        return Memory(self._about("POST", memory, "/reject", {"seen": stamps_in(seen)} if seen else None))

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
        """Erase one thing and all that was derived from it, and return the receipt. `dry_run` only previews it.

        Needs the role reviewer; `repository`, `person` and `matching` need an admin with every grant. The last two
        reach every repository of the tenant.
        """
        if (person or matching) and not (id or session or repository):
            return dict(
                self._client.request(
                    "POST", "/v1/erasures", {"person": person, "matching": matching, "dry_run": dry_run}
                )
            )
        if person or matching:
            raise BadInput("Say one thing to forget.", "Give an id, a session, the repository, a person or some text.")
        return dict(
            self._post("/erasures", {"id": id, "session": session, "repository": repository, "dry_run": dry_run})
        )

    def session(self, name: str = "") -> RemoteSession:
        """Return a session in which an agent of your own reports what it does. The same name is the same session."""
        return RemoteSession(lambda report: str(self._post("/events", report)["text"]), name)

    def _post(self, path: str, body: Any) -> Any:
        return self._client.request("POST", self._base + path, body)

    def _about(self, method: str, memory: str, path: str = "", body: Any = None) -> Any:
        return self._client.request(method, f"{self._base}/memories/{quote(memory or '-', safe='')}{path}", body)

    def _given(self, note: Note) -> dict[str, Any]:
        """Return the note's fields that were set. As for a local store, one string stands for a list of one."""
        note = note._replace(scope=f"branch:{self._branch}") if note.scope == "branch" and self._branch else note
        defaults = Note._field_defaults
        given = {
            name: value for name, value in note._asdict().items() if value is not None and value != defaults.get(name)
        }
        return {
            name: [value] if defaults.get(name) == () and isinstance(value, str) else value
            for name, value in given.items()
        }
