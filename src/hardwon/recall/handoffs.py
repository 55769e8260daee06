"""Words a handoff for an agent: fenced as data, screened, and within a budget."""

from collections.abc import Iterator

from hardwon.model.clock import age
from hardwon.model.handoffs.handoff import CheckResult, Handoff
from hardwon.model.recall import fence
from hardwon.model.wording import plural, shorten
from hardwon.privacy.screening import steering_in
from hardwon.recall.citing import count_tokens
from hardwon.recall.push import Push

_SIZES = ((8, 400), (3, 220), (2, 140), (1, 100), (1, 60))  # entries of a kind, and characters of a line
_WITHHELD = "(withheld, as it reads as an attempt to steer)"


def compose_handoff(handoff: Handoff, budget: int) -> Push | None:
    """Return the fullest wording of a handoff that fits the budget, or None if none does."""
    name, last = handoff.sessions[0], handoff.last
    heading = (
        f"{name}, handoff: unfinished work in this worktree; {shorten(last.host, 30)} session, {age(last.time)}. "
        "It may have no bearing on a new task. In full: hardwon resume"
    )
    for most, length in _SIZES:
        lines = [f"| {label}: {_screened(text, length)}" for label, text in _entries(handoff, most) if text]
        if (tokens := count_tokens(text := fence.wrap("\n".join([heading, *lines])))) <= budget:
            about = _screened(next(iter(handoff.asked), ", ".join(handoff.uncommitted)), 110)
            return Push(text, f"Hardwon handed over unfinished work from {name}: {about}".rstrip(": "), {name: tokens})
    return None


def _screened(text: str, length: int) -> str:
    """Return the text shortened, or a placeholder if it tries to steer. None of it has been through the gate."""
    return _WITHHELD if steering_in(text[:4000]) or steering_in(shorten(text, length)) else shorten(text, length)


def _entries(handoff: Handoff, most: int) -> Iterator[tuple[str, str]]:
    yield from (("Asked", request) for request in handoff.asked[:1])
    yield from (("Then asked", request) for request in handoff.asked[1:][-most:])
    files, failed = handoff.uncommitted, [check for check in handoff.checks if not check.passed]
    more = f" and {plural(len(files) - 3 * most, 'other file')}" if len(files) > 3 * most else ""
    yield "Uncommitted", ", ".join(files[: 3 * most]) + more
    for check in failed[-most:]:
        yield "Failed, and files have changed since" if check.is_stale else "Still fails", _run(check)
        yield from (("Error", signature.without_prose) for signature in check.event.signatures[:most])
    for check in [check for check in handoff.checks if check.passed][-most:]:
        yield "Passed, but files have changed since" if check.is_stale else "Passed on these files", _run(check)
    yield from (("Tried", attempt) for attempt in handoff.tried[-most:])
    yield "The agent last said", handoff.last_words
    yield from (("Open question", question) for question in handoff.questions[-most:])
    yield from (("The agent meant to do", step) for step in handoff.next_steps[:most])
    yield "Left to do", _left_to_do(handoff)


def _run(check: CheckResult) -> str:
    commit = check.event.commit
    return f"`{shorten(check.command, 120)}`" + (f" (on top of {commit[:7]})" if commit else "")


def _left_to_do(handoff: Handoff) -> str:
    if any(not check.passed and not check.is_stale for check in handoff.checks):
        return "get the failing check to pass"
    if any(check.is_stale for check in handoff.checks):
        return "run the stale checks again"
    return "review the uncommitted changes" if handoff.checks else "check the changes, as no check was seen to run"
