"""Defines the keyword arguments of `remember`, `edit`, `approve` and `reject`."""

from collections.abc import Sequence
from typing import Any, TypedDict

from hardwon.model.memories.notes import Note


class EditFields(TypedDict, total=False):
    """The fields that `edit` can change."""

    title: str
    key: str
    files: Sequence[str]
    sources: Sequence[str]
    depends: Sequence[str]
    revisit: str
    check: str
    expires: str
    language: str
    sensitivity: str
    intent: str
    alternatives: Sequence[str]
    tradeoffs: Sequence[str]
    outcome: str
    based_on: str
    steps: Sequence[str]
    commands: Sequence[str]
    never_run: Sequence[str]
    never_edit: Sequence[str]
    never_add: Sequence[str]
    require: Sequence[str]


class RememberFields(EditFields, total=False):
    """The fields that `remember` takes: those of `edit`, and some that only a new memory can be given."""

    kind: str
    scope: str
    personal: bool
    pinned: bool
    untrusted: bool
    quote: str


def checked_note(text: str, fields: dict[str, Any], allowed: type) -> Note:
    """Build a note from keyword arguments. Raises TypeError for one that `allowed` does not declare."""
    if unknown := sorted(set(fields) - set(allowed.__annotations__)):
        raise TypeError(f"unexpected keyword argument '{unknown[0]}'")
    return Note(text, **fields)


def stamps_in(seen: Sequence[str]) -> list[str]:
    """Return the stamps that a decision names. One string stands for a list of one."""
    return [seen] if isinstance(seen, str) else list(seen)
