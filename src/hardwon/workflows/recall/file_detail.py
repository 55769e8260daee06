"""Gathers what is known of one file, and lists the files that agents have edited."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from hardwon.model import paging
from hardwon.model.errors import BadInput
from hardwon.model.paging import Page
from hardwon.privacy.text import readable
from hardwon.recall.companions import Companion
from hardwon.store.journal import event_search, sessions
from hardwon.store.journal.event_search import EventPlace, FileUse
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.recall import timelines
from hardwon.workflows.recall.timelines import SessionOutline
from hardwon.workflows.recall.why import companions

_FILES_ON_A_PAGE, _MOST_SESSIONS = 50, 200


class EditedFile(NamedTuple):
    """A file, with how much it has been edited."""

    path: str
    sessions: int
    edits: int
    edited_at: float


class FileVisit(NamedTuple):
    """What one session did with a file."""

    outline: SessionOutline
    first: EventPlace  # edit or, if it made none, read
    edits: int


class FileDetail(NamedTuple):
    """A file's companions and the sessions that touched it. `listing` has its memories."""

    is_lacking: bool  # there is a checkout, and the file is not in it
    companions: list[Companion]
    visits: list[FileVisit]  # those that edited it first, and then the latest
    sessions: int  # that touched it, which may be more than `visits` holds


def edited_files(ctx: AppContext, part: str, number: int, *, everyone_s: bool) -> Page[EditedFile]:
    """Return one page of the edited files that have `part` in their path, those that most sessions edited first."""
    edits = defaultdict(list)
    for use in event_search.file_uses(ctx.store, ctx.repository, timelines.owner_shown(ctx, everyone_s)):
        if part.strip().casefold() in use.path.casefold():
            edits[use.path].append(use.place)
    found = [
        EditedFile(path, len({place.session for place in places}), len(places), places[0].time)
        for path, places in edits.items()
    ]
    return paging.cut_from(sorted(found, key=lambda file: (-file.sessions, -file.edits)), number, _FILES_ON_A_PAGE)


def detail_of(ctx: AppContext, path: str, *, everyone_s: bool) -> FileDetail:
    """Return a file's detail, by its path from the top. The file need not be in this checkout, or in the repository."""
    path, by_session, together = readable(path), defaultdict(list), []
    for use in event_search.file_uses(ctx.store, ctx.repository, timelines.owner_shown(ctx, everyone_s), path):
        by_session[use.place.session].append(use)
    ranked = sorted(by_session.values(), key=lambda uses: not any(use.is_edit for use in uses))
    is_here = False
    with suppress(BadInput):  # it is outside the repository
        together = companions(ctx._replace(folder=""), path)
        is_here = os.path.lexists(os.path.join(ctx.checkout.root, path))
    visits = filter(None, (_visit(ctx, uses) for uses in ranked[:_MOST_SESSIONS]))
    return FileDetail(ctx.has_checkout and not is_here, together, list(visits), len(ranked))


def _visit(ctx: AppContext, uses: Sequence[FileUse]) -> FileVisit | None:
    edits, session = [use for use in uses if use.is_edit], sessions.get(ctx.store, uses[0].place.session)
    return FileVisit(timelines.outline(ctx, session), (edits or uses)[-1].place, len(edits)) if session else None
