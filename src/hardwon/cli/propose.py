"""`hardwon propose` prints memories as a diff for AGENTS.md, or a procedure as a skill."""

import sys
from typing import Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, say, say_diff

SkillId = Annotated[
    str, typer.Option("--skill", metavar="ID", help="Print this approved procedure as a SKILL.md instead.")
]


def propose(as_json: AsJson = False, skill: SkillId = "") -> None:
    """Print approved, stable memories as a diff for AGENTS.md. Pipe it to `git apply` to take it."""
    from hardwon.workflows.memories import agents_md as workflow
    from hardwon.workflows.startup.open_context import open_context

    if skill:
        _print_skill(skill, as_json=as_json)
        return
    with open_context() as ctx:
        diff, memories = workflow.propose(ctx)
    if as_json:
        print_json({"diff": diff, "memories": [memory.id for memory in memories]})
    elif diff and not sys.stdout.isatty():
        sys.stdout.buffer.write(diff.encode())
    elif diff:
        say_diff(diff, indent="")
    else:
        rule = f"approved by a person, and either pinned or unchanged for {workflow.SETTLED_AFTER_DAYS} days"
        say(f"Nothing to propose. A memory must be new to {workflow.FILE}, {rule}.", errors=True)


def _print_skill(name: str, *, as_json: bool) -> None:
    from hardwon.workflows.memories.skills import skill_of
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        skill = skill_of(ctx, name)
    if as_json:
        print_json({"name": skill.name, "skill": skill.text, "memories": [skill.memory.id]})
    else:
        sys.stdout.buffer.write(skill.text.encode())
        say(f"Save it as {skill.name}/SKILL.md in your host's folder of skills.", errors=True)
