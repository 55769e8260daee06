"""Holds the rule for every decision by a person: it names the state that they saw, and is refused if that has changed.

Check inside the transaction that makes the change.
"""

from typing import NamedTuple

from hardwon.model.errors import BadInput


class Standing(NamedTuple):
    """How the subject of a decision stands now."""

    subject: str  # as it opens a sentence
    stamp: str  # differs whenever a person might decide differently
    decided_by: str = ""
    outcome: str = ""  # of their decision

    @property
    def news(self) -> str:
        """What to tell a person who saw it as it was before."""
        if self.decided_by:
            return f"Already decided by {self.decided_by}: {self.outcome}."
        return f"{self.subject} was changed while you were looking at it."

    def refusal(self) -> BadInput:
        """Return the error for a decision that was made on an earlier state."""
        return BadInput(self.news, "Your decision was not applied. Look at it as it is now, and decide again.")


def require_as_seen(seen: str, now: Standing) -> None:
    """Raise BadInput unless the subject still has the stamp that the person saw."""
    if seen != now.stamp:
        raise now.refusal()
