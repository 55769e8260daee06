"""Words a handoff, or a session's own working memory, for an agent: fenced as data, screened, and within a budget."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hardwon.model.clock import age
from hardwon.model.handoffs.handoff import CheckResult, Handoff, Request
from hardwon.model.recall import fence
from hardwon.model.record import Record
from hardwon.model.wording import plural, shorten
from hardwon.privacy.screening import WITHHELD, steering_in
from hardwon.recall.citing import count_tokens
from hardwon.recall.push import Push


class _Size(Record):
    """How fully a handoff is worded."""

    most: int  # entries of a kind
    line: int  # characters
    request: int  # characters of a main request, which is cut last


_SIZES = (
    _Size(30, 400, 5000),
    _Size(10, 400, 5000),
    _Size(8, 300, 3600),
    _Size(6, 240, 2400),
    _Size(5, 200, 1500),
    _Size(4, 160, 1000),
    _Size(3, 140, 700),
    _Size(2, 120, 500),
    _Size(2, 100, 360),
    _Size(1, 100, 240),
    _Size(1, 80, 140),
    _Size(1, 60, 60),
)
_Entry = tuple[str, str, str]  # a label, a whole text, and what is shown of it
_LONGEST_SCREENED = 40_000


def compose_handoff(handoff: Handoff, budget: int) -> Push | None:
    """Return the fullest wording of a handoff that fits the budget, or None if none does."""
    name, last = handoff.sessions[0], handoff.last
    heading = (
        f"{name}, handoff: unfinished work in this worktree; {shorten(last.host, 30)} session, {age(last.time)}. "
        "It may have no bearing on a new task. In full: hardwon resume"
    )
    about = next((request.text for request in handoff.requests), ", ".join(handoff.uncommitted))
    notice = f"Hardwon handed over unfinished work from {name}: {_screened(about, shorten(about, 110))}"
    return _fitted(handoff, heading, notice.rstrip(": "), budget)


def compose_working_memory(state: Handoff, budget: int) -> Push | None:
    """Return the fullest wording of a session's own state that fits the budget, or None if none does."""
    heading = f"{state.sessions[0]}, working memory: where this session's own work stands, from its recorded steps."
    return _fitted(state, heading, "Hardwon gave this session its working memory back.", budget)


def _fitted(handoff: Handoff, heading: str, notice: str, budget: int) -> Push | None:
    for size in _SIZES:
        entries = [entry for entry in _entries(handoff, size) if entry[1]]
        if count_tokens("".join(f"| {label}: {shown}\n" for label, _, shown in entries)) > budget:
            continue  # before the screening, which costs more
        lines = [f"| {label}: {_screened(text, shown)}".replace("\n", "\n|   ") for label, text, shown in entries]
        if (tokens := count_tokens(text := fence.wrap("\n".join([heading, *lines])))) <= budget:
            return Push(text, notice, {handoff.sessions[0]: tokens})
    return None


def _entries(handoff: Handoff, size: _Size) -> Iterator[_Entry]:
    yield from _requests(handoff.requests, size)
    yield from _short(_todos(handoff, size.most), size)
    yield from _short((("Committed", subject) for subject in handoff.commits[-size.most :]), size)
    files, left_out = [shorten(path, 120) for path in handoff.uncommitted], len(handoff.uncommitted) - 3 * size.most
    listed = ", ".join(files[: 3 * size.most]) + (f" and {plural(left_out, 'other file')}" if left_out > 0 else "")
    if listed and handoff.changed_unseen:
        listed += (
            f"; the checkout has {plural(handoff.changed_unseen, 'more changed file')}, not seen to be this work's"
        )
    yield "Changed, and perhaps committed" if handoff.is_unchecked else "Uncommitted", listed, listed
    yield from _short(_checks(handoff, size.most), size)
    said = _both_ends(handoff.last_words, max(size.request // 2, 60))
    yield "The agent last said", handoff.last_words, said
    cut = [("Open question", text) for text in handoff.questions[-size.most :]]
    cut += [("The agent meant to do", text) for text in handoff.next_steps[: size.most]]
    yield from _short(((label, text) for label, text in cut if said.count("…") and text not in said), size)
    steps = "\n".join(shorten(step, size.line) for step in handoff.last_steps[-min(size.most, 10) :])
    yield "The turn has not ended. Its last steps", steps, steps


def _short(entries: Iterable[tuple[str, str]], size: _Size) -> Iterator[_Entry]:
    return ((label, text, shorten(text, size.line)) for label, text in entries)


def _screened(text: str, shown: str) -> str:
    """Return what is shown of a text, or a placeholder if either tries to steer. Neither has been through the gate."""
    return WITHHELD if _steers(text[:_LONGEST_SCREENED]) or _steers(shown) else shown


@lru_cache(maxsize=256)
def _steers(text: str) -> bool:
    return bool(steering_in(text))


def _requests(requests: list[Request], size: _Size) -> Iterator[_Entry]:
    """Yield the first request, the latest plan and prompt, and as many corrections and others as there is room for."""
    latest = {request.event.type: request for request in requests if request.event.type != "tool"}
    main = [*requests[:1], *latest.values()]
    corrections = [request for request in requests if request.is_a_correction]
    kept = [*main, *corrections[-size.most :], *requests[-size.most - 1 :]]
    left_out = [request for request in requests if request not in kept]
    # The main ones have a share each, and the rest one between them.
    others = [request for request in requests if request in kept and request not in main]
    lengths = _shares([len(each.text) for each in others], size.request)
    shares = {each.event.id: length for each, length in zip(others, lengths, strict=True)}
    for request in requests:
        if request in left_out[:1]:
            yield "Left out", (count := plural(len(left_out), "later request")), count
        if request in kept:
            if size.most > 1:
                yield (
                    "The agent had said",
                    request.answers,
                    _both_ends(request.answers, size.request * min(size.most, 10) // 10),
                )
            shown = _both_ends(request.text, max(shares.get(request.event.id, size.request), size.line))
            yield _label(request, is_first=request is requests[0]), request.text, shown


def _label(request: Request, *, is_first: bool) -> str:
    if request.event.type == "plan":
        return "Approved plan"
    if request.event.type == "tool":
        return "Chose"
    if request.event.type == "rejection":
        return "Refused a call, and said"
    return "Asked" if is_first else "Then asked"


def _both_ends(text: str, limit: int) -> str:
    """Return a text without blank lines, and without its middle if it is too long.

    A request often ends with what is still open. Of a document, such as a plan, each section keeps its opening.
    """
    line = "\n".join(filter(None, (" ".join(part.split()) for part in text.splitlines())))
    if len(line) <= limit:
        return line
    sections = re.split(r"\n(?=#{1,4} )", re.sub(r"(?s)```.*?```", "(code)", text))
    if 2 < len(sections) <= limit // 40:
        return "\n".join(map(shorten, sections, _shares([len(section) for section in sections], limit - len(sections))))
    return f"{line[: limit // 2].rstrip()} … {line[-(limit // 2 - 3) :].lstrip()}"


def _shares(lengths: list[int], room: int) -> list[int]:
    """Share room out evenly, giving what the short do not need to the long."""
    left = len(lengths)
    for length in sorted(lengths):
        if length * left > room:
            return [min(each, room // left) for each in lengths]
        room, left = room - length, left - 1
    return lengths


def _checks(handoff: Handoff, most: int) -> Iterator[tuple[str, str]]:
    failed = [check for check in handoff.checks if not check.passed]
    for check in failed[-most:]:
        label = "Failed, and files have changed since" if check.is_stale else "Still fails"
        yield (
            "Failed, perhaps from how it was run and not the code" if check.may_not_be_the_code else label,
            _run(check),
        )
        errors = [*dict.fromkeys(signature.without_prose for signature in check.event.signatures)]
        yield from (("Error", error) for error in errors[: most // 2 + 1])
        yield "Known remedy", check.remedy
    passed = "Passed when last run" if handoff.is_unchecked else "Passed on these files"
    for check in [check for check in handoff.checks if check.passed][-(most // 2 + 1) :]:
        yield "Passed, but files have changed since" if check.is_stale else passed, _run(check)
    yield from (("Tried", attempt) for attempt in handoff.tried[-most:])


def _todos(handoff: Handoff, most: int) -> Iterator[tuple[str, str]]:
    to_do = [item for item in handoff.todos if item.is_open]
    if handoff.is_list_old:
        yield "Open on an earlier turn's list, and perhaps done since", "; ".join(item.text for item in to_do)
        return
    if to_do and most > 2:
        yield "Ticked off", "; ".join(item.text for item in handoff.todos if not item.is_open)
    for item in to_do[: 2 * most]:
        yield {"in_progress": "To do, begun", "blocked": "To do, blocked"}.get(item.status, "To do"), item.text
    yield "To do", f"and {len(to_do) - 2 * most} more" if len(to_do) > 2 * most else ""


def _run(check: CheckResult) -> str:
    commit = check.event.commit
    return f"`{shorten(check.command, 120)}`" + (f" (on top of {commit[:7]})" if commit else "")
