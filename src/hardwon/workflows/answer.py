"""What a hook says back about an event that it has just recorded."""

from collections.abc import Collection
from contextlib import suppress

from hardwon.home import presence
from hardwon.model.errors import StoreError
from hardwon.model.events import Event
from hardwon.model.wording import plural
from hardwon.recall.push import Push
from hardwon.store import recalls
from hardwon.store.recalls import Recall
from hardwon.workflows.here import Here
from hardwon.workspace.history import History

_GIT_SECONDS = 0.4
_REMEMBER = "remember:"


def answer(here: Here, event: Event, *, repeat: bool = False) -> Push | None:
    """With `repeat`, it says again what this context has been told."""
    if event.type == "prompt":
        return _save_rule(here, event) if event.text.lstrip().lower().startswith(_REMEMBER) else None
    if event.type == "session_start":
        return _mention_review(here)
    context = recalls.context_of(here.store, event)
    said = set() if repeat else recalls.already_pushed(here.store, event.session, context)
    if (push := advise(here, event, {memory for memory, moment in said if moment == "failure"})) is None:
        return None
    entry = Recall(event.time, "", "failure", "agent", event.session, context, event.id, 0, here.settings.pushes)
    with suppress(StoreError), here.store.transaction():
        for memory, tokens in push.costs.items():
            recalls.log(here.store, entry._replace(memory=memory, tokens=tokens))
    return push if here.settings.pushes else None


def advise(here: Here, event: Event, skip: Collection[str] = ()) -> Push | None:
    from hardwon.recall.fixes import find_fixes
    from hardwon.recall.push import compose

    signatures = event.reading.signatures if event.reading else ()
    hits = find_fixes(here.store, here.repository, History(here.checkout, _GIT_SECONDS), event.command, signatures)
    return compose([hit for hit in hits if hit.memory.id not in skip])


def _save_rule(here: Here, prompt: Event) -> Push | None:
    from hardwon.workflows.remember import remember_prompt

    if not (text := prompt.text.lstrip()[len(_REMEMBER) :].strip()):
        return None
    memory = remember_prompt(here._replace(actor=presence.person()), text, prompt)
    held = "" if memory.status == "active" else f", but it is {memory.status} ({memory.status_reason})"
    return Push("", f"Hardwon saved this as your personal rule {memory.id}{held}.", {})


def _mention_review(here: Here) -> Push | None:
    from hardwon.govern.review import queue

    waiting = queue(here.store, here.repository, here.settings)
    counts = ((len(waiting.proposals), "proposal"), (len(waiting.conflicts), "conflict"))
    said = " and ".join(plural(count, noun) for count, noun in counts if count)
    return Push("", f"Hardwon has {said} for you: hardwon review", {}) if said else None
