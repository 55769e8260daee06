"""Says where to look for a task: the files that it is likely to touch, each with its reason, and the closest work."""

import os
from collections.abc import Iterable, Sequence
from functools import partial

from hardwon.model.clock import age
from hardwon.model.errors import BadInput
from hardwon.model.memories.memory import Memory
from hardwon.model.recall import fence
from hardwon.model.record import Record
from hardwon.model.wording import shorten
from hardwon.privacy.text import readable
from hardwon.recall.applicability import is_credible, is_in_scope, with_applicability
from hardwon.recall.citing import count_tokens, line
from hardwon.recall.places import Place, PlaceRanking, rank_places
from hardwon.recall.push import Push, as_push
from hardwon.store.memories import memories
from hardwon.workflows.core.context import AppContext
from hardwon.workflows.core.redaction import redactor_of
from hardwon.workspace.history import GitHistory

_MOST_PRECEDENTS, _MOST_PUSHED, _LONGEST_PRECEDENT = 3, 5, 260


class Pointer(Record):
    """A file to look at, and why."""

    path: str
    reason: str


class Directions(Record):
    """The files to look at for a task, and the past work that is most like it, each with the best first."""

    files: list[Pointer]
    precedents: list[Memory]


def where(ctx: AppContext, task: str, limit: int = 5) -> Directions:
    """Return the files and the precedents for a task, and log the precedents as read."""
    from hardwon.workflows.core.audit import note_reads

    if not isinstance(task, str) or not task.strip() or type(limit) is not int or limit < 1:
        raise BadInput("`where` takes a task, and a limit above 0.", 'Try `hardwon where "add a payment method"`.')
    history = GitHistory(ctx.checkout)
    ranking = _ranked_on_request(ctx, task)
    closest = _closest(ctx, ranking.precedents)
    note_reads(ctx, closest)
    files = [Pointer(place.path, _reason(ctx, place)) for place in ranking.places[:limit]]
    return Directions(files, [with_applicability(ctx.store, memory, history) for memory in closest])


def pointers_for(ctx: AppContext, task: str, budget: int) -> Push | None:
    """Return the pointers for an agent that has asked, however strong the evidence, and log them."""
    from hardwon.workflows.core.audit import note_brief

    if push := pointers_push(ctx, _ranked_on_request(ctx, task), budget):
        note_brief(ctx, push.costs)
    return push


def ranked(ctx: AppContext, task: str, tracked: Iterable[str] = ()) -> PlaceRanking:
    """Return the ranking of this checkout's files for a task, which must have been redacted."""
    return rank_places(ctx.store, ctx.repository, task, partial(_is_a_file, ctx.checkout.root), tracked)


def pointers_push(ctx: AppContext, ranking: PlaceRanking, budget: int) -> Push | None:
    """Return the first few files and the closest precedent that still holds, worded for an agent; or None."""
    from hardwon.privacy.screening import steering_in

    if not (precedent := next(filter(partial(_still_holds, ctx), _closest(ctx, ranking.precedents)), None)):
        return None
    places = [place for place in ranking.places[:_MOST_PUSHED] if not steering_in(place.path)]
    closest = f"The closest past work: {line(precedent, _LONGEST_PRECEDENT)}"
    for count in range(len(places), 0, -1):
        files = (f"| {shorten(place.path, 200)}: {_reason(ctx, place, precedent)}" for place in places[:count])
        text = "\n".join(("Files that like work has touched, which may or may not matter here:", *files, closest))
        if count_tokens(fence.wrap(text)) <= budget and (push := as_push([(precedent, text)])):
            return push._replace(
                notice=f"Hardwon pointed to {shorten(_listed(places[:count]), 110)}, from {precedent.id}"
            )
    return None


def _ranked_on_request(ctx: AppContext, task: str) -> PlaceRanking:
    """Return the ranking with every tracked file in the running, which would be too slow for a hook."""
    tracked = GitHistory(ctx.checkout).tracked_files()
    return ranked(ctx, redactor_of(ctx.settings).redact(readable(task), limit=20_000), tracked)


def _listed(places: Sequence[Place]) -> str:
    return ", ".join(os.path.basename(place.path) for place in places)


def _reason(ctx: AppContext, place: Place, shown: Memory | None = None) -> str:
    """Return why a file is named. A precedent that is `shown` beside it is only referred to."""
    reasons = ["its name fits"] * place.is_named
    if closest := next(iter(_closest(ctx, place.voters)), None):
        deed = "named in" if closest.kind == "finding" else "changed for"
        work = f'"{shorten(closest.title, 60 if shown else 100)}"' + ("" if shown else f" ({age(closest.created_at)})")
        more = f" and {len(place.voters) - 1} like it" if place.voters[1:] else ""
        work = f"a finding on {work}" if closest.kind == "finding" else work
        reasons.insert(0, f"{deed} {'the work below' if shown and shown.id == closest.id else work}{more}")
    return "; ".join(reasons) or "changed by like work"


def _closest(ctx: AppContext, names: Sequence[str]) -> list[Memory]:
    """Return the first few that can be shown. A change or a cause tells more than a tour of the code."""
    found = memories.get_many(ctx.store, names[:_MOST_PRECEDENTS])
    usable = (each for each in found if is_in_scope(each, ctx.checkout) and is_credible(ctx.store, each))
    return sorted(usable, key=lambda each: each.details.get("finding") == "explanation")


def _still_holds(ctx: AppContext, memory: Memory) -> bool:
    if not any(anchor.name for anchor in memory.anchors):
        return True
    from hardwon.workspace.anchoring import all_hold

    return all_hold(memory.anchors, ctx.checkout.root)


def _is_a_file(root: str, path: str) -> bool:
    return bool(root) and os.path.isfile(os.path.join(root, path))
