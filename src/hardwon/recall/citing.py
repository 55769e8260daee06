"""How a memory is worded for an agent. Stored text goes behind a bar, so that no line of it can pose as ours."""

import time

from hardwon.model.clock import age
from hardwon.model.memories import Memory
from hardwon.model.wording import plural, shorten

CHARACTERS_PER_TOKEN = 3.5  # code and paths take more tokens than prose
_REASONS = (("intent", "Intent"), ("alternatives", "Rejected"), ("tradeoffs", "Trade-off"), ("outcome", "Outcome"))


def count_tokens(text: str) -> int:
    """An estimate that errs high: each character outside ASCII counts as one."""
    plain = len(text.encode("ascii", errors="ignore"))
    return int(plain / CHARACTERS_PER_TOKEN) + len(text) - plain + 1


def citation(memory: Memory) -> str:
    details, reason = memory.details, shorten(memory.applicability_reason, 120)
    quality = details.get("grade") or details.get("failure") or ("pinned" if memory.pinned else "")
    facts = (
        f"{_source(memory)}, {age(memory.seen_at)}",
        f"{shorten(memory.scope.label, 80)} scope",
        f"confidence {memory.confidence:.2f}",
        f"applicability: {memory.applicability}" + (f" ({reason})" if reason else ""),
        *([f"CONFLICTS with {', '.join(memory.conflicts[:3])}"] if memory.conflicts else []),
    )
    return f"{memory.id}, {f'{quality} {memory.kind}'.strip()}: {'; '.join(facts)}"


def body(memory: Memory, limit: int) -> str:
    """In about `limit` characters."""
    details, text = memory.details, memory.text
    if memory.kind == "correction":  # what was said once, and not a rule
        about = f" about {shorten(details['about'], 80)}" if details.get("about") else ""
        day = time.strftime("%Y-%m-%d", time.gmtime(memory.created_at))
        speaker = "an agent noted" if memory.authority == "agent" else "the user said"
        return f'| On {day}{about}, {speaker}: "{shorten(text, limit)}"'
    is_titled = memory.has_own_title and "job" not in details and memory.title.rstrip("…") not in text
    lines = [*([memory.title] * is_titled), text]
    lines += [f"{at}. {step}" for at, step in enumerate(details.get("steps", ()), start=1)]
    lines += [f"Run: {each}" for each in (memory.remedy.commands if memory.remedy else ()) if each not in text]
    for name, label in _REASONS if memory.kind == "decision" else ():
        if (value := details.get(name)) and (said := value if isinstance(value, str) else "; ".join(value)) not in text:
            lines.append(f"{label}: {said}")
    lines += (
        [f"Names what this repository lacks: {', '.join(details['not_found'])}"] if details.get("not_found") else []
    )
    shown = []
    for line in lines:
        if limit > 20:
            shown.append(shorten(line, limit))
            limit -= len(shown[-1])
    return "\n".join(f"| {line}" for line in shown)


def _source(memory: Memory) -> str:
    details = memory.details
    if host := details.get("conditions", {}).get("host"):
        return f"{plural(memory.confirmations, 'session')} ({shorten(host, 30)})"
    where = details.get("document") or (
        "commit " + details["commit"][:10] if memory.authority == "review" and details.get("commit") else ""
    )
    if where:
        return f"{memory.authority} ({shorten(where, 80)})"
    if memory.approver:
        return "a person"
    return (
        f"evidence ({plural(memory.confirmations, 'session')})" if memory.authority == "evidence" else memory.authority
    )
