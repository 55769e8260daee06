"""A memory is a conclusion: versioned, citing its evidence, and open to correction."""

from typing import Any, Literal, NamedTuple

from hardwon.model.clock import iso
from hardwon.model.episodes import Remedy

Kind = Literal[
    "fix",
    "failure",
    "fact",
    "procedure",
    "decision",
    "constraint",
    "correction",
    "preference",
    "policy",
    "risk",
    "summary",
    "handoff",
]
Authority = Literal["evidence", "adr", "review", "instructions", "agent", "chat", "external"]
Status = Literal["active", "pending", "quarantined", "rejected", "superseded", "expired"]
Applicability = Literal["applies", "already_applied", "stale", "unmerged", "reverted", "unknown"]


class Scope(NamedTuple):
    audience: Literal["user", "team"] = "team"
    place: Literal["repository", "service", "path", "branch", "worktree", "task"] = "repository"
    name: str = ""  # which service, path, branch, worktree or task


class Source(NamedTuple):
    type: str
    id: str


class Memory(NamedTuple):
    kind: Kind
    title: str
    text: str
    authority: Authority
    details: dict[str, Any]  # the fields that only its kind has
    id: str = ""
    repository: str = ""
    key: str = ""
    version: int = 1
    status: Status = "active"
    status_reason: str = ""
    scope: Scope = Scope()
    confidence: float = 0.5
    confirmations: int = 1  # sessions that found it out for themselves
    sources: tuple[Source, ...] = ()
    conflicts: tuple[str, ...] = ()
    created_at: float = 0.0
    verified_at: float | None = None
    expires_at: float | None = None
    applicability: Applicability = "unknown"

    @property
    def remedy(self) -> Remedy | None:
        return Remedy.from_dict(self.details["remedy"]) if self.details.get("remedy") else None

    def to_json(self) -> dict[str, Any]:
        """The public MEMORY form."""
        fields = self._asdict()
        del fields["key"], fields["details"]
        fields.update(self.details)
        if remedy := self.remedy:
            fields["remedy"] = {name: getattr(remedy, name) for name in ("type", "commands", "files", "diff")}
        fields.update({name: iso(fields[name]) for name in ("created_at", "verified_at", "expires_at")})
        return {**fields, "scope": self.scope._asdict(), "sources": [source._asdict() for source in self.sources]}
