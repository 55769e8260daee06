"""Rates what a command could cost if it were run by mistake, or run twice."""

import re
from collections.abc import Callable
from typing import Literal

from hardwon.model.record import Record
from hardwon.runs.commands import Invocation, parse_command
from hardwon.runs.programs import HOUSEKEEPING, base_name

Level = Literal["production", "destructive"]

_SQL = r"(?i:\b(?:drop (?:database|schema|table)|truncate |delete from (?![^;]*\bwhere\b)))"
_INFRASTRUCTURE = "kubectl helm terraform tofu pulumi aws gcloud gsutil az heroku fly flyctl"
_GIT = r"^git (?:-[Cc] \S+ |--\S+ )*"  # up to its subcommand, so that a commit's message counts for nothing
_CACHES = r"-name \S*(?:\.py[co]|__pycache__|\.DS_Store) "
# For each group of programs, what in their arguments destroys something. Only a program's own patterns are compiled,
# and those of `program:word` only where it is given that word.
_DESTROYS = (
    ("git:reset git:clean", rf"{_GIT}(?:reset\b.* --hard|clean\b(?!.* -\w*n).* (?:-\w*f|--force))", "discards work"),
    ("git:checkout", rf"{_GIT}checkout\b.* (?:-f|--force|\.|--)(?: |$)", "discards work"),
    ("git:stash", rf"{_GIT}stash (?:drop|clear)", "discards work"),
    ("git:restore", rf"{_GIT}restore (?!(?:--staged|-S) (?!--worktree|-W))", "discards work"),
    ("git:push", rf"{_GIT}push\b.* (?:--force\S*|-u?[fd]u?|--delete|--mirror|[+:]\S+)(?: |$)", "rewrites history"),
    ("git:branch git:filter-branch git:filter-repo", rf"{_GIT}(?:branch -D |filter-)", "rewrites history"),
    ("gh", r"^gh (?:repo|release) delete\b", "deletes a repository or a release"),
    ("rsync", r" --delete", "deletes files"),
    ("psql mysql mariadb sqlite3 clickhouse-client", _SQL, "deletes data"),
    ("redis-cli mongo mongosh", r"(?i)flush(?:all|db)|drop(?:Database)?\(", "deletes data"),
    ("rails rake prisma manage.py", r"db:(?:drop|reset)|migrate reset| flush\b", "deletes data"),
    ("dropdb mkfs shred wipefs", "", "deletes data"),
    ("dd", r" of=/dev/(?!null)", "overwrites a device"),
    ("find", rf"^(?!(?!.* -o ).*{_CACHES}).* (?:-delete|-exec rm)\b", "deletes files"),
    ("docker podman docker-compose", r" (?:prune|volume rm|down .*(?:-v|--volumes))\b", "deletes volumes or images"),
    ("docker podman docker-compose kubectl", rf" exec .*\b(?:psql|mysql) .*{_SQL}", "deletes data"),
    (_INFRASTRUCTURE, r" (?:-?destroy|delete|uninstall|drain|terminate|rb|rm)\b", "removes infrastructure"),
)
_RELEASES = (
    ("npm pnpm yarn cargo poetry uv hatch", r"^\S+ (?:-\S+ )*publish\b"),
    ("twine", r" upload\b"),
    ("gem", r" push\b"),
    ("gh", r" release create\b"),
)
_NAMES_PRODUCTION = r"(?i)(?<![a-z])prod(?:uction)?(?![a-z])"
_REACHES_OUT = f"{_INFRASTRUCTURE} psql mysql mongosh redis-cli ssh scp rsync ansible-playbook vercel netlify wrangler"
_ONLY_LOOKS = r" (?:get|describe\S*|list\S*|ls|logs|plan|show|status|diff|top|validate|template|--dry-run\S*)(?: |$)"
_CHANGES_A_SYSTEM = r"(?i)deploy|(?<!--)release|rollout|migrate|db:|-X ?(?:POST|PUT|PATCH|DELETE)"


class Hazard(Record):
    level: Level
    reason: str


def hazards_of(command: str, is_production: Callable[[str], object] = lambda _: False) -> list[Hazard]:
    """The worse first. `is_production` is the user's own test of a command."""
    calls = parse_command(command)
    production = next(filter(None, (_production(call, is_production) for call in calls)), "")
    destruction = next(filter(None, (_destruction(call, command) for call in calls)), "")
    return [each for each in (Hazard("production", production), Hazard("destructive", destruction)) if each.reason]


def _from_the_program(call: Invocation) -> tuple[str, str]:
    program = base_name(call.launcher[-1])
    return program, " ".join((program, *call.words[len(call.launcher) :]))[:2000]


def _destruction(call: Invocation, command: str) -> str:
    program, line = _from_the_program(call)
    if program == "rm":
        from hardwon.runs.risk import DELETES_SOURCES, deletes_sources

        return DELETES_SOURCES if deletes_sources(call) else ""
    names = {program.partition(".")[0], call.name.partition(" ")[0], *(f"{program}:{word}" for word in line.split())}
    for programs, pattern, reason in _DESTROYS:
        # SQL may come through a pipe or a here-document.
        if not names.isdisjoint(programs.split()) and re.search(pattern, command[:20_000] if pattern is _SQL else line):
            return "" if "--dry-run" in line else reason
    return ""


def _production(call: Invocation, is_production: Callable[[str], object]) -> str:
    program, line = _from_the_program(call)
    if call.job in HOUSEKEEPING:
        return ""
    if is_production(call.text):
        return "matches a production pattern in the configuration"
    if any(program in programs.split() and re.search(pattern, line) for programs, pattern in _RELEASES):
        return "" if "--dry-run" in line else "publishes a release"
    if "prod" not in call.text.lower() or program in ("git", "gh") or call.job in ("test", "lint", "format"):
        return ""
    acts = program in _REACHES_OUT.split() or re.search(_CHANGES_A_SYSTEM, line)
    names_it = re.search(_NAMES_PRODUCTION, call.text[:2000])
    return "acts on production" if acts and names_it and not re.search(_ONLY_LOOKS, line) else ""
