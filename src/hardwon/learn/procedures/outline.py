"""Works out how a chore is done: those steps of a typical run that most runs have, with slots for what varied."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from hardwon.learn.procedures.chores import FEWEST_SESSIONS
from hardwon.learn.procedures.runs import ChoreRun, changes_something, is_housekeeping, name_of
from hardwon.model.wording import is_masked
from hardwon.runs.commands.arguments import flag_name, head_length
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


def by_typicality(runs: Sequence[ChoreRun]) -> list[ChoreRun]:
    """Return the runs, beginning with the one whose steps and order are most like those of the others."""
    orders = [list(dict.fromkeys(map(name_of, run.steps))) for run in runs]
    merits = [sum(SequenceMatcher(None, order, other).ratio() for other in orders) for order in orders]
    return [runs[at] for at in sorted(range(len(runs)), key=lambda at: (-merits[at], -runs[at].prompt.time))]


def outline_of(own: list[Step], others: list[list[Step]]) -> list[SharedStep]:
    """Return those of one run's steps that most runs have. Each step of another run vouches for one only."""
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
        if 2 * len(seen := [own[at], *matched[at].values()]) > len(others) + 1:
            text = _with_slots(seen := _typical_first(seen))
            form = re.sub(r"\{[\w-]+\}…?|\d+| -$", "", text) if changes_something(own[at].call) else name_of(own[at])
            # A command is told twice only if it was typed twice in one line, as a second pass is.
            if form in shared and shared[form].place.event is own[at].event and "{" not in text:
                form += " again"
            if _says_enough(seen, text):
                shared.setdefault(form, SharedStep(text, seen, own[at]))
    return list(shared.values())


def constants_in(step: Step) -> set[str]:
    """Return the step's words, with slots for numbers and versions."""
    return {_pattern(word[:_LONGEST_WORD]) for word in _words(step)}


def _says_enough(seen: list[Step], text: str) -> bool:
    """Return whether a step can be run from its text. `rm {path}` cannot, nor one whose script or query is a slot."""
    step = seen[0]
    if is_housekeeping(step.call) or text.startswith("{"):
        return "{" not in text
    if all(any(re.search(r"\{\s.*\}", word, re.S) and word not in text for word in _words(each)) for each in seen):
        return False
    is_all_slots = re.fullmatch(rf"(?:\S+|{re.escape(name_of(step))})(?: \{{[\w-]+\}}…?)+", text)
    return not is_all_slots or step.job != "other" or (changes_something(step.call) and " " in name_of(step))


def _typical_first(seen: list[Step]) -> list[Step]:
    """Order one step's runs, so that the first has least that was its own affair, and lacks least."""
    counts = Counter(word for step in seen for word in constants_in(step))
    usual = {word for word, count in counts.items() if 2 * count > len(seen)}
    folders = Counter(in_any_checkout(step.directory) for step in seen)
    launchers = Counter(step.call.launcher for step in seen)

    def oddness(step: Step) -> tuple[int, int, float]:
        words = constants_in(step)
        rare = sum(bool(flag_name(word)) and "=" not in word for word in words - usual) + len(usual - words)
        rare += folders[in_any_checkout(step.directory)] < FEWEST_SESSIONS and step.directory != "."
        rare += launchers[step.call.launcher] < FEWEST_SESSIONS
        return rare, len(words - usual), -step.event.time

    return sorted(seen, key=oddness)


def _with_slots(seen: list[Step]) -> str:
    words = _words(seen[0])
    others = [_words(other) for other in seen[1:]]
    shown = [_word(word, before, others, seen[0]) for before, word in zip(("", *words), words, strict=False)]
    if seen[0].call.name == "git add" and shown != words:  # a file that came along with others is no part of the chore
        shown = [*words[: words.index("add") + 1], "{path}", "{path}"]
    shown += ["<<< {text}"] * bool(seen[0].call.here_document)
    line = " ".join(f"{word}…" if word[:1] == "{" and len(list(same)) > 1 else word for word, same in groupby(shown))
    folder, *folders = (in_any_checkout(each.directory) for each in seen)
    if folder == ".":
        return line
    return f"cd {quote(folder) if folders.count(folder) >= FEWEST_SESSIONS - 1 else '{folder}'} && {line}"


def _word(word: str, before: str, others: list[list[str]], step: Step) -> str:
    """Return the word if enough runs had it, or else with a slot for its numbers or for the whole of it."""
    flag, equals, _ = word.partition("=")
    same = sum(word in theirs for theirs in others)
    alike = sum(_pattern(word) in map(_pattern, theirs) for theirs in others)
    if "\n" not in word and len(word) <= _LONGEST_WORD and not is_masked(word):
        rivals = [theirs for theirs in others if before in theirs[:-1]] or others  # a run with nothing there is none
        if alike >= min(len(rivals if word.isalpha() or flag_name(before) else others), FEWEST_SESSIONS - 1):
            return word if same == alike and (same > 1 or _pattern(word) == word) else _pattern(word)
        head = step.call.typed[: head_length(step.call)]
        launches = not equals and any(each.raw.endswith(word) for each in head)
        # Nobody could fill in a slot for a program, or for the fields that are to be shown.
        shapes_a_view = before.startswith("--") and not changes_something(step.call) and step.job == "other"
        if launches or word in ("|", "-", "--") or (flag_name(word) and not equals) or (shapes_a_view and "," in word):
            return word
    if equals and re.fullmatch(r"[\w-]+", flag):
        return f"{flag}={{{flag.lstrip('-').lower()}}}"
    return _slot_for(word, before, step)


def _slot_for(word: str, before: str, step: Step) -> str:
    """Return a slot that is named for what the word was, or for the option that it was given to."""
    if re.fullmatch(f"v?{_VERSION}|{_NUMBER}", word):
        return _pattern(word)
    if before in _BEFORE_A_BRANCH or step.call.name in ("git branch", "git switch"):
        return "{branch}"
    if re.fullmatch(r"--[a-z-]+", before) and step.call.name.split()[0] != "git":  # most of git's take no value
        return f"{{{before[2:]}}}"
    if shape_of(word.strip("'\"")) == "path" and " " not in word:
        return "{path}"
    return "{message}" if re.fullmatch(r"-\w*m", before) else "{text}" if " " in word else "{name}"


def _words(step: Step) -> list[str]:
    """Return the step's words as they were typed, with what was piped into it, and no path of its own checkout."""
    words = [*filter(None, [step.call.before.rstrip("| ")]), *["|"] * bool(step.call.before)]
    words += [word.raw for word in step.call.typed]
    return [word.replace(f"{step.event.worktree}/", "") if step.directory == "." else word for word in words]


def _pattern(word: str) -> str:
    return word if flag_name(word) == word else re.sub(_NUMBER, "{number}", re.sub(_VERSION, "{version}", word))


def _likeness(one: Step, other: Step) -> float:
    mine, theirs = constants_in(one), constants_in(other)
    return len(mine & theirs) / len(mine | theirs)
