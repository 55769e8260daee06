"""Words a memory for an agent. Stored text goes behind a bar, so that no line of it can pose as ours."""

import time

from hardwon.model.clock import age
from hardwon.model.memories.describing import quality_of, what_is_lacking
from hardwon.model.memories.memory import Memory
from hardwon.model.memories.rule_checks import RuleCheck
from hardwon.model.wording import plural, shorten

CHARACTERS_PER_TOKEN = 3.5  # code and paths take more tokens than prose


def count_tokens(text: str) -> int:
    """Estimate a text's tokens, erring high: each character outside ASCII counts as one."""
    plain = len(text.encode("ascii", errors="ignore"))
    return int(plain / CHARACTERS_PER_TOKEN) + len(text) - plain + 1


def citation(memory: Memory) -> str:
    """Return the line that heads a memory: its id, kind, source, age, scope, confidence and applicability."""
    reason, label = shorten(memory.applicability_reason, 120), f"{quality_of(memory)} {memory.kind}".strip()
    facts = (
        f"{_source(memory)}, {age(memory.seen_at)}",
        f"{shorten(memory.scope.label, 80)} scope",
        f"confidence {memory.confidence:.2f}",
        f"applicability: {memory.applicability}" + (f" ({reason})" if reason else ""),
        *([f"CONFLICTS with {', '.join(memory.conflicts[:3])}"] if memory.conflicts else []),
    )
    return f"{memory.id}, {label}: {'; '.join(facts)}"


def line(memory: Memory, limit: int) -> str:
    """Return the memory on one line, behind a citation that says only what is out of the ordinary."""
    remedy, is_from_runs = memory.remedy, memory.derived and memory.authority == "evidence"
    facts = [plural(memory.confirmations, "session")] if is_from_runs else [memory.kind, _source(memory)]
    facts += [age(memory.seen_at).removesuffix(" ago")]
    facts = ["chat"] if memory.quote and not memory.approver else facts  # the words carry their own date
    facts += ["pinned"] * memory.pinned + [shorten(memory.scope.label, 80)] * (memory.scope.place != "repository")
    if memory.is_doubtful_here:
        facts.append(f"{memory.applicability}: {shorten(memory.applicability_reason, 120)}")
    if memory.conflicts:
        facts.append(f"CONFLICTS with {', '.join(memory.conflicts[:3])}")
    if memory.derived and remedy and remedy.type != "patch":
        from hardwon.recall.lessons import in_one_line

        text = f"| {shorten(in_one_line(memory, remedy), limit)}"
    else:
        text = body(memory, limit).replace("\n", " ")
    return f"{memory.id} ({', '.join(facts)}) {text}"


def body(memory: Memory, limit: int) -> str:
    """Return what the memory says in about `limit` characters, each line behind a bar."""
    details, text = memory.details, memory.text
    if memory.kind == "correction" or memory.quote == text or "gloss_by" in details:
        return _as_it_was_said(memory, limit)
    is_titled = memory.has_own_title and "job" not in details and memory.title.rstrip("…") not in text
    lines = [memory.title, text] if is_titled else [text]
    if reason := details.get("reason") or (details.get("finding") and f'"{text}"'):  # it must not be what is cut
        lines = [reason, *([f"On: {memory.title}"] if is_titled or "reason" in details else ())]
        lines += text.split("\n")[1:] if "reason" in details else []
    lines += [f"{at}. {step}" for at, step in enumerate(details.get("steps", ()), start=1)]
    lines += [f"Went wrong: {pitfall}" for pitfall in details.get("pitfalls", ())]
    lines += [f"Run: {command}" for command in (memory.remedy.commands if memory.remedy else ()) if command not in text]
    if memory.kind == "decision":
        reasons = {
            "Intent": details.get("intent", ""),
            "Rejected": "; ".join(details.get("alternatives", ())),
            "Trade-off": "; ".join(details.get("tradeoffs", ())),
            "Outcome": details.get("outcome", ""),
        }
        lines += [f"{label}: {reason}" for label, reason in reasons.items() if reason not in text]
    lines += [f"{label}: `{value}`" for label, value in RuleCheck.of(details).rows]
    lines += what_is_lacking(memory)
    shown = []
    for text in lines:
        if limit > 20:
            shown.append(shorten(text, limit))
            limit -= len(shown[-1])
    return "\n".join(f"| {text}" for text in shown)


def _as_it_was_said(memory: Memory, limit: int) -> str:
    """Return a person's words with their date. A reader's gloss follows them, and is marked as one."""
    details, reader = memory.details, memory.details.get("gloss_by")
    about = f" about {shorten(details['about'], 80)}" if details.get("about") else ""
    day = time.strftime("%Y-%m-%d", time.gmtime(memory.created_at))
    speaker = "an agent noted" if memory.authority == "agent" else "the user said"
    times = f" ({memory.confirmations} times in all)" if memory.quote and memory.confirmations > 1 else ""
    gloss = f" As {shorten(reader, 20)} put it: {shorten(memory.text, limit)}" if reader else ""
    return f'| On {day}{about}, {speaker}{times}: "{shorten(memory.quote if reader else memory.text, limit)}"{gloss}'


def _source(memory: Memory) -> str:
    details = memory.details
    if host := details.get("conditions", {}).get("host"):
        return f"{plural(memory.confirmations, 'session')} ({shorten(host, 30)})"
    if host := details.get("noted_by"):
        return f"noted by {shorten(host, 30)}"
    if document := details.get("document"):
        return f"{memory.authority} ({shorten(document, 80)})"
    if memory.authority == "review" and details.get("commit"):
        return f"review (commit {shorten(details['commit'][:10], 10)})"
    if memory.approver:
        return "a person"
    if memory.authority == "evidence":
        return f"evidence ({plural(memory.confirmations, 'session')})"
    return memory.authority
