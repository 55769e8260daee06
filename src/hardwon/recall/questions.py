"""Reads what sort of answer a question wants, and takes the words that only frame it out of the search."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from hardwon.model.memories.memory import Authority

Wanted = Literal["", "cause", "latest", "instruction", "command"]

_NOT = r"not to(?: do)?|never to(?: do)?|to (?:never|not)(?: do)?|to avoid|not (?:allowed|supposed)"
# Each has the wording that asks for it, and further words that then say nothing about the subject.
_FRAMES: dict[Wanted, tuple[str, str]] = {
    "instruction": (
        r"\b(?:(?:did|have|had) I (?:\w+ )?(?:say|said|tell|told|ask|asked|want)(?: you| the agent| claude)?"
        r"|I (?:have )?(?:told|asked) you|(?:am I|are you) not (?:allowed|supposed)"
        r"|my (?:instructions?|rules?|preferences?))\b",
        rf"{_NOT}|to do|always|setting up|handle|anything|touch|here|(?:in|for) this (?:repo\w*|project|codebase)",
    ),
    "latest": (
        r"\b(?:(?:last|most recently) (?:time |one )?(?:we |I |you )?(?:touch|chang|edit|modif|work|updat)\w*"
        r"|when (?:was|were|did) (?=.*\blast\b)|(?:the )?(?:latest|most recent|last)(?= .*\b(?:we|change|commit)))",
        r"last|touch\w*|chang\w+|edit\w*|modif\w+|commit|made",
    ),
    "command": (r"^how (?:do|can|should|would) (?:I|we|you|one)\b|^how to\b|^what(?:'s| is) the command\b", r"here"),
    "cause": (
        r"^why\b|\b(?:did|have|do) (?:we|you|I) (?:\w+ )?(?:learn|find|found|discover|know|figure)\w*(?: out)?"
        r"|\bwhat(?: was|'s| is| went)? (?:wrong|the (?:root )?(?:cause|problem))\b|\bwhat caused\b",
        r"wrong|suddenly|tried|keep|kept",
    ),
}
_OPENS_A_QUESTION = r"(?i)(?:what|why|when|where|which|who|how|did|do|does|is|was|have)\b"
_LONGEST = 300  # anything longer is a report or an error's text

# By a memory's kind and authority, where "" stands for any. At 0 it is no answer.
_FITS: dict[Wanted, Mapping[tuple[str, str], float]] = {
    "": {},
    "cause": {("finding", ""): 1.35, ("summary", "agent"): 1.2, ("decision", ""): 1.15},
    "latest": {("summary", "review"): 1.0, ("summary", "agent"): 1.1, ("", ""): 0.5},
    "instruction": {("", "chat"): 2.0, ("policy", ""): 1.5, ("summary", "agent"): 0.9, ("", ""): 0.6},
    "command": {("fact", ""): 1.2, ("procedure", ""): 1.3, ("fix", ""): 0.8, ("summary", ""): 0.7, ("finding", ""): 0},
}


class ParsedQuestion(NamedTuple):
    """A query, with what it is about and what sort of memory would answer it."""

    subject: str
    wants: Wanted = ""
    is_asked: bool = False  # it is a short question, and not a list of keywords or an error
    is_negative: bool = False  # it asks what not to do

    def fit(self, kind: str, authority: Authority) -> float:
        """Return how well a sort of memory answers this, as a factor of its score."""
        fits = _FITS[self.wants]
        return next((fits[key] for key in ((kind, authority), (kind, ""), ("", authority), ("", "")) if key in fits), 1)


def question_in(query: str) -> ParsedQuestion:
    """Return a query as a question. Only English wording is known: any other is searched for as it stands."""
    text = query.strip().replace("’", "'")
    if len(text) > _LONGEST or "\n" in text:
        return ParsedQuestion(query)
    for wants, (frame, filler) in _FRAMES.items():
        if re.search(f"(?i){frame}", text):
            subject = re.sub(rf"(?i)\b(?:{filler})\b(?![\w./-]\w)", " ", re.sub(f"(?i){frame}", " ", text))
            return ParsedQuestion(
                subject, wants, is_asked=True, is_negative=bool(re.search(rf"(?i)\b(?:{_NOT})\b", text))
            )
    return ParsedQuestion(query, is_asked=bool(re.match(_OPENS_A_QUESTION, text)) and text.endswith("?"))
