"""Runs keyword search: picks which of a query's terms to use, and measures how much of the query a memory answers."""

import math
from collections import Counter
from collections.abc import Collection

from hardwon.model.recall.terms import query_stems
from hardwon.model.record import Record
from hardwon.store.connection import Store
from hardwon.store.recall import search
from hardwon.store.recall.search import SearchCandidate, SearchScope

_FIRST_LINE_WEIGHT = 3
_MOST_CONSIDERED, _MOST_USED = 150, 40
# Scoring costs by the row, and common terms say least, so they are the first to go.
_COMMON, _MOST_ROWS = 2000, 6000
_SIZEABLE = 300  # memories


class KeywordMatch(Record):
    """The overlap between a query's terms and one memory's."""

    terms: tuple[str, ...]  # of the query's, those that the memory holds
    coverage: float  # their share of the query, by rarity
    share: float  # their share of the memory's own terms


class KeywordQuery:
    """A query's terms, weighed by how rare they are in the store. Those of its first line count for more."""

    def __init__(self, store: Store, text: str, most: int = _MOST_CONSIDERED) -> None:
        first_line, _, rest = text.strip()[:20_000].partition("\n")
        leading = query_stems(first_line)
        self.store, self._leading = store, set(leading)
        counts = Counter([*leading, *query_stems(rest)])
        chosen = sorted(counts, key=lambda term: (term not in self._leading, -counts[term]))[:most]
        self._frequency: dict[str, int]
        self._frequency, total = store.together(
            lambda: search.frequencies(store, chosen, _COMMON), lambda: search.size(store)
        )
        self._is_sizeable = total >= _SIZEABLE
        # A word that no memory holds is as rare as one that only one does.
        self.rarity = {term: math.log(1 + (total + 1) / max(count, 1)) for term, count in self._frequency.items()}
        self._worth = {term: self.rarity[term] * (1 + math.log(counts[term])) for term in chosen}

    @property
    def rare(self) -> list[str]:
        """The terms that some memories hold, but not thousands."""
        return [term for term, count in self._frequency.items() if 0 < count < _COMMON]

    @property
    def unheard_of(self) -> float:
        """The share of the query, by rarity, that is in terms which no memory holds. A small store lacks most words."""
        if not self._is_sizeable:
            return 0
        unknown = (self.rarity[term] for term, count in self._frequency.items() if not count)
        return sum(unknown) / (sum(self.rarity.values()) or 1)

    def scores(self, where: SearchScope, limit: int) -> dict[str, float]:
        """Return the BM25 scores of the best matches, by memory id."""
        if not (rare := self.rare):
            known = [term for term in self._worth if self._frequency[term]]
            return search.by_terms(self.store, where, known[:4], limit, every=True)
        used, rows = [], 0
        for term in sorted(rare, key=lambda term: -self._worth[term] * self._weight(term))[:_MOST_USED]:
            if rows + self._frequency[term] <= _MOST_ROWS:
                used += [term] * self._weight(term)
                rows += self._frequency[term]
        return search.by_terms(self.store, where, used, limit)

    def match(self, candidate: SearchCandidate) -> KeywordMatch:
        """Return how the query overlaps with a memory."""
        held = set(candidate.terms.split())
        terms = tuple(
            term
            for term in self.rarity
            if term in held or (term.endswith("*") and any(stem.startswith(term[:-1]) for stem in held))
        )
        coverage = sum(self.rarity[term] for term in terms) / (sum(self.rarity.values()) or 1)
        return KeywordMatch(terms, coverage, len(terms) / (len(held) or 1))

    def matches(self, where: SearchScope, names: Collection[str]) -> dict[str, KeywordMatch]:
        """Return how the query overlaps with each memory in the scope that has one of these ids, in their order."""
        found = search.candidates(self.store, where, names)
        return {name: self.match(found[name]) for name in names if name in found}

    def _weight(self, term: str) -> int:
        return _FIRST_LINE_WEIGHT if term in self._leading and len(self._leading) < len(self._worth) else 1
