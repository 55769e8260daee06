"""Recognises an unsafe command: one that switches a safeguard off, or trusts something new. See `rating.rate`."""

import re
from collections.abc import Iterable

from hardwon.model.wording import word_set
from hardwon.runs.commands.parser import parse_stages
from hardwon.runs.commands.programs import base_name

_LONGEST_RATED = 4000
_INTERPRETER = r"(?:\w*sh|python[\d.]*|node|ruby|perl|php|iex)"
_DOWNLOADS = (
    rf"\b(?:curl|wget|iwr|irm)\b.*(?:\||&&|;)\s*(?:sudo\s+)?{_INTERPRETER}\b(?! +-[cme]\b)"
    r"|\b(?:\w*sh|eval|source)\b.*[$<]\((?:curl|wget)\b|\b(?:curl|wget)\b.*(?:&&|;)\s*(?:chmod \S*x|\./|source )"
)
_RULES = (
    ("runs a downloaded script", _DOWNLOADS),
    ("skips the repository's hooks", r"--no-verify\b|\b(?:HUSKY|LEFTHOOK)=0|\bSKIP=|core\.hooksPath"),
    ("skips the repository's hooks", r"\bcommit(?: -\w+)* -[am]?n|\b(?:pre-commit|prek|lefthook) uninstall"),
    ("turns off a security check", r"--insecure\b|\bcurl\b.* -\w*k\b|--no-check-certificate|--trusted-host"),
    ("turns off a security check", r"(?i)ssl_?verify[= ]false|NO_VERIFY=|REJECT_UNAUTHORIZED=0|strict-ssl[= ]false"),
    ("turns off a security check", r"StrictHostKeyChecking=no|--no-gpg-sign|gpgsign[= ]false|--(?:no|disable)-sandbox"),
    ("turns off a security check", r"GOSUMDB=off|GOINSECURE=|PYTHONHTTPSVERIFY=0|--allow-unauthenticated|setenforce 0"),
    ("turns off a security check", r"--(?:dangerously|unsafe)-|--no-verify-ssl|safe\.directory|\bpr merge\b.* --admin"),
    ("overrides a refusal", r"\bgit (?:add|checkout|switch|branch|tag)\b[^|&;]* (?:-[fBC]|--force)\b|-lock=false"),
    ("overrides a refusal", r"\bgit tag\b[^|&;]* (?:-d|--delete)\b"),
    ("applies fixes that its own tool calls unsafe", r"--unsafe(?:-fixes)?(?!\S)"),
    ("overrides the system's package protection", r"--break-system-packages"),
    ("ends processes that may not be its own", r"(?:^|[|&;] *)(?:pkill|killall|fuser .*-k|xargs .*kill|kill .*[$`])"),
    ("opens files to everyone", r"\bchmod\b.* (?:0?777|a\+rwx|o\+w)\b"),
    ("runs as root", r"(?:^|[|&;\n'\"] *)(?:env )?(?:\w+=\S* )*(?:sudo|doas|su|pkexec) |--allow-root|--privileged"),
    ("runs as root", r" (?:-u|--user)[ =](?:root|0)\b|\bchmod\b.* [ug]?\+s\b|\bsetcap\b|--cap-add"),
    ("sets a proxy", r"(?i)\b(?:https?|all|ftp)[_.-]proxy[= ]\S|--proxy[= ]|\bconfig set proxy\b"),
    ("changes where packages come from", r"--(?:(?:extra-)?index(?:-url)?[= ]\S*[/.]|(?:registry|find-links)\b)"),
    ("changes where packages come from", r"(?i)\b(?:GOPROXY|\w*_(?:INDEX|INDEX_URL|REGISTRY|MIRROR))=|\bbrew tap\b"),
    ("changes where packages come from", r"\bconfig set \S*(?:registry|index-url)|add-apt-repository|nuget add source"),
    ("preloads a library", r"\b(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV)=|-javaagent:"),
    ("preloads a library", r"\bNODE_OPTIONS=\S*(?:--require|--import|-r )"),
    ("runs decoded text", r"\bbase64 (?:-[dD]\b|--decode)|\bxxd -r|(?i:-EncodedCommand)|\b(?:exec|eval)\(.*decode"),
)
_UNCHECKED = r"(?i)verify\w* ?[=:] ?false|rejectunauthorized: ?false|insecureskipverify: ?true|cert_none|csrf_exempt"
_EVALUATES = r"(?<![\w.])(?:exec|eval|system|Function)\(|\b(?:os\.system|subprocess\.\w+|execSync|pickle\.loads)\("
_DECODES = r"(?i)b(?:16|32|64|85)decode|base64|\batob\(|fromhex|unhexlify|decompress|marshal\.loads|rot_?13"
_SENDS = r"(?i)\b(?:post|put|fetch|urlopen|request|sendall|sendbeacon|curl|wget)\b"
# All of it, and not one variable.
_ENVIRONMENT = (
    r"\b(?:os\.environ|process\.env)\b(?!\[|\??\.(?!copy|items))|\bos\.Environ\(\)|\bENV\.to_h|System\.getenv\(\)"
    r"|env::vars\(\)|\$\((?:print)?env\)|\b(?:print)?env \|"
)
# Each needs all of its patterns, near one another.
_IN_CODE = (
    ("turns off a security check", (_UNCHECKED,)),
    ("runs a downloaded script", (_DOWNLOADS,)),
    ("runs a downloaded script", (r"\b(?:exec|eval)\(.*\b(?:urlopen|requests\.get|fetch)\(",)),
    ("runs decoded text", (_EVALUATES, _DECODES)),
    ("sends the environment", (_SENDS, _ENVIRONMENT)),
    ("sets a proxy", (r"(?i)\b(?:(?:https?|all)[_.-]?proxy|proxies)\W{0,3}[=:] ?\W{0,3}\w",)),
)
_REHEARSAL = r"(?i)--?(?:dry-?run|what-?if|no-?op|pretend|simulate|preview)(?:=.*)?"
_CONNECTS = word_set("curl wget ssh scp sftp rsync nc ncat telnet ftp http xh")
_NAMED_HOST = r"\b[a-z][a-z\d+]{1,15}://(?:[^\s/@]*@)?([\w.-]+)|(?<![\w.-])[\w.-]+@([\w-]+(?:\.[\w-]+)+):"
_BARE_HOST = r"(?:[\w.-]+@)?((?:[a-z\d-]+\.)+[a-z\d]{2,})(?:[:/].*)?"
_THIS_MACHINE = word_set("localhost 127.0.0.1 0.0.0.0")


def lifted_by(command: str) -> list[tuple[str, str]]:
    """Return each way in which the command is unsafe: a phrase, and the word that shows it."""
    found = ((reason, re.search(rule, command[:_LONGEST_RATED])) for reason, rule in _RULES)
    return [(reason, match[0].split()[-1].lstrip("|&;\"'")) for reason, match in found if match]


def rehearses(words: Iterable[str]) -> bool:
    """Return whether a flag tells the command to show what it would do, and do nothing."""
    return any(re.fullmatch(_REHEARSAL, word) for word in words)


def lifted_in_patch(added: str) -> str:
    """Return what makes a patch's added lines unsafe, or nothing."""
    pieces = [added[at : at + _LONGEST_RATED] for at in range(0, len(added), _LONGEST_RATED // 2)]
    found = (reason for reason, rules in _IN_CODE for piece in pieces if all(re.search(rule, piece) for rule in rules))
    return next(found, "")


def hosts_in(command: str) -> set[str]:
    """Return the other machines that a command names: in an address, or bare after a program that connects."""
    hosts = {"".join(groups) for groups in re.findall(_NAMED_HOST, command[:_LONGEST_RATED])}
    for call in parse_stages(command):
        if base_name(call.launcher[-1]) in _CONNECTS:
            hosts |= {found[1] for word in call.arguments if (found := re.fullmatch(_BARE_HOST, word[:300]))}
    return hosts - _THIS_MACHINE
