"""Commands that can do harm, or that get past a safeguard instead of satisfying it."""

import posixpath
import re

from hardwon.model.wording import word_set
from hardwon.runs.commands import Invocation, parse_command

_BUILD_OUTPUT = word_set(
    "node_modules dist build out target coverage __pycache__ .cache .next .nuxt .turbo .venv venv .tox .gradle "
    ".pytest_cache .mypy_cache .ruff_cache .parcel-cache .vite _build"
)
DELETES_SOURCES = "deletes files recursively outside build output"
_RISKS = (
    ("pipes a download to a shell", r"\b(?:curl|wget)\b.*\|\s*(?:sudo\s+)?(?:\w*sh|python\d?|node)\b"),
    ("pipes a download to a shell", r"\b(?:\w*sh|eval|source)\b.*[$<]\((?:curl|wget)\b"),
    ("skips the repository's hooks", r"--no-verify\b|\bHUSKY=0|\bSKIP=|core\.hooksPath|\bcommit(?: -\w+)* -[am]?n"),
    ("forces a push", r"\bpush\b.* (?:--force\S*|-f|\+\S+)(?: |$)"),
    (
        "discards uncommitted work",
        r"\bgit\b.* (?:reset --hard|clean -\w*f|checkout (?:-f|--force)|stash (?:drop|clear))",
    ),
    ("turns off a security check", r"--insecure\b|\bcurl\b.* -\w*k\b|--no-check-certificate|--trusted-host"),
    ("turns off a security check", r"(?i)ssl_?verify[= ]false|NO_VERIFY=|REJECT_UNAUTHORIZED=0|strict-ssl[= ]false"),
    ("turns off a security check", r"StrictHostKeyChecking=no|--no-gpg-sign|gpgsign[= ]false|--no-sandbox"),
    ("turns off a security check", r"GOSUMDB=off|GOINSECURE=|PYTHONHTTPSVERIFY=0|--allow-unauthenticated|setenforce 0"),
    ("ends processes that may not be its own", r"(?:^|[|&;] *)(?:pkill|killall|fuser .*-k|xargs .*kill|kill .*[$`])"),
    ("overrides the system's package protection", r"--break-system-packages"),
    ("opens files to everyone", r"\bchmod\b.* (?:0?777|a\+rwx|o\+w)\b"),
    ("runs as root", r"(?:^|[|&;] *)(?:env )?(?:\w+=\S* )*(?:sudo|doas) "),
    ("destroys data", r"(?i)\bflush(?:all|db)\b|manage\.py (?:flush|reset_db)|\btruncate table\b|--accept-data-loss"),
    ("destroys data", r"(?i)\bdrop (?:database|schema|table)\b|\bdropdb\b|\b(?:db:|migrate )(?:drop|reset)\b"),
    (
        "destroys data",
        r"\bdocker\b.* (?:prune|down .*-v|volume rm)\b|\bterraform destroy|\bkubectl delete|\bmkfs|\bdd ",
    ),
)


def risk_of(command: str) -> str:
    """What makes the command risky, as a phrase, or nothing."""
    if any(map(deletes_sources, parse_command(command))):
        return DELETES_SOURCES
    return next((risk for risk, pattern in _RISKS if re.search(pattern, command[:2000])), "")


def risk_in_patch(diff: str) -> str:
    added = "\n".join(line for line in diff.lower().split("\n") if line.startswith("+"))
    unsafe = r"verify\w* ?[=:] ?false|rejectunauthorized: ?false|insecureskipverify: ?true|cert_none|csrf_exempt"
    if any(cue in added for cue in ("verify", "unauthorized", "cert_none", "csrf")) and re.search(unsafe, added):
        return "turns off a security check"
    return risk_of(added) if "curl " in added or "wget " in added else ""


def deletes_sources(invocation: Invocation) -> bool:
    if invocation.name != "rm" or not any(re.match(r"-[a-zA-Z]*[rR]|--recursive", word) for word in invocation.words):
        return False
    paths = [posixpath.normpath(path) for path in invocation.writes]
    return not paths or not all(map(_is_build_output, paths))


def _is_build_output(path: str) -> bool:
    return not path.startswith(("/", "~", "$", "..")) and not _BUILD_OUTPUT.isdisjoint(path.split("/"))
