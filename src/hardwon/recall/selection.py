"""Selects the memories for each moment of a session. It matches exactly or by keyword, and silence is a good answer."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from hardwon.model.kinds import KINDS
from hardwon.model.memories.memory import Memory
from hardwon.model.recall.terms import stems_of
from hardwon.recall.subjects import is_about_a_step
from hardwon.store.connection import Store
from hardwon.store.memories import anchors, instructions, memories
from hardwon.store.recall import search, session_start
from hardwon.store.recall.search import SearchScope

_JOBS_BY_NEED = ("test", "setup", "build", "lint", "format")
_COMMANDS_BEFORE_RULES = 4
_INSTRUCTIONS_BEFORE_LESSONS, _MOST_INSTRUCTIONS = 3, 20
_MOST_FILES_OF_A_SPECIFIC_MEMORY = 6
_MOST_NAMES = 8


def at_the_start(store: Store, repository: str, borrowed: Sequence[Memory] = ()) -> Iterator[Memory]:
    """Yield the commands that work here, what a person has approved or said, and the remedies most often needed.

    `borrowed` are lessons about the machine from other repositories.
    """
    from hardwon.privacy.screening import is_standing_order
    from hardwon.recall.lessons import by_likely_saving

    commands = [run for run in session_start.facts_from_runs(store, repository) if "job" in run.details]
    commands.sort(key=_most_needed_first)
    pinned, approved = session_start.pinned(store, repository), session_start.approved_rules(store, repository)
    rules = [
        memory for memory in approved if not memory.near and (memory.kind != "fact" or is_standing_order(memory.text))
    ]
    told = {rule.text for rule in rules}  # an approved check repeats its instruction
    said = [each for each in instructions.weightiest(store, repository, _MOST_INSTRUCTIONS) if each.text not in told]
    said.sort(key=lambda memory: (-memory.confirmations, is_about_a_step(memory.text)))
    yield from (*commands[:_COMMANDS_BEFORE_RULES], *pinned, *rules, *said[:_INSTRUCTIONS_BEFORE_LESSONS])
    covered = {command.details["command"] for command in commands[:_COMMANDS_BEFORE_RULES]}
    fixes = [*session_start.command_fixes(store, repository), *borrowed]
    lessons = [
        memory
        for memory in by_likely_saving(store, fixes)
        if memory.remedy and covered.isdisjoint(memory.remedy.commands)
    ]
    # Each is in order of need, and none may crowd the others out.
    rest = commands[_COMMANDS_BEFORE_RULES:], said[_INSTRUCTIONS_BEFORE_LESSONS:]
    noted = session_start.noted_by_hosts(store, repository)
    for turn in zip_longest(lessons[::2], lessons[1::2], *rest, noted):
        yield from filter(None, turn)


def most_specific(anchored: Sequence[Memory]) -> list[Memory]:
    """Pick and order the memories at a file: warnings first, and those on a symbol before those on many files."""
    wanted = [
        memory
        for memory in anchored
        if memory.rules.urgency and len(memory.anchors) <= _MOST_FILES_OF_A_SPECIFIC_MEMORY and not _is_a_commit(memory)
    ]
    return sorted(
        wanted,
        key=lambda memory: (
            memory.rules.urgency,
            all(anchor.type != "symbol" for anchor in memory.anchors),
            len(memory.anchors) or _MOST_FILES_OF_A_SPECIFIC_MEMORY,
        ),
    )


def named_in(store: Store, repository: str, prompt: str, folder: str) -> Iterator[Memory]:
    """Yield the memories at a path or symbol that the prompt names, and then any that says nearly what it says."""
    from hardwon.model.workspace.mentions import symbols_named_in
    from hardwon.recall.lexical import KeywordQuery

    words = [word.strip("./") for word in re.findall(r"[\w./-]+", prompt[:4000])]
    paths = []
    for word in list(dict.fromkeys(word for word in words if re.search(r"\w(?:/|\.[a-z])", word)))[:_MOST_NAMES]:
        # A bare name counts only where it can mean one file.
        alike = anchors.paths_ending_in(store, repository, word)
        paths += [word, posixpath.join(folder, word), *(alike if len(alike) == 1 else ())]
    # A finding is about a symbol or a symptom, and not about all that its file is named for.
    yield from most_specific(anchors.at(store, repository, paths, KINDS.keys() - {"finding"}))

    where = SearchScope(repository, visibility=store.visibility)
    for symbol in symbols_named_in(prompt[:4000])[:_MOST_NAMES]:
        found = (memories.get(store, name) for name in search.by_terms(store, where, stems_of(symbol)[:1], 10))
        yield from most_specific([memory for memory in found if memory and _is_anchored_to(memory, symbol)])

    query = KeywordQuery(store, prompt[:2000], most=30)
    unwanted = {"fix", "handoff"}
    for name, match in query.matches(where, query.scores(where, 3)).items() if query.rare else ():
        is_very_strong = len(match.terms) >= 3 and (
            match.coverage >= 0.7 or (match.share >= 0.6 and match.coverage >= 0.25)
        )
        memory = memories.get(store, name) if is_very_strong else None
        if memory and memory.kind not in unwanted and not memory.is_learned_procedure:  # that has a moment of its own
            unwanted |= {memory.kind} & {"summary"}  # a chore has many, all alike
            yield memory


def _most_needed_first(fact: Memory) -> tuple[bool, int, int]:
    return fact.details["directory"] != ".", -fact.confirmations, _JOBS_BY_NEED.index(fact.details["job"])


def _is_anchored_to(memory: Memory, symbol: str) -> bool:
    return any(anchor.type == "symbol" and symbol in re.split(r"\W+", anchor.name)[-1:] for anchor in memory.anchors)


def _is_a_commit(memory: Memory) -> bool:
    return memory.authority == "review" and "commit" in memory.details
