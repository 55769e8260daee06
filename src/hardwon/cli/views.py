"""How memories and events look at a terminal."""

import time

from hardwon.cli.terminal import Part, say, say_diff
from hardwon.model.clock import age
from hardwon.model.events import Event
from hardwon.model.memories import Memory
from hardwon.model.wording import plural, shorten

VERDICTS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "unknown": ("?", "yellow")}
_LABEL_STYLES = {"verified": "green", "observed": "yellow", "suspect": "red"}


def label(memory: Memory) -> Part:
    quality = memory.details.get("grade") or memory.details.get("failure", "")
    return f"{quality} {memory.remedy.type if memory.remedy else memory.kind}".strip(), _LABEL_STYLES.get(
        quality, "yellow"
    )


def memory_in_brief(memory: Memory) -> None:
    status = f"  {memory.status} ({memory.status_reason})" if memory.status != "active" else ""
    seen = f"  {plural(memory.confirmations, 'session')}, {age(memory.verified_at or memory.created_at)}"
    say((memory.id, "cyan"), "  ", label(memory), (seen, "dim"), (status, "red"), one_line=True)
    say("  ", (memory.title, "bold"), one_line=True)
    say("  ", memory.text, one_line=True)


def memory_in_full(memory: Memory) -> None:
    details = memory.details
    say((memory.id, "cyan"), "  ", label(memory))
    say((memory.title, "bold"))
    say(memory.text)
    if memory.remedy and memory.remedy.diff:
        say()
        say_diff(memory.remedy.diff)
    say()
    rows = [
        ("Status", " ".join(filter(None, [memory.status, memory.status_reason and f"({memory.status_reason})"]))),
        ("Applicability", memory.applicability.replace("_", " ")),
        ("Confidence", f"{memory.confidence:.2f}, from {plural(memory.confirmations, 'session')}"),
        ("Last seen", age(memory.verified_at or memory.created_at)),
        ("Conditions", ", ".join(f"{name} {value[:40]}" for name, value in details.get("conditions", {}).items())),
        *(("Not verified", note) for note in details.get("grade_notes", ())),
        *(("Did not work", attempt) for attempt in details.get("attempts", ())),
        ("Likely cause", f'"{details["cause"]["text"]}"' if details.get("cause") else ""),
    ]
    for name, value in rows:
        if value:
            say((f"{name:<15}", "dim"), value)


def event_line(event: Event, *, with_date: bool = False) -> None:
    moment = time.strftime("%Y-%m-%d %H:%M" if with_date else "%H:%M:%S", time.localtime(event.time))
    parts: list[Part] = [(f"{moment} ", "dim"), *([(f"{event.session} ", "cyan")] if with_date else [])]
    if event.reading:
        say(*parts, VERDICTS[event.reading.verdict], " ", (shorten(event.command, 200), "bold"), one_line=True)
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
