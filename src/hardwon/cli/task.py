"""`hardwon task` shows programs' tasks, and settles what they wait for."""

from typing import Annotated, Any

import typer

from hardwon.cli.terminal import AsJson, Yes, confirm_as_person, print_json, say

app = typer.Typer(
    rich_markup_mode=None, no_args_is_help=True, help="See programs' tasks, and decide what they wait for."
)
Name = Annotated[str, typer.Argument(metavar="TASK", help="Its id or its key.")]
_STYLES = {
    "waiting": "yellow",
    "in_doubt": "red",
    "failed": "red",
    "denied": "red",
    "done": "green",
    "approved": "green",
}


@app.command("list")
def list_(
    ended_too: Annotated[bool, typer.Option("--all", help="Also those that have ended.")] = False,
    as_json: AsJson = False,
) -> None:
    """List this repository's tasks."""
    from hardwon.workflows.startup.open_context import open_context
    from hardwon.workflows.tasks import operations, views

    with open_context() as ctx:
        found = [views.shown(ctx, task) for task in operations.listed(ctx, ended_too=ended_too)]
    if as_json:
        print_json({"tasks": found})
        return
    for task in found:
        _heading(task)
        for name, entry in (*task["approvals"].items(), *task["effects"].items()):
            if entry["status"] in ("waiting", "in_doubt"):
                say("  ", _status(entry["status"]), f": {name}")
    if not found:
        say("No task is under way here.")


@app.command()
def show(
    name: Name,
    revision: Annotated[int | None, typer.Option(metavar="N", help="As it was then.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show a task's state, redacted."""
    from hardwon.workflows.startup.open_context import open_context
    from hardwon.workflows.tasks import operations, views

    with open_context() as ctx:
        _report(views.shown(ctx, operations.find(ctx, name, revision), is_current=revision is None), as_json)


@app.command()
def approve(
    name: Name,
    approval: Annotated[str, typer.Argument(help="Which one, if it waits for several.")] = "",
    deny: Annotated[bool, typer.Option("--deny", help="Refuse it.")] = False,
    note: Annotated[str, typer.Option(metavar="TEXT", help="Your reason, for the program.")] = "",
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Approve, or deny, the step that a task waits for."""
    from hardwon.workflows.startup.open_context import open_context
    from hardwon.workflows.tasks import decisions, operations, views

    with open_context() as ctx:
        approval, question = decisions.question_for(ctx, name, approval)
        say((question, "bold"), errors=True)
        confirm_as_person(ctx.actor, "Deny this?" if deny else "Approve this?", yes=yes, default=False)
        _report(views.shown(ctx, operations.decide(ctx, name, approval, question, not deny, note)), as_json)


@app.command()
def settle(
    name: Name,
    effect: Annotated[str, typer.Argument(help="The effect's key.")],
    happened: Annotated[
        bool, typer.Option("--happened/--did-not-happen", help="What you found in the outside service.")
    ],
    result: Annotated[str, typer.Option(metavar="JSON", help="What the program is to get, if it happened.")] = "null",
    seen: Annotated[
        str, typer.Option(metavar="STAMP", help="The effect's `stamp`, as you read it. Refused if it has changed.")
    ] = "",
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Say whether an effect that is in doubt happened, or correct an answer. If it did not, it may run again."""
    from hardwon.workflows.startup.open_context import open_context
    from hardwon.workflows.tasks import decisions, operations, views

    with open_context() as ctx:
        task = operations.find(ctx, name)
        card = decisions.to_settle(ctx, task, effect)
        if not yes:
            say(f"{effect}: ", _status(card.case.effect.status), f"  {card.case.effect.error}", errors=True)
            say(f"Idempotency key: {card.idempotency_key}", errors=True)
            for who, said in card.answers:
                say(f"{who} said that {said}.", errors=True)
        question = f"Record that it happened, and give the program {result}?" if happened else "Let it run again?"
        confirm_as_person(ctx.actor, question, yes=yes, default=False)
        # With --yes nothing was shown, so no earlier answer is overruled unless its stamp is given.
        stamp = seen or ("" if yes else card.case.stamp)
        decisions.settle(ctx, task.id, effect, result if happened else None, seen=stamp)
        _report(views.shown(ctx, operations.find(ctx, task.id)), as_json)


def _status(status: str) -> tuple[str, str]:
    return status.replace("_", " "), _STYLES.get(status, "blue")


def _heading(task: dict[str, Any]) -> None:
    about = ", ".join(filter(None, (task["key"], f"revision {task['revision']}", task["updated_at"])))
    say((task["id"], "cyan"), "  ", _status(task["status"]), "  ", (task["objective"], "bold"), (f"  {about}", "dim"))


def _report(task: dict[str, Any], as_json: bool) -> None:
    from hardwon.workflows.tasks.views import state_in_rows

    if as_json:
        print_json(task)
        return
    _heading(task)
    for step in task["plan"]:
        say("  ", ("✓ ", "green") if step in task["completed"] else "→ " if step == task["next_step"] else "· ", step)
    for label, value in state_in_rows(task):
        say((f"{label:<12}", "dim"), value)
    for label, field, detail in (("Approval", "approvals", "question"), ("Effect", "effects", "error")):
        for name, entry in task[field].items():
            say((f"{label:<12}", "dim"), f"{name}: ", _status(entry["status"]), f"  {entry[detail]}")
