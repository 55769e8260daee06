"""Decides which session each event of a transcript belongs to. A fork has a new id, and repeats its parent's rows."""

from collections.abc import Iterable

from hardwon.model.journal.events import Origin
from hardwon.store.connection import Store
from hardwon.store.journal import journal, sessions


class ForkTracker:
    """Follows one transcript in one repository, and joins it to the session whose events it repeats.

    `opening` are the origins of its first events: not all of them need have been recorded in a way that a copy shows.
    """

    def __init__(self, store: Store, repository: str, opening: Iterable[Origin]) -> None:
        self._store, self._repository, self._parent = store, repository, ""
        for origin in opening:
            if self._is_recorded(origin) and self._parent:
                break

    def has_parent(self) -> bool:
        """Return whether the transcript has repeated an event of another session."""
        return bool(self._parent)

    def place(self, origin: Origin, moment: float) -> Origin | None:
        """Return the origin to record an event under, or None if the journal has it already."""
        if self._is_recorded(origin):
            return None
        if not self._parent:
            return origin
        joined = origin._replace(session=self._parent)
        if self._is_recorded(joined):
            return None
        # Hooks know a fork only by its new id, so from their first report on it is a session of its own.
        own = sessions.find(self._store, self._repository, origin)
        return origin if own and moment >= own.started_at else joined

    def _is_recorded(self, origin: Origin) -> bool:
        holder = journal.holder_of(self._store, self._repository, origin)
        if holder and holder != origin.session:
            self._parent = holder
        return holder is not None
