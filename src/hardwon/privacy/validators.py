"""Checks whether what a redaction pattern matched is really a secret, or only shaped like one."""

import re

from hardwon.model.wording import word_set

_NOT_VALUES = word_set(
    "none null nil true false undefined str string bytes int bool boolean number any optional text required passed "
    "failed skipped error ok self await new not the is was must cannot invalid missing expected yes no on off "
    "enabled disabled unset set empty include omit inherit read write redacted masked hidden sensitive"
)
# A value made of these alone is a stand-in, as in `test-secret-key`.
_STAND_INS = word_set(
    "test testing dummy fake mock example sample placeholder changeme change me todo foo bar baz my your some a an the "
    "here goes dev development local ci api access auth bearer client key token secret password pass value invalid "
    "valid wrong bad new old expired refresh unused not real for only in production"
)
_HASH_OR_UUID = r"sha\d{1,3}[-:].*|.{0,12}[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{40}"
_UNPRONOUNCEABLE = (
    r"[^aeiouy]{5}|q[^ul]|[jvz][^aeiouy]|[jqv]$|^(?!s[ckmnpqtw]|[cpstw]h|[bcfgps]l|[bcdfgptw]r|tw)[^aeiouy]{2}"
)
_JUDGED = 200  # a value's start says enough about it


def is_literal(value: str) -> bool:
    """Return whether a value is no placeholder, no reference to a secret kept elsewhere and no earlier redaction."""
    value = value[:_JUDGED].replace("\\$", "$")
    if (
        value.startswith(("${", "$(", "{{", "#{", "[REDACTED", "$env:", "op://", "\\S", " + "))
        or value.lower() in _NOT_VALUES
    ):
        return False
    if re.fullmatch(
        r"\$[A-Za-z_]+|\$[A-Z_\d]+|%\w+%|%[sqv]|<[\w -]+>|\{[\w.]*\}|[\W_]*|\d|[\w-]{0,12}(?:\.{3}|…|\*{4,})", value
    ):
        return False
    return not all(word in _STAND_INS or not word.strip("x") for word in re.split(r"[ _-]", value.lower()))


def is_code(value: str) -> bool:
    """Tell what follows an unquoted `password =` in a program, such as `str` or `next_token()`, from `hunter2`."""
    value = value[:_JUDGED]
    if re.match(
        r"[\[({&*!<|>]|[A-Za-z_][\w:]*[(\[<{]|[A-Za-z_]+\d?(?:(?:\??\.#?|::|->)[A-Za-z_]\w*)+(?:[(\[<{!?]|$)", value
    ):
        return True
    is_word = re.fullmatch(r"[A-Za-z_]+", value) and not is_random(value)
    return bool(is_word and ("_" in value or re.search(r"(?i)pass|secret|key|token|pwd|cred", value)))


def is_credential(value: str) -> bool:
    """Return whether a word could be a password or a key where a word of prose, a name or a path could also stand."""
    value = value[:_JUDGED]
    if len(value) < 8 or " " in value or not is_literal(value) or "[REDACTED" in value or is_place(value):
        return False
    if is_random(value):
        return True
    is_other = re.search(r"^[-~./\d(\[{<]|[(\[{=/:]|\w\.\w|[_-].*[_-]|^[A-Za-z]+\d?[_-]|^[A-Z\d]+$", value)
    return not is_other and bool(re.search(r"[A-Za-z]{3}.*\d\d|\d\W*$", value))


def is_random(value: str) -> bool:
    """Return whether a value looks generated, and not like a name made of words, a number or a date."""
    value = value[:_JUDGED]
    if len(value) < 10 or not re.fullmatch(r"[\w+/=%~!#^*@$.:-]+", value, re.ASCII) or len(set(value)) < 8:
        return False
    if re.fullmatch(r"[0-9a-fA-F-]{16,}", value):
        return bool(re.search(r"[a-fA-F]", value))
    if value.startswith("--") or re.fullmatch(r"[^A-Z\d]+|[A-Z]+(?:_[A-Z]+)+", value):
        return False
    letters = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", value)
    size = sum(map(len, letters))
    capitals = {part for part in re.split(r"[\W_]", value) if part.isalpha()}
    words = (run for run in letters if not run.isupper() or value.isupper() or run in capitals)
    in_words = sum(len(run) for run in words if _is_pronounceable(run.lower()))
    return size > len(value) * 0.4 and in_words < size * 0.6


def is_place(value: str) -> bool:
    """Return whether a value is a path or a URL."""
    return bool(re.match(r"[A-Z]:[\\/]|[a-z]{2,9}://|(?:~|\.\.?|\.[a-z]+)/|/(?:[A-Z]?[a-z]+(?:/|$)|[a-z]+-)", value))


def is_digest(value: str) -> bool:
    """Return whether a value has the form of a commit's hash, a checksum or a UUID."""
    return bool(re.fullmatch(_HASH_OR_UUID, value[:_JUDGED], re.IGNORECASE))


def _is_pronounceable(run: str) -> bool:
    vowels = sum(map(run.count, "aeiouy"))
    return len(run) > 2 and vowels * 5 >= len(run) and not re.search(_UNPRONOUNCEABLE, run)


def is_personal_address(address: str) -> bool:
    """Tell an email address from `git@host`, `package@1.2` or `logo@2x.png`."""
    user, _, domain = address.lower().partition("@")
    is_file_or_version = re.search(r"^\d+(?:x\.|\.\d)|^v\d+\.|\.(?:png|jpe?g|svg|webp|js|ts|py|go|service)$", domain)
    return user != "git" and not is_file_or_version


def is_phone(number: str) -> bool:
    return 10 <= sum(map(str.isdigit, number)) <= 15


def is_card(number: str) -> bool:
    from stdnum import luhn

    return bool(luhn.is_valid(re.sub(r"\D", "", number)))


def is_aadhaar(number: str) -> bool:
    from stdnum.in_ import aadhaar

    return bool(aadhaar.is_valid(number))
