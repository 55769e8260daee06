"""Reads a repository's issues, pull requests and review comments from GitHub. Only ever on request."""

import os
import re
import time
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from hardwon.learn.knowledge.discussions import discussion_memory, updated_at
from hardwon.model.clock import DAY, iso
from hardwon.model.errors import BadInput
from hardwon.remote.github import PUBLIC_API, GitHub, GitHubError
from hardwon.store import knowledge
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workflows.knowledge import admit
from hardwon.workflows.knowledge.indexing import ready_to_index
from hardwon.workspace.locate import remotes_of

_LISTS = {"issues": {"state": "all"}, "pulls/comments": {}}  # the first has the pull requests too
_FURTHEST_BACK, _MOST_PAGES = 365 * DAY, 30


class GitHubReport(NamedTuple):
    """How many memories changed, how many of those came from outsiders, and whether all pages were read."""

    changed: int
    outsiders: int  # of those
    complete: bool


def index_github(ctx: AppContext, name: str = "", api: str = "") -> GitHubReport:
    """Index the issues, pull requests and review comments that have changed since the last run.

    The oldest changes come first and each page is saved, so a run that stops loses nothing.
    """
    ctx = ready_to_index(ctx)
    store, repository, redact = ctx.store, ctx.repository, redactor_of(ctx.settings).redact
    github = GitHub(api or PUBLIC_API, (os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN", "")).strip())
    name = _name_on(github, ctx, name)
    can_push = cache(partial(github.can_push, name))
    changed, outsiders, complete = 0, 0, True
    for listing, query in _LISTS.items():
        since = knowledge.mark(store, repository, "github", listing) or str(iso(time.time() - _FURTHEST_BACK))
        pages = github.pages(f"repos/{name}/{listing}", **query, sort="updated", direction="asc", since=since)
        for count, items in enumerate(islice(pages, _MOST_PAGES), start=1):
            try:
                found = [memory for item in items if (memory := discussion_memory(item, redact, can_push))]
                since = max([since, *(str(iso(updated_at(item))) for item in items)])
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                raise GitHubError("GitHub sent an item that lacks its usual fields.", "Check the address.") from error
            changed += admit.admit(ctx, [memory for memory in found if memory.authority != "external"])
            outsiders += admit.admit(ctx, [memory for memory in found if memory.authority == "external"])
            with store.transaction():
                knowledge.set_mark(store, repository, "github", listing, state=since)
                knowledge.set_mark(store, repository, "github", state=store.digest(github.host, name))
            complete &= count < _MOST_PAGES
    return GitHubReport(changed + outsiders, outsiders, complete)


def _name_on(github: GitHub, ctx: AppContext, given: str) -> str:
    """Return the repository's OWNER/NAME. Issues are known by their numbers, so it must be the same at every run."""
    remotes = (remote.partition("/") for remote in remotes_of(ctx.checkout))
    names = [given.lower()] if given else [name for host, _, name in remotes if host == github.host]
    if not names or not all(re.fullmatch(r"\w[\w-]*/(?!\.+$)[\w.-]+", name, re.ASCII) for name in names):
        raise BadInput(f"No repository on {github.host} is named.", "Give it as `--repo OWNER/NAME`.")
    earlier = knowledge.mark(ctx.store, ctx.repository, "github")
    for name in names:
        if earlier in ("", ctx.store.digest(github.host, name)):
            return name
    raise BadInput("This repository's issues were read from another place before.", "Give that one with --repo.")
