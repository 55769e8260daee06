"""Tells a lesson about the user's machine from one about the repository."""

from hardwon.model.journal.events import CI_HOST, UNTRUSTED_HOSTS
from hardwon.model.learning.episodes import QUOTING, Episode
from hardwon.runs.commands.parser import parse_stages
from hardwon.runs.commands.programs import HOUSEKEEPING


def is_about_the_machine(episode: Episode) -> bool:
    """Return whether the lesson is about its shell, a program that it lacks, or its build of a standard tool."""
    remedy, error = episode.remedy, episode.signature
    if remedy is None or remedy.type != "workaround" or episode.conditions.get("host") in (CI_HOST, *UNTRUSTED_HOSTS):
        return False
    if remedy.added == (QUOTING,):
        return True
    calls = [parse_stages(command) for command in (episode.failed_command, remedy.commands[0])]
    if remedy.folder or not all(calls) or any("/" in word for word in remedy.added):
        return False
    failed, worked = calls[0][-1], calls[1][-1]
    if error.code == "bad-argument":
        return failed.job in HOUSEKEEPING and len(failed.launcher) == 1 and not failed.name.startswith("git ")
    # `python3` for a missing `python` tells of the machine. `npx tsc` or `uv run pytest` tells of the project.
    is_done_without = error.culprit in (word.value for word in failed.typed) and error.subject not in (
        word.value for word in worked.typed
    )
    is_launched_anew = len(worked.launcher) > 1 and worked.launcher[1] != "-m" and bool(remedy.added)
    return error.code == "missing-command" and is_done_without and not is_launched_anew
