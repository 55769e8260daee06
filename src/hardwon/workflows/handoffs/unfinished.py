"""Finds unfinished work, by comparing what the journal says was done with what the checkout holds."""

import re
from collections.abc import Sequence

from hardwon.learn.handoffs.checks import latest_checks
from hardwon.learn.handoffs.file_changes import marks_in
from hardwon.learn.handoffs.open_ends import cut_off_turn, todo_calls, todos_after
from hardwon.model.handoffs.footprints import FileMark, held_by
from hardwon.model.handoffs.handoff import CheckResult, Handoff
from hardwon.model.journal.events import RUN_HOST, Event
from hardwon.workflows.core.context import AppContext
from hardwon.workspace import changes
from hardwon.workspace.history import GitHistory
from hardwon.workspace.locate import has_git

_ASKS = r"[?\uff1f](?:[\s*)]|\Z)"


def unfinished_in(
    ctx: AppContext, events: Sequence[Event], history: GitHistory, *, if_in_doubt: bool = False
) -> Handoff | None:
    """Return a handoff if these events left changes uncommitted, a check failing, or a to-do list in mid-turn.

    With `if_in_doubt`, an open to-do list, a turn that was cut off or a question without an answer is enough.
    """
    marks = marks_in(events)
    left, checks = uncommitted(marks, history), standing_checks(ctx, events)
    is_unchecked = bool(marks) and has_git(history.checkout) and not changes.answers(history)
    if is_unchecked and not if_in_doubt:
        return None
    left = all_of(marks) if is_unchecked else left
    signs = _signs_of_more_to_do(events, marks, history)
    open_ends = signs if len(signs) > 1 or if_in_doubt else []
    if not left and not open_ends and all(check.passed for check in checks):
        return None
    open_ends += [mark.event for mark in left]
    checks = with_staleness(checks, marks, history)
    # A stale failure is part of the story only of a session whose changes are still here.
    checks = [check for check in checks if check.passed or not check.is_stale or _belongs(check.event, left)]
    failures = [check.event for check in checks if not check.passed]
    if not open_ends and all(event.host == RUN_HOST for event in failures):
        return None
    from hardwon.learn.handoffs.from_events import handoff_from

    handoff = handoff_from(events, [*open_ends, *failures], paths_of(left), checks)
    unseen = set(changes.dirty_files(history)).difference(handoff.uncommitted)
    return handoff._replace(is_unchecked=is_unchecked, changed_unseen=len(unseen))


def uncommitted(marks: dict[str, list[FileMark]], history: GitHistory) -> list[FileMark]:
    """Return the marks whose changes are still uncommitted.

    A file that someone else has changed since its marks were committed or undone does not count.
    """
    dirty = [path for path in changes.dirty_files(history) if path in marks] if marks else []
    left = []
    for path, change in changes.uncommitted_in(history, dirty).items():
        left += held_by(change, marks[path])
        unknown = (mark for mark in marks[path] if not mark.is_known)
        left += [mark for mark in unknown if path not in changes.committed_since(history, mark.event)]
    return left


def all_of(marks: dict[str, list[FileMark]]) -> list[FileMark]:
    return [mark for in_file in marks.values() for mark in in_file]


def paths_of(marks: Sequence[FileMark]) -> list[str]:
    """Return the marks' files, the one that was last changed first."""
    return list(dict.fromkeys(mark.path for mark in sorted(marks, key=lambda mark: -mark.event.time)))


def standing_checks(ctx: AppContext, events: Sequence[Event], *, past_commits: bool = False) -> list[CheckResult]:
    """Return the latest result of each check, less the failures that have been got past since."""
    checks = latest_checks(events, past_commits=past_commits)
    if all(check.passed for check in checks):
        return checks
    from hardwon.workflows.handoffs.cured import without_the_cured

    return without_the_cured(ctx, checks, events)


def with_staleness(
    checks: Sequence[CheckResult], marks: dict[str, list[FileMark]], history: GitHistory
) -> list[CheckResult]:
    """Return the checks, each marked if files have changed since it ran."""
    return [check._replace(is_stale=_is_stale(check, marks, history)) for check in checks]


def _signs_of_more_to_do(events: Sequence[Event], marks: dict[str, list[FileMark]], history: GitHistory) -> list[Event]:
    """Return the last step of a turn that was cut off, the last change to an open to-do list, or a closing question.

    One alone proves little: people quit in mid-turn, and agents forget to tick off. None counts once someone else has
    committed or undone the work.
    """
    own = [event for event in events if event.host != RUN_HOST]
    own = [event for event in own if event.session == own[-1].session]
    if not own or own[-1].commit not in ("", history.checkout.commit):
        return []
    calls, turn = todo_calls(own), cut_off_turn(own)
    asked_at = max((event.time for event in own if event.type == "prompt"), default=0)
    is_listed = calls and calls[-1].time >= asked_at and any(item.is_open for item in todos_after(calls))
    edited = [mark.event for mark in all_of(marks) if mark.event in turn]
    ends_in_a_commit = len(turn) > 1 and turn[-1].commit != turn[-2].commit
    is_settled = edited and not is_listed and (ends_in_a_commit or edited[-1].commit == history.checkout.commit)
    last_words = [] if turn else [event for event in own if event.type == "message" and not event.agent][-1:]
    question = [event for event in last_words if re.search(_ASKS, event.text[-300:]) and not is_listed]
    return [*([] if is_settled else turn[-1:]), *(calls[-1:] if is_listed else []), *question]


def _belongs(run: Event, left: Sequence[FileMark]) -> bool:
    return any(mark.event.session == run.session for mark in left) and any(
        mark.event.commit == run.commit for mark in left
    )


def _is_stale(check: CheckResult, marks: dict[str, list[FileMark]], history: GitHistory) -> bool:
    """Return whether files have changed since a check ran.

    A commit changes no file, so it leaves a check as fresh as it was. Where git is silent, only the marked files tell.
    """
    ran_at = check.event.time
    if any(in_file[-1].event.time > ran_at for in_file in marks.values()):
        return True
    watched = {*marks, *changes.dirty_files(history), *changes.committed_since(history, check.event)}
    return changes.last_written(history.root, watched) > ran_at
