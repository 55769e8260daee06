"""`hardwon audit` reads and verifies the audit log."""

from typing import Annotated

import typer

from hardwon.cli.terminal import AsJson, print_json, say
from hardwon.model.wording import plural

app = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="Read and verify the audit log.")


@app.command("verify")
def verify_audit(as_json: AsJson = False) -> None:
    """Check every entry, and name the first that is altered or missing."""
    from hardwon.workflows.core import audit
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        result = audit.verify(ctx)
    if as_json:
        print_json(result)
    elif unproven := result.get("unproven"):
        say(("! ", "yellow"), f"The log is whole only from entry {unproven + 1:,}, when a damaged store was salvaged.")
    else:
        say(
            ("✓ ", "green"),
            f"The log is whole: {plural(result['entries'], 'entry', 'entries')}. ",
            (result["head"], "dim"),
        )


@app.command("log")
def audit_log(
    about: Annotated[str, typer.Argument(metavar="[ID]", help="Only entries about what has this id.")] = "",
    limit: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many of the latest.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Show who wrote, approved and erased what."""
    from hardwon.workflows.core import audit
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        entries = audit.entries(ctx, limit, about)
    if as_json:
        print_json({"entries": entries})
        return
    for entry in entries:
        when = f"{entry['sequence']:>5}  {entry['time']}  "
        detail = (f"  {entry['detail']}" if entry["detail"] else "", "dim")
        say((when, "dim"), f"{entry['action']:<18}", (f"{entry['subject']:<16} ", "cyan"), entry["actor"], detail)
    if not entries:
        say("The log has no such entry yet.")
