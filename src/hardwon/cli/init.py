"""`hardwon init` registers the hooks, and learns from past transcripts."""

import sys
from typing import Annotated

import typer

from hardwon.cli.distill import settle_distill
from hardwon.cli.import_ import UNTRUSTED_NOTE, import_summary, name_refusals
from hardwon.cli.terminal import Yes, confirm, progress, say
from hardwon.cli.upkeep import embed_with_progress
from hardwon.cli.views.host_changes import show_and_confirm
from hardwon.home.folders import Home, find_home
from hardwon.hosts import Host, host_names
from hardwon.model.wording import plural
from hardwon.model.workspace.checkouts import Checkout


def init(
    host: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"Only this host: {host_names()}.")] = None,
    all_repos: Annotated[bool, typer.Option("--all-repos", help="Record every repository, not only this one.")] = False,
    machine_lessons: Annotated[
        bool | None,
        typer.Option(help="Let lessons about this machine serve your other repositories.", show_default=False),
    ] = None,
    distill: Annotated[
        bool | None,
        typer.Option(help="Let your agent program read your conversations for instructions.", show_default=False),
    ] = None,
    yes: Yes = False,
) -> None:
    """Register hooks with your agent hosts, and learn from this repository's past transcripts."""
    from hardwon.workflows.install import host_setup, recording
    from hardwon.workflows.startup.open_context import checkout_at

    home, checkout, hosts = find_home(), checkout_at("."), host_setup.choose_hosts(host or ())
    say("Hosts: ", (", ".join(chosen.marked(chosen.title) for chosen in hosts), "bold"))
    changes = [change for chosen in hosts for change in host_setup.plan_install(chosen) if change.is_needed]
    everywhere = all_repos or recording.is_everywhere(home)
    if not yes and not all_repos:
        everywhere = confirm(f"Record every repository, and not only {checkout.root}?", default=everywhere)
    say("Recording: ", ("every repository" if everywhere else checkout.root, "bold"))
    show_and_confirm(changes, yes=yes)
    host_setup.register(home, changes, checkout, everywhere=everywhere)
    say(("✓ ", "green"), "Hooks are registered." if changes else "Hooks were already registered.")
    _settle_machine_lessons(home, machine_lessons, may_ask=not yes)
    _index()
    _learn_from_the_past(hosts)
    settle_distill(home, hosts, distill, may_ask=not yes)
    _finish_learning(home, checkout)
    if changes:
        say()
        say(("Still to do", "bold"))
        for changed in dict.fromkeys(change.host for change in changes):
            say(f"  {changed.setup().STILL_TO_DO}")
        say("  After your next session, `hardwon doctor` shows whether each host fired.")


def _settle_machine_lessons(home: Home, answer: bool | None, *, may_ask: bool) -> None:
    """Save whether lessons about this machine serve other repositories, asking if that was never answered.

    `--yes` does not answer it: nothing crosses between repositories unasked.
    """
    from hardwon.home.config import load_settings, set_user_setting

    if answer is None and may_ask and sys.stdin.isatty() and load_settings(home, "").machine_lessons is None:
        question = "Use lessons about this machine, such as its shell or a missing program, in your other repositories?"
        answer = confirm(question, default=True)
    if answer is not None:
        set_user_setting(home, "machine_lessons", answer)


def _index() -> None:
    from hardwon.cli.index import index_summary
    from hardwon.workflows.knowledge.indexing import describe_unindexed, index_if_on
    from hardwon.workflows.startup.open_context import open_context

    with open_context() as ctx:
        if any(done := index_if_on(ctx)):
            say(("✓ ", "green"), index_summary(done))
        if left := describe_unindexed(ctx.home, ctx.checkout):
            say(f"  {left}")


def _learn_from_the_past(hosts: list[Host]) -> None:
    from hardwon.cli.views.first_look import show_learned, show_repeats
    from hardwon.evaluate.stats.measure import measure
    from hardwon.workflows.install.host_setup import past_transcripts
    from hardwon.workflows.memories.browse import list_memories
    from hardwon.workflows.startup.open_context import open_context
    from hardwon.workflows.transfer import backlog
    from hardwon.workflows.transfer.entire import entire_transcripts

    with open_context() as ctx:
        imported = backlog.begin(ctx, past_transcripts(ctx.checkout, hosts), progress)
    name_refusals(imported.refusals)
    say(("✓ ", "green"), import_summary(imported))
    with open_context() as ctx:
        if entire_transcripts([ctx.checkout.root]):
            say(f"  {UNTRUSTED_NOTE}")
        if imported.events:
            show_repeats(measure(ctx, days=None))
        show_learned(list_memories(ctx))


def _finish_learning(home: Home, checkout: Checkout) -> None:
    """Have upkeep read the older transcripts and embed the memories. Where it may not be started, do so here."""
    from hardwon.upkeep.launch import start_upkeep
    from hardwon.workflows.startup.open_context import open_context
    from hardwon.workflows.transfer import backlog

    if left := backlog.left(home, checkout):
        say()
        if start_upkeep(home):
            say(f"{left} That goes on in the background, and `hardwon doctor` says how much is left.")
            return
        say(f"{left} Background upkeep is off, so that is done now. If you stop it, `hardwon upkeep` goes on.")
        with open_context() as ctx:
            added = backlog.finish(home, ctx.store, progress).events
        say(("✓ ", "green"), f"Imported {plural(added, 'more event')}.")
    embed_with_progress()
