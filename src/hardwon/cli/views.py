"""How memories and events look at a terminal."""

import time
from collections.abc import Sequence

from hardwon.cli.terminal import Part, print_json, say, say_diff
from hardwon.model.clock import age, iso
from hardwon.model.events import Event
from hardwon.model.memories import Anchor, Memory
from hardwon.model.wording import plural, shorten
from hardwon.store import memories, sessions
from hardwon.workflows.browse import evidence_for
from hardwon.workflows.here import Here

VERDICTS = {"passed": ("✓", "green"), "failed": ("✗", "red"), "unknown": ("?", "yellow")}
_LABEL_STYLES = {"verified": "green", "observed": "yellow", "suspect": "red"}
_LINES_OF_EVIDENCE = 12


def label(memory: Memory) -> Part:
    quality = memory.details.get("grade") or memory.details.get("failure") or ("pinned" if memory.pinned else "")
    name = f"{quality} {memory.remedy.type if memory.remedy else memory.kind}".strip()
    return name, _LABEL_STYLES.get(quality, "blue")


def memories_in_brief(found: Sequence[Memory], if_none: str) -> None:
    for position, memory in enumerate(found):
        if position:
            say()
        memory_in_brief(memory)
    if not found:
        say(if_none)


def memory_in_brief(memory: Memory) -> None:
    basis = plural(memory.confirmations, "session") if memory.authority == "evidence" else memory.authority
    scope = memory.scope.label.replace("repository", "").strip()
    about = ", ".join(filter(None, (basis, scope, age(memory.seen_at))))
    say((memory.id, "cyan"), "  ", label(memory), (f"  {about}", "dim"), one_line=True)
    if memory.has_own_title:
        say("  ", (memory.title, "bold"), one_line=True)
    say("  ", shorten(memory.text, 400))
    for warning in _warnings(memory):
        say("  ", (warning, "yellow"))


def report(memory: Memory, deed: str, as_json: bool) -> None:
    """What became of a memory that was just written or ruled on."""
    if as_json:
        print_json(memory.to_json())
        return
    version = f", version {memory.version}" if memory.version > 1 else ""
    say(f"{deed} ", (memory.id, "cyan"), f"{version}: {memory.kind}, confidence {memory.confidence:.2f}.")
    removed = [f"Redacted: {', '.join(memory.redacted)}"] if memory.redacted else []
    for warning in (*_warnings(memory), *removed):
        say("  ", (warning, "yellow"))
    if memory.status in ("pending", "quarantined") or memory.conflicts:
        say("  A person decides, with `hardwon review`.")


def _warnings(memory: Memory) -> list[str]:
    is_doubtful = memory.applicability in ("stale", "unmerged", "reverted")
    warnings = {
        f"{memory.status.capitalize()} ({memory.status_reason})": memory.status != "active",
        f"{memory.applicability.capitalize()}: {memory.applicability_reason}": is_doubtful,
        f"Conflicts with {', '.join(memory.conflicts)}": memory.conflicts,
        f"Names what this repository lacks: {', '.join(memory.details.get('not_found', ()))}": memory.details.get(
            "not_found"
        ),
    }
    return [warning for warning, holds in warnings.items() if holds]


def memory_in_full(memory: Memory) -> None:
    say((memory.id, "cyan"), "  ", label(memory), (f"  version {memory.version}" * (memory.version > 1), "dim"))
    if memory.has_own_title:
        say((memory.title, "bold"))
    say(memory.text)
    for number, step in enumerate(memory.details.get("steps", ()), start=1):
        say(f"  {number}. {step}")
    if memory.remedy and memory.remedy.diff:
        say()
        say_diff(memory.remedy.diff)
    say()
    for name, value in _facts(memory):
        if value:
            say((f"{name:<15}", "dim"), value)


def _facts(memory: Memory) -> list[tuple[str, str]]:
    details, basis = memory.details, memory.details.get("based_on")

    def with_reason(value: str, reason: str) -> str:
        return f"{value.replace('_', ' ')} ({reason})" if reason else value.replace("_", " ")

    return [
        ("Intent", details.get("intent", "")),
        *(("Rejected", each) for each in details.get("alternatives", ())),
        *(("Trade-off", each) for each in details.get("tradeoffs", ())),
        ("Outcome", details.get("outcome", "")),
        ("Based on", f"{basis['id']}, version {basis['version']}" if basis else ""),
        *(("Command", each) for each in (memory.remedy.commands if memory.remedy and not memory.derived else ())),
        ("Status", with_reason(memory.status, memory.status_reason)),
        ("Applicability", with_reason(memory.applicability, memory.applicability_reason)),
        ("Authority", with_reason(memory.authority, memory.approver and f"approved by {memory.approver}")),
        (
            "Confidence",
            f"{memory.confidence:.2f}" + f", from {plural(memory.confirmations, 'session')}" * memory.derived,
        ),
        ("Scope", memory.scope.label),
        ("Last seen", age(memory.seen_at)),
        ("Expires", iso(memory.expires_at) or ""),
        ("Key", memory.key),
        ("Revisit at", memory.revisit),
        ("Check", memory.check),
        ("Anchors", ", ".join(map(_anchor, memory.anchors))),
        ("Sources", ", ".join(f"{kind} {name}" for kind, name in memory.sources if kind not in ("event", "session"))),
        ("Conflicts", ", ".join(memory.conflicts)),
        ("Not found", ", ".join(details.get("not_found", ()))),
        ("Redacted", ", ".join(memory.redacted)),
        ("Conditions", ", ".join(f"{name} {value[:40]}" for name, value in details.get("conditions", {}).items())),
        *(("Not verified", note) for note in details.get("grade_notes", ())),
        *(("Did not work", attempt) for attempt in details.get("attempts", ())),
        ("Likely cause", f'"{details["cause"]["text"]}"' if details.get("cause") else ""),
        ("Usage", ", ".join(f"{name} {count}" for name, count in memory.usage._asdict().items() if count)),
    ]


def _anchor(anchor: Anchor) -> str:
    if anchor.type == "dependency":
        return f"{anchor.name} {anchor.version}"
    return ":".join(filter(None, (anchor.path, anchor.name))) or f"commit {anchor.commit[:10]}"


def memory_with_evidence(here: Here, memory: Memory) -> None:
    memory_in_full(memory)
    for rival in filter(None, (memories.get(here.store, name) for name in memory.conflicts)):
        say()
        say(("It conflicts with", "bold"))
        memory_in_brief(rival)
    if evidence := evidence_for(here, memory):
        say()
        is_own = sessions.get(here.store, evidence[0].session)
        where = f"all of it: hardwon log {evidence[0].session}" if is_own else "from a teammate"
        say(("Evidence", "bold"), (f"  ({where})", "dim"))
    for event in evidence:
        event_line(event)
        if event.reading and event.reading.verdict == "failed":
            for line in event.output.splitlines()[-_LINES_OF_EVIDENCE:]:
                say((f"           | {line}", "dim"), one_line=True)


def event_line(event: Event, *, with_date: bool = False) -> None:
    moment = time.strftime("%Y-%m-%d %H:%M" if with_date else "%H:%M:%S", time.localtime(event.time))
    parts: list[Part] = [(f"{moment} ", "dim"), *([(f"{event.session} ", "cyan")] if with_date else [])]
    parts += [(f"[{event.risk}] ", "red")] * bool(event.risk)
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
