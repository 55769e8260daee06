"""Summarises each finished piece of work that changed something, from its events and its closing message."""

import re
from collections.abc import Iterator, Sequence

from hardwon.learn.sessions.findings import reasons_for
from hardwon.learn.sessions.prose import is_chatter, passages_in, sentences_in
from hardwon.learn.sessions.sources import changed_files, drawn_from
from hardwon.learn.sessions.turns import Work, intent_of, turns_in
from hardwon.model.ids import fingerprint
from hardwon.model.journal.events import Event
from hardwon.model.memories.details import Details
from hardwon.model.memories.memory import Anchor, Memory
from hardwon.model.wording import plural, shorten
from hardwon.privacy.screening import is_standing_order
from hardwon.runs.commands.programs import CHECKS
from hardwon.runs.stashes import checked_while_stashed
from hardwon.runs.steps import Step, files_touched, steps_of

_MOST_FILES, _MOST_FAILURES, _LONGEST_OUTCOME = 8, 3, 400
_MOST_ANCHORS = 100  # a commit that takes any one of its files must find it


def summaries_in(events: Sequence[Event]) -> Iterator[Memory]:
    """Yield a summary of each turn that changed the repository's files."""
    works: list[Work] = []
    uncommitted = 0  # the first of `works` that no commit has followed
    for work in turns_in(events):
        changed = changed_files(work.events)
        edited_at = max((event.time for event in changed.values()), default=0)
        commits = [(name, event) for event in work.events if (name := commit_made_by(event))]
        if commits:
            works[uncommitted:] = [earlier._replace(commit=commits[0]) for earlier in works[uncommitted:]]
            uncommitted = len(works)
        if changed:
            works.append(work._replace(commit=commits[-1] if commits and commits[-1][1].time >= edited_at else None))
            uncommitted += bool(works[-1].commit)
    return filter(None, map(_summary, works))


def _summary(work: Work) -> Memory | None:
    closing, changed = work.events[-1], changed_files(work.events)
    intent, outcome = intent_of(work.asked) if work.asked else "", outcome_of(closing.text)
    reasons = reasons_for(work)
    if not (intent or outcome):
        return None
    files, failures, checks = list(changed), _failures(work.events), _checks(work.events)
    more = f" and {plural(len(files) - _MOST_FILES, 'other file')}" if len(files) > _MOST_FILES else ""
    actions = [f"changed {', '.join(files[:_MOST_FILES])}{more}"]
    commit, committed = work.commit or ("", None)
    details = Details(
        intent=intent, actions=actions, failures=list(failures), outcome=outcome, checks=list(checks), commit=commit
    )
    if reasons:  # first, since a text is cut from its end
        details = Details(reason=" ".join(reasons)) | details
    # Every edit is cited, since their content is what ties the turn to its commits.
    edits = [event for event in work.events if files_touched([event]) & changed.keys()]
    quoted = [
        closing,
        work.asked,
        *reasons.values(),
        *changed.values(),
        *failures.values(),
        *checks.values(),
        committed,
        *edits,
    ]
    summary = drawn_from(
        [event for event in quoted if event],
        "summary",
        "agent",
        title=shorten(intent or outcome, 100),
        text=_text_of(details),
        details=details,
        fingerprint=fingerprint("summary", closing.text[-200:], str(int(closing.time))),
        files=files,
    )
    return summary._replace(anchors=tuple(Anchor("file", path) for path in files[:_MOST_ANCHORS]))


def _text_of(details: Details) -> str:
    """Return a line for each part of a summary. The outcome does not repeat the reason."""
    reason = details.get("reason", "")
    outcome = " ".join(sentence for sentence in sentences_in(details["outcome"]) if sentence not in reason)
    parts = ((name, value) for name, value in {**details, "outcome": outcome}.items() if value)
    return "\n".join(
        f"{name.title()}: {'; '.join(value) if isinstance(value, list) else value}" for name, value in parts
    )


def outcome_of(message: str) -> str:
    """Return the opening of the agent's own account, without pleasantries, asides or orders.

    An order in it would be recalled as if someone had given it.
    """
    sentences = (sentence for passage in passages_in(message[:6000]) for sentence in sentences_in(passage.text))
    kept: list[str] = []
    for sentence in sentences:
        if kept and len(" ".join([*kept, sentence])) > _LONGEST_OUTCOME:
            break
        if not (is_chatter(sentence) or is_standing_order(sentence)):
            # What a colon led to may be code, or cut off.
            stop = "" if sentence.endswith((".", "!", "…")) else "."
            kept.append(shorten(sentence.rstrip(":"), _LONGEST_OUTCOME) + stop)
    return " ".join(kept)


def _failures(events: Sequence[Event]) -> dict[str, Event]:
    runs = (event for event in events if any(step.job in CHECKS for step in steps_of(event)))
    found = {
        shorten(signature.without_prose, 120): event
        for event in runs
        for signature in event.signatures[:1]
        if not signature.vague
    }
    return dict(list(found.items())[:_MOST_FAILURES])


def _checks(events: Sequence[Event]) -> dict[str, Event]:
    """Return the last run of each kind of check, keyed by a phrase that says how it went."""
    edited_at = max((event.time for event in events if event.type == "edit" and changed_files([event])), default=0)
    latest: dict[str, tuple[list[Step], Event, str]] = {}
    stashed = checked_while_stashed(events)
    for event in events:
        steps = [step for step in steps_of(event) if step.job in CHECKS]
        if event.reading and event.reading.verdict != "unknown" and event.id not in stashed:
            latest.update({step.job: (steps, event, event.reading.verdict) for step in steps})
    runs = {}
    for steps, event, verdict in latest.values():
        # A line of several checks has one verdict, and its failure may be of one that has since passed.
        if verdict == "passed" or all(latest[step.job][1] is event for step in steps):
            commands = shorten(" && ".join(dict.fromkeys(step.command for step in steps)), 120)
            when = " before the last edit" if event.time < edited_at else ""
            runs[f"`{commands}` {verdict}{when}"] = event
    return runs


def commit_made_by(event: Event) -> str:
    """Return the hash of the commit that a run made, or an empty string."""
    if not event.output or not any(step.call.name == "git commit" for step in steps_of(event)):
        return ""
    made = re.findall(r"(?m)^\[[^\]\n]{1,300} ([0-9a-f]{7,40})\] ", event.output)
    return made[-1] if made else ""
