"""Proposes the memories that have earned a place in AGENTS.md, as a diff. Nothing is written."""

import difflib
import re
import time
from typing import NamedTuple

from hardwon.model.clock import DAY
from hardwon.model.memories.claims import same_words
from hardwon.model.memories.memory import Memory
from hardwon.store.memories.memories import versions
from hardwon.workflows.core.audit import note_reads
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.memories.browse import list_memories
from hardwon.workspace.files import read_exactly

FILE, HEADING = "AGENTS.md", "## Learned in this repository"
SETTLED_AFTER_DAYS = 7
_LONGEST = 600


class Proposal(NamedTuple):
    """A diff for AGENTS.md, and the memories that it adds."""

    diff: str
    memories: list[Memory]


def propose(ctx: AppContext) -> Proposal:
    """Return a diff that adds the approved, stable memories which AGENTS.md does not have yet."""
    before = read_exactly(ctx.checkout.root, FILE)
    written = same_words(before or "")
    chosen = [
        memory for memory in list_memories(ctx) if _is_stable(ctx, memory) and same_words(memory.text) not in written
    ]
    if not chosen:
        return Proposal("", [])
    note_reads(ctx, chosen)
    old = re.findall(r".*\n|.+", before or "")  # each with its own ending
    new = _with_entries(old, [line for memory in chosen for line in _bullet(memory)])
    lines = difflib.unified_diff(old, new, "/dev/null" if before is None else f"a/{FILE}", f"b/{FILE}")
    diff = "".join(line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines)
    return Proposal(diff, chosen)


def _with_entries(old: list[str], entries: list[str]) -> list[str]:
    """Return the file's lines with the entries at the end of our section, which is added if the file has none."""
    newline = "\r\n" if any(line.endswith("\r\n") for line in old) else "\n"
    new = [line if line.endswith("\n") else line + newline for line in old]
    if HEADING not in map(str.strip, new):
        gap = [newline] if new else []
        new += [*gap, HEADING + newline, newline]
    start = list(map(str.strip, new)).index(HEADING) + 1
    end = next((at for at in range(start, len(new)) if new[at].startswith("#")), len(new))
    while end > start + 1 and not new[end - 1].strip():
        end -= 1
    return [*new[:end], *(entry + newline for entry in entries), *new[end:]]


def _is_stable(ctx: AppContext, memory: Memory) -> bool:
    is_for_everyone = memory.scope.audience == "team" and memory.scope.place in ("repository", "path", "service")
    is_sound = memory.applicability in ("applies", "unknown") and not memory.conflicts and memory.confidence >= 0.5
    is_lasting = not memory.expires_at and not memory.revisit and memory.sensitivity != "confidential"
    if not (memory.approver and memory.rules.fits_agents_md and is_for_everyone and is_sound and is_lasting):
        return False
    if memory.is_learned_procedure:  # it is wanted only when its chore is, as a skill
        return False
    is_settled = versions(ctx.store, memory.id)[-1].created_at < time.time() - SETTLED_AFTER_DAYS * DAY
    return len(memory.text) <= _LONGEST and (memory.pinned or is_settled)


def _bullet(memory: Memory) -> list[str]:
    where = memory.scope.name or memory.near
    steps = (f"  {at}. {' '.join(step.split())}" for at, step in enumerate(memory.details.get("steps", ()), start=1))
    return [f"- {f'`{where}`: ' if where else ''}{' '.join(memory.text.split())}", *steps]
