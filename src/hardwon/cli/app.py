"""The commands, and the one place where an error becomes a message and an exit code."""

import os
import sys
from typing import Annotated

import typer

from hardwon import __version__
from hardwon.cli import (
    care,
    custody,
    demo,
    evaluating,
    handoffs,
    journal,
    knowledge,
    memories,
    notes,
    report,
    review,
    runs,
    search,
    server,
    server_storage,
    setup,
    sharing,
    stats,
    tasks,
    trust,
    ui,
)
from hardwon.cli.sections import Sectioned
from hardwon.model.errors import HardwonError
from hardwon.privacy.text import readable

app = typer.Typer(
    cls=Sectioned, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

app.command(context_settings={"allow_interspersed_args": False})(runs.run)
for _command in (
    *(demo.demo, setup.init, journal.import_, runs.fix, runs.digest, report.report),
    *(knowledge.why, knowledge.index),
    *(search.recall, search.brief, handoffs.resume, memories.list_, memories.show, journal.log, ui.ui),
    *(notes.remember, notes.edit, notes.history, notes.rollback),
    *(trust.pin, trust.unpin, trust.feedback, trust.verify, trust.propose),
    *(custody.forget, journal.export, custody.backup, custody.restore, custody.rotate_key),
    stats.stats,
    *(sharing.login, sharing.logout, sharing.sync),
    *(search.mcp, care.doctor, care.upkeep, setup.on, setup.off, setup.link, setup.uninstall),
):
    app.command(_command.__name__.rstrip("_").replace("_", "-"))(_command)
app.add_typer(review.app, name="review")
app.add_typer(handoffs.snapshot, name="snapshot")
app.add_typer(tasks.app, name="task")
app.add_typer(custody.audit, name="audit")
app.add_typer(evaluating.app, name="eval")
app.add_typer(sharing.share, name="share")
for _of_the_server in (server_storage.archive_audit, server_storage.verify_audit, server_storage.rewrap_keys):
    server.app.command()(_of_the_server)
app.add_typer(server.app, name="server")


@app.command()
def hook(host: str, event: Annotated[str, typer.Argument()] = "") -> None:
    """Take one event from a host, on standard input. `init` registers this."""
    # Declared for --help alone: __main__ sends a real hook on its way before this module is imported.


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hardwon {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Execution memory for AI coding agents: learns what fixed a failure, and says so when it returns."""


def main() -> None:
    try:
        app(prog_name="hardwon")
    except HardwonError as error:
        sys.exit(readable(f"hardwon: {error}"))
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again as it flushed on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        sys.exit(
            readable(f"hardwon: {error.strerror or error}{place}. Check the path, its permissions and the free space.")
        )
