"""Describes a memory to a person, at a terminal and on a page alike."""

import time

from hardwon.model.clock import age
from hardwon.model.memories.memory import Anchor, Memory
from hardwon.model.memories.rule_checks import RuleCheck
from hardwon.model.wording import plural


def quality_of(memory: Memory) -> str:
    """Return the word that qualifies a memory, such as "verified", "flaky" or "pinned", or an empty string."""
    return str(memory.details.get("grade") or memory.details.get("failure") or ("pinned" if memory.pinned else ""))


def label_of(memory: Memory) -> str:
    """Return a short name for the sort of memory, such as "verified patch"."""
    return f"{quality_of(memory)} {memory.remedy.type if memory.remedy else memory.kind}".strip()


def provenance_of(memory: Memory) -> str:
    """Return one line that gives a memory's basis, scope and age."""
    basis = plural(memory.confirmations, "session") if memory.authority == "evidence" else memory.authority
    scope = memory.scope.label.replace("repository", "").strip()
    return ", ".join(filter(None, (basis, scope, age(memory.seen_at))))


def warnings_about(memory: Memory) -> list[str]:
    """Return the reasons to be wary of a memory: its status, applicability, conflicts and missing references."""
    warnings = []
    if memory.status != "active":
        warnings.append(f"{memory.status.capitalize()} ({memory.status_reason})")
    if memory.is_doubtful_here:
        warnings.append(f"{memory.applicability.capitalize()}: {memory.applicability_reason}")
    if memory.conflicts:
        warnings.append(f"Conflicts with {', '.join(memory.conflicts)}")
    return [*warnings, *what_is_lacking(memory)]


def what_is_lacking(memory: Memory) -> list[str]:
    """Return a warning if the memory names things that the repository does not have."""
    names = memory.details.get("not_found")
    return [f"Names what this repository lacks: {', '.join(names)}"] if names else []


def facts_about(memory: Memory) -> list[tuple[str, str]]:
    """Return every (label, value) row that describes a memory. A value may be empty."""
    commands = (
        [command for command in memory.remedy.commands if not memory.derived or command not in memory.text]
        if memory.remedy
        else []
    )
    return [*(("Command", command) for command in commands), *particulars_of(memory), *status_rows(memory)]


def particulars_of(memory: Memory) -> list[tuple[str, str]]:
    """Return the rows for what a memory says besides its text and its remedy."""
    details, basis = memory.details, memory.details.get("based_on")
    return [
        ("Quote", f'"{memory.quote}"' if memory.quote not in ("", memory.text) else ""),
        ("Worded by", details.get("gloss_by", "")),
        ("Noted by", details.get("noted_by", "")),
        *RuleCheck.of(details).rows,
        *_preview_rows(memory),
        ("Intent", details.get("intent", "")),
        *(("Rejected", alternative) for alternative in details.get("alternatives", ())),
        *(("Trade-off", tradeoff) for tradeoff in details.get("tradeoffs", ())),
        ("Outcome", details.get("outcome", "")),
        ("Based on", f"{basis['id']}, version {basis['version']}" if basis else ""),
        *(("Checked by", check) for check in details.get("checks", ()) if memory.kind == "procedure"),
        *(("Went wrong", pitfall) for pitfall in details.get("pitfalls", ())),
        ("Cues", ", ".join(cue.replace(" ", " + ") for cue in details.get("cues", ()))),
        ("Revisit at", memory.revisit),
        ("Check", memory.check),
        *(("Did not work", attempt) for attempt in details.get("attempts", ())),
        ("Likely cause", f'"{cause["text"]}"' if (cause := details.get("cause")) else ""),
        *(("Not verified", note) for note in details.get("grade_notes", ())),
    ]


def _preview_rows(memory: Memory) -> list[tuple[str, str]]:
    if not (preview := memory.details.get("would_have_stopped")):
        return []
    calls, sessions = plural(preview["count"], "call"), plural(preview["sessions"], "session")
    summary = f"It would have stopped {calls} in your last {sessions}."
    return [("In the past", summary), *((each["time"][:10], each["call"]) for each in preview["examples"])]


def status_rows(memory: Memory) -> list[tuple[str, str]]:
    """Return the rows for a memory's status, confidence, scope, sources and usage."""
    details, conditions = memory.details, memory.details.get("conditions", {}).items()
    grounds = (
        f", from {plural(memory.confirmations, 'prompt' if memory.quote else 'session')}" if memory.derived else ""
    )

    def with_reason(value: str, reason: str) -> str:
        return f"{value.replace('_', ' ')} ({reason})" if reason else value.replace("_", " ")

    return [
        ("Status", with_reason(memory.status, memory.status_reason)),
        ("Applicability", with_reason(memory.applicability, memory.applicability_reason)),
        ("Authority", with_reason(memory.authority, memory.approver and f"approved by {memory.approver}")),
        ("Confidence", f"{memory.confidence:.2f}{grounds}"),
        ("Scope", memory.scope.label),
        ("Last seen", age(memory.seen_at)),
        ("Expires", time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(memory.expires_at)) if memory.expires_at else ""),
        ("Key", memory.key),
        ("Anchors", ", ".join(map(_anchor, memory.anchors))),
        ("Sources", ", ".join(f"{kind} {name}" for kind, name in memory.sources if kind not in ("event", "session"))),
        ("Conflicts", ", ".join(memory.conflicts)),
        ("Not found", ", ".join(details.get("not_found", ()))),
        ("Redacted", ", ".join(memory.redacted)),
        ("Conditions", ", ".join(f"{name} {value[:40]}" for name, value in conditions if value != ".")),
        ("Usage", ", ".join(f"{name} {count}" for name, count in memory.usage._asdict().items() if count)),
    ]


def _anchor(anchor: Anchor) -> str:
    if anchor.type == "dependency":
        return f"{anchor.name} {anchor.version}"
    return ":".join(filter(None, (anchor.path, anchor.name))) or f"commit {anchor.commit[:10]}"
