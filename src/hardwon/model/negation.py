"""Finds the negations in a person's words, to tell what they ask for from what they rule out."""

import re

# A part of a longer word negates nothing after it: "--no-verify", "non-critical", "特别".
_NEGATION = (
    r"(?i)(?<![-/$])\b(?:never|not|no|don'?t|avoid|without|instead of|rather than)\b(?!-\w)|n't\b"
    r"|(?<![-/$])\bstop\b(?!-\w| (?:the|all|my|our)\b)"  # "stop the servers" asks for something
    r"|\b(?:nunca|jamais|não|nie|niemals|nicht|mai|non|не)\b(?!-\w)|不要|(?<![特分区级类识个])别|禁止|ないで|지 ?마"
)
# Nor does the negation of a condition, as in "if CI is not green skip it".
_CONDITION = r"(?i)\s*(?:if|when|whenever)\b.*\b(?:is|are|was|were|does|did|has|have|can?|could)(?: not?|n't)"


def clauses_of(text: str) -> list[str]:
    """Return a text's clauses, with plain apostrophes. A negation reaches no further than its own."""
    return re.split(r"(?i)[;\n。，]|[.!,] | but ", text.replace("’", "'"))


def is_negated(clause: str) -> bool:
    return before_negation(clause) != clause


def before_negation(clause: str) -> str:
    """Return the words of a clause that come before its negation, or the whole clause if it has none."""
    negations = re.finditer(_NEGATION, clause)
    if (found := next(negations, None)) and re.fullmatch(_CONDITION, clause[: found.end()]):
        found = next(negations, None)
    if not found:
        return clause
    return clause[: found.start()] if found[0].isascii() else ""  # Japanese and Korean put the negation last
