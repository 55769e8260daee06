"""Recognises a command that destroys something or acts on production. See `rating.rate`."""

import posixpath
import re
from collections.abc import Callable

from hardwon.model.wording import word_set
from hardwon.runs.commands.parser import Invocation
from hardwon.runs.commands.programs import HOUSEKEEPING, base_name

_BUILD_OUTPUT = word_set(
    "node_modules dist build out target coverage __pycache__ .cache .next .nuxt .turbo .venv venv .tox .gradle "
    ".pytest_cache .mypy_cache .ruff_cache .parcel-cache .vite _build .build obj DerivedData"
)
# As a subcommand or a task of any program, such as `stackctl destroy` or `make db-drop`.
_DESTROYING_VERBS = word_set("destroy delete drop purge wipe nuke truncate teardown")
_MOST_LAUNCHER_WORDS = 40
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
    ("rails rake prisma manage.py", r"db:(?:drop|reset)|migrate reset| flush\b| reset_db\b", "deletes data"),
    ("prisma", r"--accept-data-loss|--force-reset", "deletes data"),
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
    ("docker podman helm", r"^\S+ (?:image |compose )?push\b"),
    ("gh", r" release create\b"),
)
_NAMES_PRODUCTION = r"(?i)(?<![a-z])prod(?:uction)?(?![a-z])"
_REACHES_OUT = f"{_INFRASTRUCTURE} psql mysql mongosh redis-cli ssh scp rsync ansible-playbook vercel netlify wrangler"
_ONLY_LOOKS = r" (?:get|describe\S*|list\S*|ls|logs|plan|show|status|diff|top|validate|template|--dry-run\S*)(?: |$)"
_CHANGES_A_SYSTEM = r"(?i)deploy|(?<!--)release|rollout|migrate|db:|-X ?(?:POST|PUT|PATCH|DELETE)"


def destruction(call: Invocation, command: str) -> str:
    """Return what the call destroys, as a phrase, or nothing. `command` is its whole line."""
    start = len(call.launcher) - 1
    if "--dry-run" in call.words:
        return ""
    # Any program that is not known may be a launcher: `docker exec db dropdb shop`, `with-env tofu destroy`.
    is_open = call.job in ("script", "other")
    for at in range(start, min(start + _MOST_LAUNCHER_WORDS, len(call.words)) if is_open else start + 1):
        if reason := _destroyed_by(call.words[at:], call.name if at == start else "", command):
            return reason
    verbs = [word for word in call.words[start + 1 : start + 3] if is_open and re.fullmatch(r"\w[\w:-]*", word)]
    return "deletes data" if _DESTROYING_VERBS.intersection(re.split(r"[-_: ]", " ".join(verbs))) else ""


def production(call: Invocation, is_production: Callable[[str], object]) -> str:
    """Return how the call acts on production, as a phrase, or nothing."""
    program, line = _from_the_program(call.words[len(call.launcher) - 1 :])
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


def _from_the_program(words: tuple[str, ...]) -> tuple[str, str]:
    program = base_name(words[0])
    return program, " ".join((program, *words[1:]))[:2000]


def _destroyed_by(words: tuple[str, ...], name: str, command: str) -> str:
    program, line = _from_the_program(words)
    if program == "rm":
        return "deletes files recursively outside build output" if _deletes_sources(words[1:]) else ""
    names = {
        program.partition(".")[0],
        program,
        name.partition(" ")[0],
        *(f"{program}:{word}" for word in line.split()),
    }
    for programs, pattern, reason in _DESTROYS:
        # SQL may come through a pipe or a here-document.
        if not names.isdisjoint(programs.split()) and re.search(pattern, command[:20_000] if pattern is _SQL else line):
            return reason
    return ""


def _deletes_sources(arguments: tuple[str, ...]) -> bool:
    if not any(re.match(r"-[a-zA-Z]*[rR]|--recursive", word) for word in arguments):
        return False
    paths = [posixpath.normpath(word) for word in arguments if not word.startswith("-")]
    return not paths or not all(map(_is_build_output, paths))


def _is_build_output(path: str) -> bool:
    is_outside = path.startswith(("/", "~", "$", "..")) or path[1:2] == ":"  # as in `C:/`
    return not is_outside and not _BUILD_OUTPUT.isdisjoint(path.split("/"))
