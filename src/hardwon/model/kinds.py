"""The kinds of memory. Every hook reads the settings, which name these, and few need a memory itself."""

from typing import Literal, get_args

Kind = Literal[
    "fix",
    "failure",
    "fact",
    "procedure",
    "decision",
    "constraint",
    "correction",
    "preference",
    "policy",
    "risk",
    "summary",
    "handoff",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
PERSONAL_KINDS: tuple[Kind, ...] = ("preference", "correction")
