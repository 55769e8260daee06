"""`remember`, `edit`, `history` and `rollback`."""

from __future__ import annotations

from typing import Annotated, Any

import typer

from hardwon.cli.terminal import AsJson, MemoryId, Yes, confirm_as_person, print_json, say, say_diff
from hardwon.model.kinds import KINDS


def _option(name: str, metavar: str, description: str) -> Any:
    return typer.Option(name, metavar=metavar, help=description, show_default=False)


Many = list[str] | None
Title = Annotated[str, _option("--title", "TEXT", "By default, the start of the text.")]
Key = Annotated[str, _option("--key", "KEY", "Names its subject. Two texts under one key conflict.")]
Files = Annotated[Many, _option("--file", "PATH[:SYMBOL]", "It goes stale when this changes. Repeatable.")]
Sources = Annotated[Many, _option("--source", "TYPE:ID", "A commit, file, event, session, memory or URL. Repeatable.")]
Depends = Annotated[Many, _option("--depends", "NAME", "It goes stale at this package's next major version.")]
Revisit = Annotated[str, _option("--revisit", "NAME>=VERSION", "It goes stale when the lock file gets there.")]
Check = Annotated[str, _option("--check", "CMD", "A command that passes while it is true, for `verify`.")]
Expires = Annotated[str, _option("--expires", "SPAN", "As in 12h or 30d.")]
Language = Annotated[str, _option("--language", "NAME", "By default, that of its file.")]
Sensitivity = Annotated[str, _option("--sensitivity", "LEVEL", "public, internal (the default) or confidential.")]
Intent = Annotated[str, _option("--intent", "TEXT", "For a decision: what it is meant to achieve.")]
Alternatives = Annotated[Many, _option("--alternative", "TEXT", "For a decision: one that was rejected. Repeatable.")]
Tradeoffs = Annotated[Many, _option("--tradeoff", "TEXT", "For a decision: what it costs. Repeatable.")]
Outcome = Annotated[str, _option("--outcome", "TEXT", "For a decision: how it turned out.")]
BasedOn = Annotated[str, _option("--based-on", "ID", "For a decision: the procedure or policy behind it.")]
Steps = Annotated[Many, _option("--step", "TEXT", "For a procedure. Repeatable.")]
Commands = Annotated[Many, _option("--command", "CMD", "For a fix. Up to three.")]


def remember(
    context: typer.Context,
    text: str,
    kind: Annotated[str, _option("--kind", "KIND", f"{', '.join(KINDS)}. By default, fact.")] = "fact",
    scope: Annotated[
        str,
        _option("--scope", "SCOPE", "repository (the default), branch, worktree, path:DIR, service:NAME or task:NAME."),
    ] = "repository",
    personal: Annotated[bool, typer.Option("--personal", help="Never share it with a team.")] = False,
    pinned: Annotated[bool, typer.Option("--pin", help="Put it in every session's brief.")] = False,
    untrusted: Annotated[bool, typer.Option("--untrusted", help="It comes from outside, and needs review.")] = False,
    title: Title = "",
    key: Key = "",
    files: Files = None,
    sources: Sources = None,
    depends: Depends = None,
    revisit: Revisit = "",
    check: Check = "",
    expires: Expires = "",
    language: Language = "",
    sensitivity: Sensitivity = "",
    intent: Intent = "",
    alternatives: Alternatives = None,
    tradeoffs: Tradeoffs = None,
    outcome: Outcome = "",
    based_on: BasedOn = "",
    steps: Steps = None,
    commands: Commands = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Save a fact, a decision, a constraint or any other memory."""
    from hardwon.cli.views import report
    from hardwon.workflows import remember as workflow
    from hardwon.workflows.opening import open_here

    with open_here() as here:
        confirm_as_person(here.actor, "Save this in your own name?", yes=yes, default=True)
        report(workflow.remember(here, _note(context)), "Saved", as_json)


def edit(
    context: typer.Context,
    name: MemoryId,
    text: Annotated[str, typer.Argument(help="Leave it out to keep the text.")] = "",
    title: Title = "",
    key: Key = "",
    files: Files = None,
    sources: Sources = None,
    depends: Depends = None,
    revisit: Revisit = "",
    check: Check = "",
    expires: Expires = "",
    language: Language = "",
    sensitivity: Sensitivity = "",
    intent: Intent = "",
    alternatives: Alternatives = None,
    tradeoffs: Tradeoffs = None,
    outcome: Outcome = "",
    based_on: BasedOn = "",
    steps: Steps = None,
    commands: Commands = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Make a new version of a memory, anchored to the code as it is now."""
    from hardwon.cli.views import report
    from hardwon.workflows import remember as workflow
    from hardwon.workflows.opening import open_here

    with open_here() as here:
        confirm_as_person(here.actor, "Save a new version in your own name?", yes=yes, default=True)
        report(workflow.edit(here, name, _note(context)), "Saved", as_json)


def history(name: MemoryId, as_json: AsJson = False) -> None:
    """Show each version of a memory, and what changed."""
    from hardwon.model.diffs import diff_texts
    from hardwon.workflows.browse import history_of
    from hardwon.workflows.opening import open_here

    with open_here() as here:
        versions = history_of(here, name)
    if as_json:
        print_json({"versions": versions})
        return
    before = ""
    for version in versions:
        approval = f", approved by {version['approver']}" if version["approver"] else ""
        say(
            (f"Version {version['version']}", "bold"),
            (f"  {version['created_at']}, {version['author']}{approval}", "dim"),
        )
        content = _as_lines(version)
        say_diff("\n".join(line for line in diff_texts(before, content).split("\n") if not line.startswith("@@")))
        before = content


def _as_lines(version: dict[str, Any]) -> str:
    shown_already = ["version", "text", "approver", "author", "created_at"]
    shown_already += ["title"] * version["text"].startswith(version["title"].rstrip("…"))
    lines = [version["text"]]
    for field, value in version.items():
        if value and field not in shown_already:
            lines += (f"{field}: {item}" for item in _items(value))
    return "\n".join(lines)


def _items(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{name} {item}" for name, each in value.items() if each for item in _items(each)]
    return [item for each in value for item in _items(each)] if isinstance(value, list | tuple) else [str(value)]


def rollback(name: MemoryId, version: int, yes: Yes = False, as_json: AsJson = False) -> None:
    """Bring back an earlier version of a memory, as its next one."""
    from hardwon.cli.views import report
    from hardwon.workflows import remember as workflow
    from hardwon.workflows.opening import open_here

    with open_here() as here:
        confirm_as_person(here.actor, f"Bring back version {version} in your own name?", yes=yes, default=True)
        report(workflow.rollback(here, name, version), "Saved", as_json)


def _note(context: typer.Context) -> Any:
    """The options are named as the note's fields are."""
    from hardwon.model.notes import Note

    return Note(**{name: value for name, value in context.params.items() if name in Note._fields})
