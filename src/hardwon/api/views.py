"""Defines the records that the Python API returns."""

from typing import Any, NamedTuple


class Brief(NamedTuple):
    """Text for an agent's prompt, with its size in tokens and the ids that it cites."""

    text: str  # empty when there is nothing to say
    tokens: int
    cited: list[str]


class Memory:
    """One memory. Its attributes are the fields of MEMORY in docs/reference.md, with their JSON values."""

    id: str
    kind: str
    title: str
    text: str
    version: int
    stamp: str
    status: str
    authority: str
    confidence: float
    scope: dict[str, str]
    applicability: str
    sources: list[dict[str, str]]
    conflicts: list[str]
    created_at: str
    expires_at: str | None

    def __init__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this memory has no field `{name}`")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Memory) and (self.id, self.version) == (other.id, other.version)

    def __hash__(self) -> int:
        return hash((self.id, self.version))

    def __repr__(self) -> str:
        return f"<Memory {self.id} {self.status} {self.kind}: {self.title!r}>"

    def to_json(self) -> dict[str, Any]:
        """Return the fields as a dictionary that `json.dumps` accepts."""
        return dict(vars(self))
