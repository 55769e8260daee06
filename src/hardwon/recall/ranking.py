"""Ranks search hits by how far each memory is to be trusted here and now, as factors of its score."""

import math
import time
from collections.abc import Iterable
from typing import NamedTuple

from hardwon.model.clock import DAY
from hardwon.model.memories.claims import same_words
from hardwon.model.memories.memory import Applicability, Authority, Memory
from hardwon.recall.questions import ParsedQuestion

AUTHORITY: dict[Authority, float] = {
    "evidence": 1.0,
    "adr": 1.0,
    "review": 0.9,
    "instructions": 0.9,
    "agent": 0.75,
    "chat": 0.75,
    "external": 0.6,
}
_APPLICABILITY: dict[Applicability, float] = {
    "applies": 1.0,
    "unknown": 0.95,
    "already_applied": 0.85,
    "unmerged": 0.75,
    "stale": 0.6,
    "reverted": 0.5,
}


class SearchHit(NamedTuple):
    """A memory that a search found, with the parts of its score."""

    memory: Memory
    relevance: float  # from 0 to 1, or more for an exact match
    reasons: dict[str, object]  # for `--explain`
    factors: dict[str, float]

    @property
    def score(self) -> float:
        return math.prod(self.factors.values(), start=self.relevance)

    def explanation(self) -> dict[str, object]:
        """Return the score and its parts, for `--explain`."""
        factors = {name: round(factor, 2) for name, factor in self.factors.items()}
        return {
            "score": round(self.score, 3),
            "relevance": round(self.relevance, 3),
            **self.reasons,
            "factors": factors,
        }


def factors_of(memory: Memory, platform: str, question: ParsedQuestion) -> dict[str, float]:
    """Return the factors that scale a memory's relevance. It must have been checked for applicability."""
    # In whole days, so that the same question gets the same order a moment later.
    years = max(time.time() - memory.seen_at, 0) // DAY / 365
    seen_on = memory.details.get("conditions", {}).get("platform", platform)
    is_a_commit = memory.details.get("indexed") == "commit"  # the code has moved on, and its message has not
    return {
        "authority": AUTHORITY[memory.authority],
        "verification": 0.9 if memory.details.get("grade") == "observed" else 1.0,
        "confidence": 0.8 + 0.2 * memory.confidence,
        "applicability": _APPLICABILITY[memory.applicability],
        "environment": 1.0 if seen_on == platform else 0.9,
        "age": 1.0 if memory.pinned else 1 - (0.4 if is_a_commit else 0.1) * (1 - 0.5**years),
        # A bare subject says what was done, and seldom why.
        "substance": 0.75 if is_a_commit and "\n" not in memory.text and question.wants != "latest" else 1.0,
        "question": question.fit(memory.kind, memory.authority),
    }


def best_first(found: Iterable[SearchHit]) -> list[SearchHit]:
    """Sort hits by score. The same words from two sources, as in AGENTS.md and CLAUDE.md, are shown once."""
    distinct: dict[tuple[str, ...], SearchHit] = {}
    for hit in sorted(found, key=lambda hit: (-hit.score, -hit.memory.seen_at, hit.memory.id)):
        memory = hit.memory  # a turn's summary and its finding give the same reason
        words = memory.details.get("reason") or (memory.text if memory.kind == "finding" else memory.gist)
        distinct.setdefault((same_words(words), memory.scope.name), hit)
    return list(distinct.values())
