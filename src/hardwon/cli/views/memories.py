"""Prints memories and events for a terminal."""

import time
from collections.abc import Sequence

from hardwon.cli.terminal import Part, print_json, say, say_diff
from hardwon.model.journal.events import Event
from hardwon.model.memories.describing import facts_about, label_of, provenance_of, quality_of, warnings_about
from hardwon.model.memories.memory import Memory
from hardwon.model.memories.review_queue import ReviewCard
from hardwon.model.wording import shorten
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.memories.browse import as_stored, evidence_for, has_session

VERDICTS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "unknown": ("?", "yellow")}
_LABEL_STYLES = {"verified": "green", "observed": "yellow", "suspect": "red"}
_LINES_OF_EVIDENCE = 12


def label(memory: Memory) -> Part:
    """Return a memory's label, coloured by its quality."""
    return label_of(memory), _LABEL_STYLES.get(quality_of(memory), "blue")


def memories_in_brief(found: Sequence[Memory], if_none: str) -> None:
    """Print each memory in brief, or `if_none` if there are none."""
    for position, memory in enumerate(found):
        if position:
            say()
        memory_in_brief(memory)
    if not found:
        say(if_none)


def memory_in_brief(memory: Memory) -> None:
    """Print a memory's heading, the start of its text and any warnings."""
    say((memory.id, "cyan"), "  ", label(memory), (f"  {provenance_of(memory)}", "dim"), one_line=True)
    if memory.has_own_title:
        say("  ", (memory.title, "bold"), one_line=True)
    say("  ", shorten(memory.text, 400))
    for warning in warnings_about(memory):
        say("  ", (warning, "yellow"))


def report(memory: Memory, deed: str, as_json: bool) -> None:
    """Print what became of a memory that was just written or ruled on. `deed` is the opening verb, as in "Saved"."""
    if as_json:
        print_json(memory.to_json())
        return
    version = f", version {memory.version}" if memory.version > 1 else ""
    say(f"{deed} ", (memory.id, "cyan"), f"{version}: {memory.kind}, confidence {memory.confidence:.2f}.")
    removed = [f"Redacted: {', '.join(memory.redacted)}"] if memory.redacted else []
    for warning in (*warnings_about(memory), *removed):
        say("  ", (warning, "yellow"))
    if memory.status in ("pending", "quarantined") or memory.conflicts:
        say("  A person decides, with `hardwon review`.")


def memory_in_full(memory: Memory) -> None:
    """Print a memory's whole text, with its steps, its diff and the facts about it."""
    version = f"  version {memory.version}" if memory.version > 1 else ""
    say((memory.id, "cyan"), "  ", label(memory), (version, "dim"))
    if memory.has_own_title:
        say((memory.title, "bold"))
    say(memory.text)
    for number, step in enumerate(memory.details.get("steps", ()), start=1):
        say(f"  {number}. {step}")
    if memory.remedy and memory.remedy.diff:
        say()
        say_diff(memory.remedy.diff)
    say()
    for name, value in facts_about(memory):
        if value:
            say((f"{name:<15}", "dim"), value)


def direction(odds: float) -> Part:
    """Return an arrow that shows which way these odds move confidence."""
    return ("↑", "green") if odds > 1 else ("↓", "red") if odds < 1 else ("·", "dim")


def memory_with_evidence(ctx: AppContext, memory: Memory, *, with_conflicts: bool = True) -> None:
    """Print a memory in full, then what moved its confidence, its conflicts and the events that it cites."""
    memory_in_full(memory)
    if memory.signals:
        say()
        say(("What moved its confidence", "bold"))
    for signal in memory.signals:
        say((f"{signal['time'][:10]} ", "dim"), direction(signal["odds"]), " ", signal["reason"])
    for other in as_stored(ctx, memory.conflicts if with_conflicts else ()):
        say()
        say(("It conflicts with", "bold"))
        memory_in_brief(other)
    if evidence := evidence_for(ctx, memory):
        say()
        is_own = has_session(ctx, evidence[0].session)
        where = f"all of it: hardwon log {evidence[0].session}" if is_own else "from a teammate"
        say(("Evidence", "bold"), (f"  ({where})", "dim"))
    for event in evidence:
        event_line(event)
        if event.reading and event.reading.verdict == "failed":
            for line in event.output.splitlines()[-_LINES_OF_EVIDENCE:]:
                say((f"           | {line}", "dim"), one_line=True)


def card_with_evidence(ctx: AppContext, card: ReviewCard) -> None:
    """Print a memory with its evidence and, nearest to the question, the memories that it contradicts."""
    memory_with_evidence(ctx, card.memory, with_conflicts=False)
    rivals_on(card)


def rivals_on(card: ReviewCard) -> None:
    """Print the memories that a card's memory contradicts, and what its approval does to each."""
    for other in card.would_conflict:
        say()
        say(("It contradicts this, which stays until you resolve the conflict", "bold"))
        memory_in_brief(other)
    for other in card.would_retire:
        say()
        say(("Approving it retires this", "bold yellow"))
        memory_in_full(other)


def retired(losers: Sequence[Memory]) -> None:
    """Print the memories that a decision has retired."""
    for memory in losers:
        say("  Retired ", (memory.id, "cyan"), f": {memory.title}")


def event_line(event: Event, *, with_date: bool = False) -> None:
    """Print an event as one line of a timeline. A failed run's first errors follow it."""
    moment = time.strftime("%Y-%m-%d %H:%M" if with_date else "%H:%M:%S", time.localtime(event.time))
    parts: list[Part] = [(f"{moment} ", "dim")]
    if with_date:
        parts.append((f"{event.session} ", "cyan"))
    if event.risk:
        parts.append((f"[{event.risk}] ", "red"))
    if event.reading:
        say(
            *parts,
            VERDICTS[event.reading.verdict],
            " ",
            (shorten(event.command or event.tool, 200), "bold"),
            one_line=True,
        )
        for signature in event.reading.signatures[:3]:
            say(" " * (len(moment) + 3), (shorten(signature.headline, 200), "red"), one_line=True)
        return
    name = event.tool if event.type == "tool" else event.type.replace("_", " ")
    about = " ".join(filter(None, (", ".join(event.paths), event.command, event.text)))
    say(
        *parts,
        "· ",
        (name, "magenta" if event.type in ("prompt", "rejection") else "blue"),
        " ",
        shorten(about, 200),
        one_line=True,
    )
