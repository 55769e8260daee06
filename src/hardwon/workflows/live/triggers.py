"""Holds the cheap tests by which a hook tells whether a moment is due. Every hook loads this, so it imports little."""

import posixpath
from typing import TYPE_CHECKING

from hardwon.hosts import no_context_events_of
from hardwon.model.journal.events import RUN_HOST, Event
from hardwon.model.kinds import KINDS
from hardwon.runs.commands.parser import Invocation, parse_command
from hardwon.workflows.core.context import AppContext

if TYPE_CHECKING:
    from hardwon.model.memories.memory import Memory

_FILE_VIEWERS = ("cat", "head", "tail", "sed", "nl", "bat", "less")
_MAY_WRITE = ("edit", "script", "checkout", "other")
_BREAKS = str.maketrans("'\"(),=", "      ")
_MOST_PATHS, _LONGEST, _SHORTEST_TASK = 50, 5000, 20


def files_opened_by(event: Event) -> list[str]:
    """Return the files that an event read or wrote, with a tool or by name in a command."""
    paths = [*event.paths] if event.type in ("read", "edit") else []
    for call in parse_command(event.command) if event.type == "command" else ():
        if call.name in _FILE_VIEWERS or call.writes:
            paths += [_from_the_top(event, call, path) for path in (*call.reads, *call.writes)]
    return paths[:_MOST_PATHS]


def _from_the_top(event: Event, call: Invocation, path: str) -> str:
    return posixpath.normpath(posixpath.join(event.directory, call.directory, path)).removeprefix(f"{event.worktree}/")


def memories_at_files(ctx: AppContext, event: Event) -> "list[Memory]":
    """Return the memories anchored in the files that an agent read or wrote, with a tool or a command that worked."""
    if event.host == RUN_HOST or event.signatures or not (paths := files_opened_by(event)):
        return []
    from hardwon.store.memories import anchors

    kinds = (kind for kind, rules in KINDS.items() if rules.pushed_at_file)
    found = anchors.at(ctx.store, ctx.repository, paths, kinds)
    return [
        memory
        for memory in found
        if memory.kind != "finding" or (event.type != "edit" and any(a.name for a in memory.anchors))
    ]


def fixes_at_stake(ctx: AppContext, event: Event) -> list[str]:
    """Return the files in which a fix may have been undone: by an edit, or by a command that names them."""
    if not ctx.has_checkout or event.host == RUN_HOST:
        return []
    if not (paths := [*event.paths] if event.type == "edit" else _files_it_may_write(event)):
        return []
    from hardwon.store.code import fix_hunks

    if event.type == "edit":  # a fix's lines may have come here from another file
        return paths if fix_hunks.exist(ctx.store, ctx.repository) else []
    return fix_hunks.files_among(ctx.store, ctx.repository, paths)


def _files_it_may_write(event: Event) -> list[str]:
    """Return the words that look like a file's name, in the parts of a command that could write, scripts included."""
    paths = []
    for call in (call for call in parse_command(event.command) if call.job in _MAY_WRITE):
        words = " ".join((*call.arguments, call.here_document))[:_LONGEST].translate(_BREAKS).split()
        paths += [_from_the_top(event, call, path) for path in (*call.writes, *(word for word in words if "." in word))]
    return paths


def tried_to_commit(ctx: AppContext, event: Event) -> bool:
    calls = parse_command(event.command) if ctx.checkout.commit and event.host != RUN_HOST else ()
    return any(call.name in ("git commit", "git revert") for call in calls)


def may_be_a_new_task(ctx: AppContext, event: Event) -> bool:
    """Return whether a prompt says enough to go on, and the agent has yet to find its way to an edit."""
    if not ctx.has_checkout or event.agent or len(event.text.encode()) < _SHORTEST_TASK:
        return False
    from hardwon.store.journal import timeline

    return not timeline.has_edited(ctx.store, event.session)


def may_open_a_context(_: AppContext, event: Event) -> bool:
    """Return whether the brief may be due. With a prompt, it is only on a host that may have refused it earlier."""
    return event.type != "prompt" or bool(no_context_events_of(event.host))


def picked_up_at(ctx: AppContext, event: Event) -> float:
    """Return when the main agent's context was compacted or resumed, if that is how it last began, or else 0."""
    if not ctx.has_checkout or event.agent or not may_open_a_context(ctx, event):
        return 0
    from hardwon.store.journal import timeline

    opening = timeline.last_opening(ctx.store, event.session) if event.type == "prompt" else event
    if opening is None or opening.text == "clear":
        return 0
    return opening.time if opening.type == "compaction" or opening.text.startswith(("resume", "fork")) else 0


def has_failed(_: AppContext, event: Event) -> bool:
    return bool(event.signatures)


def may_have_been_told_something(ctx: AppContext, event: Event) -> bool:
    """Return whether a person has just spoken, or may have news. On a server, a prompt is only what a client says."""
    return ctx.has_checkout and not event.agent and (event.type != "tool" or event.tool.endswith("remember"))


def rules_that_name_it(ctx: AppContext, event: Event) -> list[str]:
    """Return the ids of the rules that name what an agent is doing, or what it is asked to."""
    from hardwon.store.memories import rules

    if event.host == RUN_HOST or not (wordings := rules.wordings(ctx.store, ctx.repository)):
        return []
    from hardwon.recall.subjects import names_any, subjects_of

    subjects = subjects_of(event)
    return [name for name, words in wordings if names_any(words, subjects)]


def may_break_a_rule(ctx: AppContext, _: Event) -> bool:
    return ctx.has_checkout and ctx.home.has_checks()
