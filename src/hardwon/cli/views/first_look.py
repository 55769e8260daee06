"""Prints what `init` has found in past sessions."""

from collections.abc import Sequence

from hardwon.cli.terminal import say
from hardwon.cli.views.memories import memory_in_brief
from hardwon.evaluate.figures import Stats
from hardwon.evaluate.formats import format_value
from hardwon.model.memories.memory import Memory
from hardwon.model.wording import plural, shorten

_MOST_SHOWN = 3


def show_repeats(stats: Stats) -> None:
    """Print how many failures repeated another session's, and the costliest errors that several sessions met."""
    if not (repeats := stats.repeats.times):
        return
    say(f"  {repeats:,} of {plural(stats.totals.failures, 'failed run')} repeated an error from an earlier session.")
    for failure in [failure for failure in stats.costly if failure.sessions > 1][:_MOST_SHOWN]:
        took = f" and {format_value(failure.seconds, 'seconds')}" if failure.seconds >= 1 else ""
        cost = f"{plural(failure.steps, 'step')}{took} in {failure.sessions:,} sessions"
        say(f"    {shorten(failure.error, 70)}", (f"  {cost}{'; the fix is known' if failure.fix else ''}", "dim"))


def show_learned(learned: Sequence[Memory]) -> None:
    """Print how many memories there are, and the first few."""
    if not learned:
        say("  Nothing learned yet: that takes a session which runs a check or changes a file.")
        return
    fixes = sum(memory.kind == "fix" for memory in learned)
    others = plural(len(learned) - fixes, "other memory", "other memories")
    say(("✓ ", "green"), f"Learned {plural(fixes, 'fix', 'fixes')} and {others}.")
    for memory in learned[:_MOST_SHOWN]:
        say()
        memory_in_brief(memory)
