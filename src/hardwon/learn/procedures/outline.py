"""Works out the way that a chore is done: the steps that its runs share, with a slot for each word that varied."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from hardwon.learn.procedures.chores import FEWEST_SESSIONS
from hardwon.learn.procedures.runs import ChoreRun, changes_something, is_housekeeping, name_of
from hardwon.model.wording import is_masked
from hardwon.runs.commands.arguments import flag_name
from hardwon.runs.commands.shell import quote
from hardwon.runs.culprits import shape_of
from hardwon.runs.steps import Step, in_any_checkout

_LONGEST_WORD = 120
_VERSION, _NUMBER = r"\d+(?:\.\d+)+(?:-?(?:rc|alpha|beta)[.\d]*)?", r"(?<![A-Za-z\d])\d+(?![A-Za-z\d])"
_BEFORE_A_BRANCH = ("-b", "--head", "origin", "checkout", "switch", "branch")


class SharedStep(NamedTuple):
    """One step of a procedure."""

    text: str  # with its slots
    seen: list[Step]  # as each run had it, the most typical first; the text is made from that one
    place: Step  # in the run that gives the order

    @property
    def gist(self) -> str:
        """What makes it this way of doing it, whichever run it is worded from."""
        counts = Counter(word for step in self.seen for word in set(map(_pattern, _words(step))))
        usual = (word for word, count in counts.items() if count >= max(FEWEST_SESSIONS, len(self.seen) / 2))
        return " ".join((name_of(self.seen[0]), *sorted(usual)))


def outline_of(runs: Sequence[ChoreRun]) -> list[SharedStep]:
    """Return the steps that enough runs share, in the order of the one run that is most like the others."""
    steps = [run.steps for run in runs]
    outlines = [_shared_with(own, [other for other in steps if other is not own]) for own in steps]

    def merit(at: int) -> tuple[int, float, int]:
        outline = outlines[at]
        likeness = sum(_likeness(step.seen[0], other) for step in outline for other in step.seen[1:])
        return len({name_of(step.seen[0]) for step in outline}), likeness, at

    return outlines[max(range(len(runs)), key=merit)]


def _shared_with(own: list[Step], others: list[list[Step]]) -> list[SharedStep]:
    """Return one run's steps that the other runs have too. Each of theirs vouches for one step only."""
    pairs = sorted(
        (-_likeness(step, other), -at, run, place)
        for at, step in enumerate(own)
        for run, theirs in enumerate(others)
        for place, other in enumerate(theirs)
        if step.call.name == other.call.name and name_of(step) == name_of(other)
    )
    matched: dict[int, dict[int, Step]] = {}
    taken = set()
    for _, at, run, place in pairs:
        if (run, place) not in taken and run not in matched.setdefault(-at, {}):
            matched[-at][run] = others[run][place]
            taken.add((run, place))
    shared: dict[str, SharedStep] = {}
    for at in sorted(matched):
        if len(seen := [own[at], *matched[at].values()]) >= FEWEST_SESSIONS:
            text = _with_slots(seen := _typical_first(seen))
            if _says_enough(seen[0], text):
                shared.setdefault(re.sub(r"\{[\w-]+\}…?|\d+| -$", "", text), SharedStep(text, seen, own[at]))
    return list(shared.values())


def _says_enough(step: Step, text: str) -> bool:
    """Return whether a step is of use with its slots. `rm {path}` is not, nor is a look at something unnamed."""
    if is_housekeeping(step.call):
        return "{" not in text
    is_all_slots = re.fullmatch(rf"{re.escape(name_of(step))}(?: \{{\w+\}}…?)+", text)
    return not is_all_slots or step.job != "other" or changes_something(step.call)


def _typical_first(seen: list[Step]) -> list[Step]:
    """Order one step's runs, so that the first has the fewest flags and the like that were its own affair."""
    flags = Counter(flag for step in seen for flag in set(map(flag_name, _words(step))))
    folders = Counter(in_any_checkout(step.directory) for step in seen)
    launchers = Counter(step.call.launcher for step in seen)

    def oddness(step: Step) -> tuple[int, float, float]:
        rare = sum(flags[flag] < FEWEST_SESSIONS for flag in map(flag_name, _words(step)) if flag)
        rare += folders[in_any_checkout(step.directory)] < FEWEST_SESSIONS and step.directory != "."
        rare += launchers[step.call.launcher] < FEWEST_SESSIONS
        return rare, -sum(_likeness(step, other) for other in seen), -step.event.time

    return sorted(seen, key=oddness)


def _with_slots(seen: list[Step]) -> str:
    words = _words(seen[0])
    others = [_words(other) for other in seen[1:]]
    shown = [_word(word, before, others) for before, word in zip(("", *words), words, strict=False)]
    shown = [word if _launches(word, seen[0]) else slotted for word, slotted in zip(words, shown, strict=True)]
    shown += ["<<< {text}"] * bool(seen[0].call.here_document)
    line = " ".join(f"{word}…" if word[:1] == "{" and len(list(same)) > 1 else word for word, same in groupby(shown))
    folder, *folders = (in_any_checkout(each.directory) for each in seen)
    if folder == ".":
        return line
    return f"cd {quote(folder) if folders.count(folder) >= FEWEST_SESSIONS - 1 else '{folder}'} && {line}"


def _launches(word: str, step: Step) -> bool:
    """Return whether the word is the program, or a wrapper of it. A slot there could not be filled in."""
    launcher = (each.replace(f"{step.event.worktree}/", "") for each in step.call.launcher if "=" not in each)
    return word.strip("'\"") in launcher


def _word(word: str, before: str, others: list[list[str]]) -> str:
    """Return the word if enough runs had it, or else with a slot for its numbers or for the whole of it."""
    flag, equals, _ = word.partition("=")
    same = sum(word in theirs for theirs in others)
    alike = sum(_pattern(word) in map(_pattern, theirs) for theirs in others)
    if "\n" not in word and len(word) <= _LONGEST_WORD and not is_masked(word):
        if alike >= FEWEST_SESSIONS - 1:
            return word if same == alike else _pattern(word)
        if word in ("|", "--") or (flag_name(word) and not equals):
            return word
    if equals and re.fullmatch(r"[\w-]+", flag):
        return f"{flag}={{value}}"
    return _slot_for(word, before)


def _slot_for(word: str, before: str) -> str:
    """Return a slot that is named for what the word was, or for the option that it was given to."""
    if re.fullmatch(f"v?{_VERSION}|{_NUMBER}", word):
        return _pattern(word)
    option = before[2:] if re.fullmatch(r"--[a-z-]+", before) else ""
    if word[:1] in "'\"" and (" " in word or option):
        return f"{{{option or ('message' if before == '-m' else 'text')}}}"
    if before in _BEFORE_A_BRANCH:
        return "{branch}"
    return "{path}" if shape_of(word.strip("'\"")) == "path" else "{value}" if option else "{name}"


def _words(step: Step) -> list[str]:
    """Return the step's words as they were typed, with what was piped into it, and no path of its own checkout."""
    words = [*filter(None, [step.call.before.rstrip("| ")]), *["|"] * bool(step.call.before)]
    words += [word.raw for word in step.call.typed]
    return [word.replace(f"{step.event.worktree}/", "") if step.directory == "." else word for word in words]


def _pattern(word: str) -> str:
    return word if flag_name(word) == word else re.sub(_NUMBER, "{number}", re.sub(_VERSION, "{version}", word))


def _likeness(one: Step, other: Step) -> float:
    mine, theirs = ({_pattern(word[:_LONGEST_WORD]) for word in _words(step)} for step in (one, other))
    return len(mine & theirs) / len(mine | theirs)
