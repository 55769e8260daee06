"""Finds what a person's words ask for, as against what they rule out."""

import re

NEGATION = (
    r"(?<![-/$])\b(?:never|not|no|don'?t|avoid|without|instead of|rather than)\b|n't\b"
    r"|(?<![-/$])\bstop\b(?! (?:the|all|my|our)\b)"  # "stop the servers" asks for something
    r"|\b(?:nunca|jamais|não|nie|niemals|nicht|mai|non|не)\b|不要|别|禁止|ないで|지 ?마"
)


def clauses_of(text: str) -> list[str]:
    """Return a text's clauses, with plain apostrophes. A negation reaches no further than its own."""
    return re.split(r"(?i)[;\n。，]|[.!,] | but ", text.replace("’", "'"))


def before_negation(clause: str) -> str:
    """Return the part of a clause that its negation leaves standing, which is all of it if it has none."""
    if not (found := re.search(NEGATION, clause, re.IGNORECASE)):
        return clause
    return clause[: found.start()] if found[0].isascii() else ""  # Japanese and Korean put the negation last
