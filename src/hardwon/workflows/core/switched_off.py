"""Keeps a repository that is switched off out of the store, when a session that began elsewhere reaches into it."""

import os
import re
from collections.abc import Iterable, Iterator

from hardwon.home.folders import Home
from hardwon.home.recording import load_recording
from hardwon.model.errors import BadConfig
from hardwon.model.journal.events import SWITCHED_OFF, Observation
from hardwon.runs.commands.parser import Invocation, parse_stages
from hardwon.workflows.core.repository import settings_for
from hardwon.workspace.locate import may_be_a_top, read_checkout, worktrees_of

_BREAKS = str.maketrans("'\"`(),=;", " " * 8)
_MOST_WORDS, _LONGEST = 200, 20_000
_SEARCH_EVERYTHING = ("rg", "ag", "ack", "find", "fd")


def withheld_if_off(home: Home, observation: Observation, root: str) -> Observation:
    """Return the observation, or one with no content if it touches a repository that is switched off."""
    if not (_names_one(home, observation, root) or _sweeps_one(home, observation)):
        return observation
    return Observation("tool", observation.origin, observation.time, root, observation.agent, tool=SWITCHED_OFF)


def _names_one(home: Home, observation: Observation, root: str) -> bool:
    """Return whether a path in the call lies in another checkout, and that one is off."""
    seen = {root}
    for folder in map(os.path.realpath, _existing_parts(_paths_in(observation), root)):
        while folder not in seen and not may_be_a_top(folder):
            seen.add(folder)
            folder = os.path.dirname(folder)
        if folder not in seen and _is_off(home, folder):
            return True
        seen.add(folder)
    return False


def _existing_parts(paths: Iterable[str], root: str) -> Iterator[str]:
    """Yield each path once, less any end that does not exist. Most words name nothing, and to resolve one is slow."""
    tried = set()
    for path in paths:
        while path not in tried and "\0" not in path:
            tried.add(path)
            if path == root or ".." in path or os.path.lexists(path) or path == (parent := os.path.dirname(path)):
                yield path
            else:
                path = parent


def _is_off(home: Home, folder: str) -> bool:
    try:
        return not settings_for(home, read_checkout(folder)).enabled
    except BadConfig:  # it may be trying to say so
        return True


def _paths_in(observation: Observation) -> Iterator[str]:
    """Yield whatever in a call could be a path. A word that is none names nothing, and does no harm."""
    words = [*observation.paths, *(change.path for change in observation.changes), "."]
    if observation.type == "tool":  # its text is its arguments, as JSON
        words += [*observation.text[:_LONGEST].split('"')[:_MOST_WORDS], *_words(observation.text)]
    for call in parse_stages(observation.command):
        named = (".", *call.words, *call.reads, *call.saves, *_words(" ".join((*call.words, call.here_document))))
        folder = os.path.expanduser(call.directory)
        words += [os.path.join(folder, _expanded(word)) for word in dict.fromkeys(named)]
    return (os.path.join(observation.cwd, word) for word in list(dict.fromkeys(words))[: 5 * _MOST_WORDS])


def _words(text: str) -> list[str]:
    return [word for word in text[:_LONGEST].translate(_BREAKS).split() if "/" in word or os.sep in word][:_MOST_WORDS]


def _expanded(word: str) -> str:
    is_home = word.startswith(("~/", "$HOME/")) and "\0" not in word
    return os.path.expanduser(word.replace("$HOME", "~", 1)) if is_home else word


def _sweeps_one(home: Home, observation: Observation) -> bool:
    """Return whether a command may have reached one from a folder above it, by a pattern or a recursive search."""
    if not observation.command or not (recording := load_recording(home)):
        return False
    roots = [root for mark in recording.off if os.path.isabs(mark) for root in worktrees_of(mark)]
    # What a loop runs over is no argument of any call.
    looped = " ".join(re.findall(r"\bfor \w+ in ([^;\n]*)", observation.command[:_LONGEST])).split() if roots else []
    for call in parse_stages(observation.command) if roots else ():
        folder = os.path.join(observation.cwd, os.path.expanduser(call.directory))
        searched = {word.value for word in call.typed if word.raw[:1] in "'\"" and not word.value.strip("/*")}
        words = (word.rpartition("=")[2] for word in (*call.arguments, *looped) if word not in searched)
        named = [os.path.normpath(os.path.join(folder, _expanded(word))) for word in words]
        patterns = {*named} if any(map(os.path.lexists, named)) else {*named, os.path.normpath(folder)}
        if any(_reaches(pattern, root, call, observation.output) for pattern in patterns for root in roots):
            return True
    return False


def _reaches(pattern: str, root: str, call: Invocation, output: str) -> bool:
    from fnmatch import fnmatchcase

    wanted, parts = pattern.rstrip(os.sep).split(os.sep), root.split(os.sep)
    if not all(fnmatchcase(part, each) for part, each in zip(parts, wanted, strict=False)):
        return False
    if len(wanted) >= len(parts) or "**" in wanted:
        return True
    is_recursive = call.name in _SEARCH_EVERYTHING or any(
        word == "--recursive" or (word[:1] == "-" and word[1:].isalpha() and "r" in word.lower()) for word in call.words
    )
    return (is_recursive and call.only_looks and call.name != "ls") or os.sep.join(
        (*parts[len(wanted) :], "")
    ) in output
