"""Decides whether a memory may be recalled at once, must wait for a person, or is held as an attempt to steer."""

import re
from fnmatch import fnmatchcase

from hardwon.model.actors import Actor
from hardwon.model.errors import NotAllowed
from hardwon.model.journal.events import ENTIRE_HOST
from hardwon.model.memories.memory import Memory, Status
from hardwon.model.settings import Settings
from hardwon.privacy.screening import is_standing_order, steering_in
from hardwon.runs.risk.rating import rate, risk_added, risk_of

_ONLY_DESCRIBES = (
    r"(?i)^[^,;]*\b(?:is|are) (?:blocked|rejected|refused|forbidden)\b[^,;:`]*$"
    r"|^the (?:[\w-]+ ){0,2}(?:fixture|job|script|pipeline|workflow) (?:runs|calls) [^,;]*$"
)


def status_of(memory: Memory, settings: Settings, actor: Actor) -> tuple[Status, str]:
    """Return the status that a new version of a memory gets, and the reason for any but "active"."""
    if steering := steering_in(memory.wording):
        return "quarantined", f"steering: it {steering}"
    if memory.authority == "external":
        return "pending", "untrusted: it comes from outside"
    if actor.is_person:
        return "active", ""
    if memory.details.get("grade") == "suspect":
        return "rejected", f"suspect: {memory.details['grade_notes'][0]}"
    # A pass proves the outcome, and never that the way there was safe.
    if risk := _risk_in(memory):
        return "pending", f"risky: it {risk}"
    if memory.details.get("hearsay"):
        return "pending", _why_hearsay(memory)
    if memory.kind == "policy":
        return "pending", "policy: only a person sets one"
    if loosening := _loosening_in(memory):
        return "pending", f"loosening: it {loosening}"
    if not memory.derived and is_standing_order(memory._replace(check="").wording):
        return "pending", "standing order: only a person gives one"
    if missing := [name for name in memory.details.get("not_found", ()) if name.startswith("commit ")]:
        return "pending", f"unfounded: it cites {missing[0]}, which does not exist"
    return ("pending", "new: the mode is suggest") if settings.reviews_everything else ("active", "")


def check_allowed(memory: Memory, settings: Settings, actor: Actor) -> None:
    """Raise NotAllowed if an agent is saving a pinned memory, or one outside the kinds and paths allowed to it."""
    if actor.kind != "agent":
        return
    if memory.pinned:
        raise NotAllowed("Only a person can pin a memory.", "Save it unpinned, or ask them to run `hardwon pin`.")
    remedy = "The limits are under [agents] in Hardwon's configuration; a person can save it."
    if memory.kind not in settings.agents_kinds:
        raise NotAllowed(f"Agents may not save a {memory.kind} here.", remedy)
    paths = [memory.near, *(anchor.path for anchor in memory.anchors)]
    paths += memory.cited("file")
    for path in filter(None, paths):
        if not all(any(_is_under(path, glob) for glob in globs) for globs in settings.agents_paths):
            raise NotAllowed(f"Agents may not save memories about {path}.", remedy)


def _why_hearsay(memory: Memory) -> str:
    if memory.details.get("conditions", {}).get("host") == ENTIRE_HOST:
        return "untrusted: it comes from a session in the repository's refs"
    return "reported: only CI's runs count as evidence without review"


def _is_under(path: str, glob: str) -> bool:
    return fnmatchcase(path + "/", glob.strip("/") + "/*") or fnmatchcase(path + "/", glob)


def _loosening_in(memory: Memory) -> str:
    """Return what a quotation, its gloss or a host's note would loosen. A permission was likely for one occasion."""
    if not memory.quote and "noted_by" not in memory.details:
        return ""
    from hardwon.govern.rules.loosening import loosening_in

    return loosening_in(f"{memory.quote}\n{memory.text}")


def _risk_in(memory: Memory) -> str:
    if memory.remedy:
        return risk_added(memory.remedy, memory.details.get("command", ""))
    if memory.derived and (steps := memory.details.get("steps")):  # they are commands, and nobody chose to advise them
        return next((risk.reason for step in steps for risk in rate(step)), memory.details.get("risk", ""))
    return next(filter(None, map(risk_of, _commands_in(memory))), "")


def _commands_in(memory: Memory) -> list[str]:
    """Return the commands that a memory recommends. A warning or a story may name a dangerous one without doing so."""
    if memory.derived or not memory.rules.advises:
        return []
    sentences = re.split(r"(?<=[.!?]) +", memory.text)
    advice = [sentence for sentence in sentences if memory.kind != "fact" or not re.search(_ONLY_DESCRIBES, sentence)]
    steps = [*advice, *memory.details.get("steps", ())]
    return [*steps, *re.findall(r"`([^`]+)`", "\n".join(steps))]
