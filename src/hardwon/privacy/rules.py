"""Defines the redaction rules that go by a value's own form or by a fixed syntax, in the order they run.

A pattern is compiled only when one of its cues is in the text, and runs only on the lines that hold one.
Every repetition is bounded or cannot overlap the next, so the cost is linear. The group `secret`, or else the whole
match, is what goes.
"""

import re
from collections.abc import Callable

from hardwon.model.record import Record
from hardwon.privacy import validators
from hardwon.privacy.providers import TOKENS


class Rule(Record):
    """A pattern to redact, with the cues that must be present and an optional check on each match."""

    name: str
    cues: tuple[str, ...]  # in lower case, with 0 for any digit
    pattern: str
    confirm: Callable[[re.Match[str]], bool] | None = None
    spans_lines: bool = False


def _secret(judge: Callable[[str], bool]) -> Callable[[re.Match[str]], bool]:
    return lambda match: judge(match["secret"])


def _token(cues: str, pattern: str) -> Rule:
    return Rule("token", tuple(cues.split()), rf"(?<![A-Za-z0-9])(?:{pattern})")


def _private_key(pattern: str) -> Rule:
    return Rule("private-key", ("private key",), pattern, spans_lines=True)


_LITERAL = _secret(validators.is_literal)
_CREDENTIAL = _secret(validators.is_credential)
_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_LONG_NUMBER = ("000000000000", "0000 0000", "0000-0000")
_QUOTE = r"""(?P<quote>\\?["'`])?"""
_VALUE = r"""(?P<secret>(?(quote)(?:(?!(?P=quote))[^\n]){1,500}|%s))"""
_WORD = _QUOTE + _VALUE % r"""[^\s"'`]+"""
_ALONE = r"(?<![\w.:/#-])(?P<secret>%s)(?![\w-]|\.\d)"

RULES = (
    _private_key(rf"-----BEGIN {_KEY_LABEL}(?s:.*?)(?:-----END {_KEY_LABEL}|\Z)"),
    # The end of a key, as `tail` shows it.
    _private_key(rf"(?m)^(?:[ +-]?[A-Za-z0-9+/=]{{4,80}}\n){{1,100}}+.?-----END {_KEY_LABEL}"),
    Rule(
        "jwt", ("eyj", ".ey"), r"(?<![\w-])ey(?:J[\w-]{8,}+\.|[\w-]{17,}+\.ey)[\w/\\-]{8,}+\.(?:[\w/-]|\\(?![n\"']))*=*"
    ),
    *(_token(cues, pattern) for cues, pattern in TOKENS),
    # Vault's older tokens, which only their randomness tells from a field of something called `s`.
    Rule("token", ("s.",), r"(?<![\w.])s\.(?P<secret>[A-Za-z0-9]{24})(?![\w(])", _secret(validators.is_random)),
    Rule("url-password", ("@",), r"://[^\s/:@[]{0,200}:(?P<secret>(?!\d{1,5}[/?])[^\s\"'/]{1,300})@", _LITERAL),
    Rule("url-password", ("@",), r"://[\w.%-]{0,200}:(?P<secret>(?![\d$<{[])[^\s\"'@]{1,300})@(?=\w)", _LITERAL),
    Rule("url-password", ("@tcp(", "@unix("), r"\w(?<!REDACTED):(?P<secret>[^\s\"':]{1,300})@(?:tcp|unix)\(", _LITERAL),
    Rule(
        "url-password",
        ("oracle:", "sqlplus"),
        r"(?:oracle:\w{1,9}:|sqlplus (?:-\w+ ){0,3})\w{1,60}/(?P<secret>[^\s\"'@]{1,300})",
        _LITERAL,
    ),
    Rule("url-password", ("@",), r"://(?P<secret>[\w-]{20,300})@", _LITERAL),
    Rule(
        "authorization",
        ("authorization",),
        r"""(?i)authorization(?<!REDACTED:authorization)\\?["']?\]? {0,3}[:=] {0,3}\\?["'`]?"""
        r"""(?:(?:bearer|basic|token|digest|negotiate|apikey) +|(?=[\w.+/=-]{0,500}\d))"""
        r"""(?P<secret>[^\s"'`\\]{4,}(?:="[^\n]*)?)""",
        _LITERAL,
    ),
    Rule("authorization", ("bearer ",), r"(?i)\bbearer (?P<secret>(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{12,}=*)"),
    Rule(
        "cookie",
        ("cookie",),
        r"""(?i)cookie(?:\\?["']?: {0,3}| )\\?["']?(?P<secret>[\w.-]{1,100}=(?:[^\n"']|(?<==)"[^"\n]{0,500}")+)""",
    ),
    Rule("password", ("mysql", "mariadb"), rf"\b(?:mysql|mariadb)\w{{0,9}} [^\n|;]{{0,200}}?(?<= )-p{_WORD}", _LITERAL),
    Rule(
        "password",
        ("sshpass", " login ", "redis-cli", "mongo"),
        rf"(?:(?:sshpass| login|\bmongo\w{{0,9}})(?: [^\n|;&]{{0,200}}?)? -p|redis-cli[^\n|;]{{0,200}}? -a) +{_WORD}",
        _LITERAL,
    ),
    Rule(
        "password",
        ("curl", "http -a ", "https -a ", "--auth"),
        r"""(?:curl (?:(?!curl )[^\n|;]|(?<=\\)\n){0,600}?(?<=\s)(?:-u ?|--user[ =])|(?:https? -a|--auth)[ =])["']?"""
        r"""(?:(?!\[)[^\s:"']{0,100}:|(?=[\w-]{12,300}:(?![^\s"'])))(?P<secret>[^\s"']+)""",
        _LITERAL,
        spans_lines=True,
    ),
    Rule("cookie", (" -b ",), r"""curl (?:(?!curl )[^\n|;]){0,400}?(?<= )-b ["']?(?P<secret>[\w.-]{1,100}=[^\s"']+)"""),
    # After a user's name, most clients take the password by one of these flags.
    Rule(
        "password",
        (" -u ", " -d cn=", " -d uid="),
        rf" -(?:[uU] |D (?=cn=|uid=))[^\n|;&]{{1,200}}? -[pPw] +{_WORD}",
        _CREDENTIAL,
    ),
    Rule(
        "password",
        ("password '", "identified "),
        r"(?i)(?:password|identified (?:with \w{1,40} )?by) '(?P<secret>[^'\n]{1,200})'",
        _LITERAL,
    ),
    Rule(
        "password",
        ("auth=(", "basicauth("),
        r"""(?i:auth)=?\([^\n,()]{1,100}, ?["'](?P<secret>[^"'\n]{1,300})""",
        _LITERAL,
    ),
    Rule("secret", ("::add-mask::",), r"""::add-mask::(?P<secret>[^\s"']+)""", _LITERAL),
    Rule(
        "private-key",
        ('"d":', '"k":', '"p":', '"q":', '"dp":', '"dq":', '"qi":'),
        r'"(?:[dkpq]|d[pq]|qi)": ?"(?P<secret>[\w+/=-]{22,})"',
        _secret(validators.is_random),
    ),
    Rule(
        "email",
        ("@",),
        r"(?<![\w.%+-])[+-]?(?P<secret>\w[\w.%+-]{0,63}+@(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24})\b(?!\()",
        _secret(validators.is_personal_address),
    ),
    Rule(
        "card",
        _LONG_NUMBER,
        _ALONE % r"(?:4\d|5[1-5]|2[2-7]|6[05])\d\d([ -]?)\d{4}\2\d{4}\2\d{4}|3[47]\d\d([ -]?)\d{6}\3\d{5}",
        _secret(validators.is_card),
    ),
    Rule(
        "aadhaar",
        _LONG_NUMBER,
        _ALONE % r"(?<!\d )[2-9]\d{3}([ -]?)\d{4}\2\d{4}(?! \d{4})",
        _secret(validators.is_aadhaar),
    ),
    Rule("pan", ("0000",), r"\b[A-Z]{3}[ABCFGHJLPT][A-Z]\d{4}[A-Z]\b"),
    Rule(
        "phone",
        ("+0",),
        r"(?<![\w.+)])(?P<secret>\+[1-9]\d{0,2}(?:[ -]?\(?\d{1,5}\)?){2,5})(?![\w.:-]\w)",
        _secret(validators.is_phone),
    ),
    Rule("phone", ("000-0000",), _ALONE % r"(?:\([2-9]\d\d\) ?|[2-9]\d\d-)\d{3}-\d{4}"),
    Rule(
        "phone",
        ("phone", "mobile", "tel", "whatsapp"),
        r"""(?i)\b(?:phone|mobile|tel|whatsapp)(?:[ _]?(?:number|no))?["'.:= ]{1,5}(?P<secret>\d[\d -]{8,16}\d)\b""",
        _secret(validators.is_phone),
    ),
)
