"""`hardwon ui` serves the web pages on loopback."""

from contextlib import suppress
from typing import Annotated

import typer

from hardwon.cli.terminal import say
from hardwon.home.extras import require_extra


def ui(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="By default, the same one each time. 0 is any free one."),
    ] = None,
) -> None:
    """See, search and review memory in a browser."""
    require_extra("ui")
    from hardwon.web.listening import listen, listen_as_before
    from hardwon.web.local import server_for
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        actor, folders = ctx.actor, (ctx.home.data, ctx.checkout.root)
    remedy = "Choose another --port, or leave it out."
    listener = listen_as_before(*folders) if port is None else listen("127.0.0.1", port, remedy)
    with listener, suppress(KeyboardInterrupt):
        server, link = server_for(".", actor, listener)
        print(link, flush=True)
        say(("Whoever has this link can read your memory, until you press Ctrl-C.", "dim"), errors=True)
        if not actor.is_person:
            say(("The pages are read-only, since a person at a terminal did not start them.", "yellow"), errors=True)
        server.run([listener])
