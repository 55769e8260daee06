"""Words an approved procedure as a skill: the SKILL.md that agent hosts load. Nothing is written."""

import json
import re
from typing import NamedTuple

from hardwon.model.errors import BadInput
from hardwon.model.memories.memory import Memory
from hardwon.model.wording import shorten
from hardwon.workflows.core.audit import note_reads
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.memories.browse import find_memory

_LONGEST_NAME, _LONGEST_DESCRIPTION = 64, 1024  # by the Agent Skills specification


class Skill(NamedTuple):
    """A SKILL.md, and the name that its folder must have."""

    name: str
    text: str
    memory: Memory


def skill_of(ctx: AppContext, name: str) -> Skill:
    """Return the procedure with this id as a skill. A host obeys a skill, so a person must have approved it."""
    memory = find_memory(ctx, name)
    if memory.kind != "procedure":
        remedy = "`hardwon list` shows the kind of each memory."
        raise BadInput(f"{memory.id} is a {memory.kind}, and only a procedure can be a skill.", remedy)
    if memory.status != "active" or not memory.approver:
        remedy = f"Read it with `hardwon show {memory.id}`, and then run `hardwon review approve {memory.id}`."
        raise BadInput(f"Version {memory.version} of {memory.id} is not an active one that a person approved.", remedy)
    note_reads(ctx, [memory])
    slug = _name_of(memory)
    head = [
        "---",
        f"name: {json.dumps(slug)}",
        f"description: {json.dumps(_description(memory), ensure_ascii=False)}",
        "---",
    ]
    # Claude Code runs what follows an exclamation mark in backticks as it loads a skill, even inside a code block.
    text = re.sub(r"!(?=`)", "! ", "\n".join([*head, "", *_body(memory), ""]))
    return Skill(slug, re.sub(r"(?<=```)!", " !", text), memory)


def _name_of(memory: Memory) -> str:
    words = re.findall(r"[a-z\d]+", (memory.key or memory.details.get("asked") or memory.title).lower())
    return "-".join(words[:8])[:_LONGEST_NAME].strip("-") or f"procedure-{memory.id[-5:].strip('_').lower()}"


def _description(memory: Memory) -> str:
    asked = memory.details.get("asked")
    text = (
        f'The steps of a recurring chore in this repository. Use when asked something like "{asked}".'
        if asked
        else memory.text
    )
    return shorten(re.sub("[<>]|-{3,}", " ", _one_line(text)), _LONGEST_DESCRIPTION) or memory.id


def _body(memory: Memory) -> list[str]:
    details, is_learned = memory.details, memory.derived
    lines = [_prose(memory.text), "", "## Steps", ""]
    if is_learned:
        lines += ["A word in braces is a slot, to be filled in.", ""]
    for at, step in enumerate(details.get("steps", ()), start=1):
        note = " (a check)" if step in details.get("checks", ()) else ""
        lines.append(f"{at}. {_code(step) + note if is_learned else _prose(step)}")
    if pitfalls := details.get("pitfalls"):
        lines += ["", "## Where it has gone wrong", "", *(f"- {_prose(pitfall)}" for pitfall in pitfalls)]
    return lines if details.get("steps") else lines[:1]


def _prose(text: str) -> str:
    """Return a text as one paragraph that can open no block, tag or link, and mentions no file to the host."""
    parts = re.split(r"(`[^`]+`)", _one_line(text))
    parts[::2] = [re.sub(r"[\\`<\[@]", r"\\\g<0>", part) for part in parts[::2]]
    return re.sub(r"^(?=[#>~=*+_|-])", r"\\", "".join(parts))


def _code(command: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", command)), default=0) + 1)
    return f"{ticks} {_one_line(command)} {ticks}" if "`" in command else f"`{_one_line(command)}`"


def _one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text).strip()
