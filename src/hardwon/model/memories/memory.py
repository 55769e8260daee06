"""Defines the memory record and its parts."""

from typing import TYPE_CHECKING, Any, Literal, cast, get_args

from hardwon.model.clock import iso
from hardwon.model.kinds import Kind, KindRules, rules_of
from hardwon.model.learning.episodes import Remedy
from hardwon.model.record import Record
from hardwon.model.wording import shorten

if TYPE_CHECKING:
    from hardwon.model.memories.details import Details
else:
    Details = dict  # building a TypedDict would slow every hook

Authority = Literal["evidence", "adr", "review", "instructions", "agent", "chat", "external"]
Status = Literal["active", "pending", "quarantined", "rejected", "superseded", "expired"]
Applicability = Literal["applies", "already_applied", "stale", "unmerged", "reverted", "unknown"]
OUT_OF_DATE: tuple[Applicability, ...] = ("stale", "unmerged", "reverted")
Audience = Literal["user", "team"]
Place = Literal["repository", "service", "path", "branch", "worktree", "task"]
Sensitivity = Literal["public", "internal", "confidential"]

AUTHORITIES: tuple[Authority, ...] = get_args(Authority)  # strongest first
PLACES: tuple[Place, ...] = get_args(Place)
STATUSES: tuple[Status, ...] = get_args(Status)
_NOT_SEARCHED = ("conditions", "grade", "grade_notes", "based_on", "gloss_by")
_PUBLIC_OF_AN_ANCHOR = ("type", "path", "name", "version", "commit", "branch")
_PRIVATE_FIELDS = ("fingerprint", "identity", "details", "derived", "decided_by", "offered_at")


def outranks(one: Authority, other: Authority) -> bool:
    """Return whether `one` is a stronger authority than `other`."""
    return AUTHORITIES.index(one) < AUTHORITIES.index(other)


def title_from(text: str) -> str:
    """Return the default title for a text: its first line, shortened."""
    return shorten(text.partition("\n")[0], 100)


class Scope(Record):
    """Whom a memory is for, and where it holds."""

    audience: Audience = "team"
    place: Place = "repository"
    name: str = ""  # which service, path, branch, worktree or task

    @property
    def label(self) -> str:
        return " ".join(filter(None, ("personal" if self.audience == "user" else "", self.place, self.name)))


class Source(Record):
    """Something that a memory cites, such as an event, a file or another memory."""

    type: str
    id: str


class Anchor(Record):
    """Something in the checkout that a memory depends on, as it was when the memory was made."""

    type: Literal["file", "symbol", "commit", "dependency"]
    path: str = ""
    name: str = ""  # of the symbol or the dependency
    version: str = ""
    commit: str = ""  # what was checked out, or for a commit anchor the commit itself
    branch: str = ""
    salt: str = ""
    file_digest: str = ""  # empty where only the file's existence matters
    symbol_digest: str = ""


class ApplicabilityVerdict(Record):
    """Whether a memory applies to a checkout, and why."""

    applicability: Applicability
    reason: str = ""


class Usage(Record):
    """Counts of how often a memory was recalled, restated and rated."""

    pushed: int = 0
    read: int = 0
    restated: int = 0
    helpful: int = 0
    wrong: int = 0


class Memory(Record):
    """A conclusion that is versioned, cites its evidence, and is open to correction."""

    kind: Kind
    title: str
    text: str
    authority: Authority
    details: Details  # the fields that only its kind has
    id: str = ""
    repository: str = ""
    fingerprint: str = ""  # candidates that share it are one memory
    identity: str = ""  # the fingerprint, keyed for this store
    key: str = ""  # the writer's name for its subject
    derived: bool = False  # Hardwon worked it out, and can do so again
    version: int = 1
    status: Status = "active"
    status_reason: str = ""
    scope: Scope = Scope()
    confidence: float = 0.5
    confirmations: int = 1  # sessions that found it out for themselves
    sources: tuple[Source, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    revisit: str = ""  # a dependency and the version at which to think again, as `name>=1.2`
    check: str = ""  # a command that passes while this is true
    language: str = ""
    sensitivity: Sensitivity = "internal"
    redacted: tuple[str, ...] = ()
    owner: str = ""
    approver: str = ""  # of this version
    decided_by: str = ""  # the person who set its status, which nothing automatic then changes
    pinned: bool = False
    created_at: float = 0.0
    verified_at: float | None = None
    expires_at: float | None = None
    offered_at: float | None = None  # when review first showed it
    # The rest is worked out as it is read.
    conflicts: tuple[str, ...] = ()
    usage: Usage = Usage()
    signals: tuple[dict[str, Any], ...] = ()  # what has moved its confidence, oldest first
    applicability: Applicability = "unknown"
    applicability_reason: str = ""

    @property
    def rules(self) -> KindRules:
        """How memories of its kind are treated."""
        return rules_of(self.kind)

    @property
    def remedy(self) -> Remedy | None:
        return Remedy.from_dict(self.details["remedy"]) if self.details.get("remedy") else None

    @property
    def quote(self) -> str:
        """The words that a person typed, if it rests on any."""
        return self.details.get("quote", "")

    @property
    def seen_at(self) -> float:
        """When it was last verified or, failing that, created."""
        return self.verified_at or self.created_at

    @property
    def is_indexed(self) -> bool:
        """Whether it was read from one of the repository's documents, commits or discussions."""
        return self.derived and "indexed" in self.details

    @property
    def is_learned_procedure(self) -> bool:
        """Whether it was drawn from a chore, and so has the cues by which that is asked for."""
        return "cues" in self.details

    def cited(self, *source_types: str) -> list[str]:
        """Return the ids of its sources of these types, in order."""
        return [source.id for source in self.sources if source.type in source_types]

    @property
    def is_doubtful_here(self) -> bool:
        """Whether what it rests on has changed, or is not in this checkout. Check its applicability first."""
        return self.applicability in OUT_OF_DATE

    @property
    def has_own_title(self) -> bool:
        return self.title != title_from(self.text)

    @property
    def near(self) -> str:
        """The path that it is most about, if any."""
        paths = (anchor.path for anchor in self.anchors)
        return self.scope.name if self.scope.place == "path" else next(filter(None, paths), "")

    @property
    def content(self) -> tuple[object, ...]:
        """What a version consists of, and an approval covers."""
        return self.title, self.text, self.details, self.revisit, self.check

    @property
    def stamp(self) -> str:
        """Its id, its version and the rulings on it, by which a decision names the state that was seen."""
        rulings = "".join("1" if ruling else "0" for ruling in (self.decided_by, self.approver, self.pinned))
        return f"{self.id}@{self.version}.{self.status}.{rulings}"

    @property
    def wording(self) -> str:
        """All of its text that a reader may be shown."""
        names = (part for anchor in self.anchors for part in (anchor.path, anchor.name))
        parts = (self.title, self.text, self.key, self.check, self.scope.name, *_strings(self.details), *names)
        return "\n".join(dict.fromkeys(filter(None, parts)))

    @property
    def searchable(self) -> str:
        """Its wording, less what is alike in thousands of memories or names nothing."""
        return self.without_details(*_NOT_SEARCHED)._replace(title="").wording

    @property
    def gist(self) -> str:
        """What it means, for the embedding model."""
        text = self.text if self.text.startswith(self.title.rstrip("…")) else f"{self.title}\n{self.text}"
        return "\n".join((text, *_strings([self.details.get(name) for name in ("intent", "alternatives", "steps")])))

    def without_details(self, *names: str) -> "Memory":
        """Return a copy that lacks some keys of its details."""
        kept = {name: value for name, value in self.details.items() if name not in names}
        return self._replace(details=cast(Details, kept))

    def to_json(self) -> dict[str, Any]:
        """Return the public MEMORY form."""
        fields = {name: value for name, value in self._asdict().items() if name not in _PRIVATE_FIELDS}
        fields = {**fields, **{name: value for name, value in self.details.items() if name not in fields}}
        if remedy := self.remedy:
            lists = {"commands": list(remedy.commands), "files": list(remedy.files)}
            fields["remedy"] = {"type": remedy.type, **lists, "diff": remedy.diff}
        return {
            **fields,
            "stamp": self.stamp,
            "quote": self.quote or None,
            **{name: iso(fields[name]) for name in ("created_at", "verified_at", "expires_at")},
            **{name: list(fields[name]) for name in ("redacted", "conflicts", "signals")},
            "scope": self.scope._asdict(),
            "usage": self.usage._asdict(),
            "sources": [source._asdict() for source in self.sources],
            "anchors": [{name: getattr(anchor, name) for name in _PUBLIC_OF_AN_ANCHOR} for anchor in self.anchors],
        }

    def to_dict(self) -> dict[str, Any]:
        """Return every stored field, for another store."""
        return dict(zip(self._fields[: self._fields.index("conflicts")], self, strict=False))

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Memory":
        nested = {
            "scope": Scope(*data["scope"]),
            "sources": tuple(Source(*source) for source in data["sources"]),
            "anchors": tuple(Anchor(*anchor) for anchor in data["anchors"]),
            "redacted": tuple(data["redacted"]),
        }
        return cls(**{**data, **nested})


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict | list | tuple):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _strings(item)]
    return [value] if isinstance(value, str) else []
