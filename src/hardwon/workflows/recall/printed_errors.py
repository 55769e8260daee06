"""Recognises known errors in text from a terminal: one line or all of it, even if pasting has joined its lines."""

from collections.abc import Callable

from hardwon.model.journal.run_results import Signature
from hardwon.model.memories.memory import Memory
from hardwon.store.memories import memories, mentions
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.recall.diagnose import fixes_for

_FEWEST_CHARACTERS, _LONGEST_TEXT, _MOST_MEMORIES = 12, 20_000, 10


def likeness_to(ctx: AppContext, text: str) -> Callable[[Signature], int]:
    """Return a function that says how many characters of an error the text holds, or 0 if it lacks the message."""
    # What is stored is redacted, so only a redacted text can hold it.
    pasted = _plain(redactor_of(ctx.settings).redact(text, limit=_LONGEST_TEXT))

    def likeness(error: Signature) -> int:
        message = _plain(error.message).rstrip("…")
        if error.vague or message not in pasted:
            return 0
        # A short message, such as one that a test runner cut, is told by its test's name.
        held = len(message) + (len(error.test) if _plain(error.test) in pasted else 0)
        others = (error.file.rpartition("/")[2], error.code)
        return held + sum(len(part) for part in others if _plain(part) in pasted) if held >= _FEWEST_CHARACTERS else 0

    return likeness


def answers_to(ctx: AppContext, text: str) -> list[Memory]:
    """Return the active fixes and failures for the errors in a text: what `hardwon fix` gives, and then the likest."""
    likeness = likeness_to(ctx, text)
    alike = [(likeness(error), identity) for identity, error in mentions.errors_answered(ctx.store, ctx.repository)]
    identities = dict.fromkeys(identity for score, identity in sorted(alike, key=lambda pair: -pair[0]) if score)
    found = (memories.by_identity(ctx.store, ctx.repository, name) for name in list(identities)[:_MOST_MEMORIES])
    active = sorted((each for each in found if each and each.status == "active"), key=lambda each: each.kind != "fix")
    # A hit is worded for the run that was asked about, and may be another repository's.
    signed = memories.get_many(ctx.store, (hit.memory.id for hit in fixes_for(ctx, "", text[:_LONGEST_TEXT], None)))
    return list({memory.id: memory for memory in (*signed, *active)}.values())


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()
