"""Searches memories by keyword, and narrows them by their fields."""

import json
import time
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from hardwon.model.memories.memory import Authority, Memory, Scope
from hardwon.model.recall.filters import Filters
from hardwon.model.recall.terms import stems_of
from hardwon.model.record import Record
from hardwon.store.connection import Store
from hardwon.store.memories.memories import LIVE, viewer, visible_to

if TYPE_CHECKING:
    from hardwon.model.access import Visibility

_ALL = 2**62
_SEEN_AT = "coalesce(m.verified_at, m.created_at)"
_CONDITIONS = {
    "kinds": "m.kind IN (SELECT value FROM json_each(:kinds))",
    "place": "m.place = :place",
    "place_name": "m.place_name = :place_name",
    "audience": "m.audience = :audience",
    "language": "m.language = :language",
    "authority": "m.authority = :authority",
    "source_type": """EXISTS (SELECT 1 FROM memory_links l WHERE l.tenant = m.tenant AND l.memory = m.id
                              AND l.relation = 'source' AND l.target_type = :source_type)""",
    "since": f"{_SEEN_AT} >= :since",
    "until": f"{_SEEN_AT} <= :until",
}


class SearchScope(Record):
    """The live memories of one repository that pass some filters."""

    repository: str
    filters: Filters = Filters()
    visibility: "Visibility | None" = None  # or hidden memories would take the places of those that can be shown

    @property
    def sql(self) -> str:
        """The scope as an SQL condition on `m`, the `memories` table."""
        chosen = (_CONDITIONS[name] for name, value in self.filters._asdict().items() if value)
        return " AND ".join(
            ("m.tenant = :tenant", "m.repository = :repository", LIVE, visible_to(self.visibility), *chosen)
        )

    @property
    def parameters(self) -> dict[str, Any]:
        """The values that `sql` needs."""
        kinds = json.dumps(self.filters.kinds)
        own = {"repository": self.repository, "viewer": viewer(self.visibility), "now": time.time()}
        return {**self.filters._asdict(), "kinds": kinds, **own}


class SearchCandidate(Record):
    """What a search needs to know of a memory to tell whether it is worth reading."""

    kind: str
    authority: Authority
    scope: Scope
    terms: str  # under which it is indexed, with spaces between them


def index(store: Store, memory: Memory) -> None:
    """Index a memory's words for keyword search, and drop its vector."""
    store.term_index().put(_number(store, memory.id), stems_of(memory.title), stems_of(memory.searchable))
    # Its meaning may have changed too. Upkeep embeds it again.
    store.run("DELETE FROM vectors WHERE tenant = :tenant AND memory = :id", id=memory.id)


def remove(store: Store, memory: str) -> None:
    """Remove a memory from the keyword index."""
    store.term_index().remove(_number(store, memory))


def size(store: Store) -> int:
    """Return about how many memories are indexed."""
    return store.term_index().size()


def frequencies(store: Store, terms: Sequence[str], most: int) -> dict[str, int]:
    """Count the memories that hold each term, no further than `most`."""
    return dict(zip(terms, store.term_index().frequencies(terms, most), strict=True))


def by_terms(
    store: Store, where: SearchScope, terms: Sequence[str], limit: int, *, every: bool = False
) -> dict[str, float]:
    """Map the best memories that hold any of the terms, or `every` one, to their BM25 scores.

    A term counts as often as it is given.
    """
    if not terms:
        return {}
    scored, parameters = store.term_index().scored(terms, every)
    # Looking up a match costs more than scoring it. The inner LIMIT has them sorted first, so only the best few are.
    sql = f"""SELECT m.id, best.score FROM ({scored} ORDER BY score DESC, number LIMIT {_ALL}) best
              CROSS JOIN memories m ON m.number = best.number WHERE {where.sql}
              ORDER BY best.score DESC LIMIT {min(limit, _ALL):d}"""
    return dict(store.rows(sql, **parameters, **where.parameters))


def candidates(store: Store, where: SearchScope, names: Collection[str]) -> dict[str, SearchCandidate]:
    """Describe those of the memories with these ids that are in the scope."""
    sql = f"""SELECT m.id, m.kind, m.authority, ({store.term_index().terms()}), m.audience, m.place, m.place_name
              FROM memories m WHERE m.id IN (SELECT value FROM json_each(:names)) AND {where.sql}"""
    rows = store.rows(sql, names=json.dumps(list(names)), **where.parameters)
    return {name: SearchCandidate(kind, level, Scope(*scope), terms or "") for name, kind, level, terms, *scope in rows}


def passing(store: Store, where: SearchScope, names: Collection[str]) -> set[str]:
    """Return those of the memory ids that are in the scope."""
    sql = f"SELECT m.id FROM json_each(:names) n CROSS JOIN memories m ON m.id = n.value WHERE {where.sql}"
    return {name for (name,) in store.rows(sql, names=json.dumps(list(names)), **where.parameters)}


def rebuild(store: Store) -> None:
    """Rebuild the keyword index. Until then, a deleted row's words may stay in the index's own pages."""
    store.term_index().rebuild()


def _number(store: Store, memory: str) -> int:
    return int(store.value("SELECT number FROM memories WHERE tenant = :tenant AND id = :id", id=memory) or 0)
