"""Finds the names in a text that speak of a secret, such as `DB_PASSWORD` or `apiKey`, and says how surely."""

import re
from functools import lru_cache
from typing import Literal

from hardwon.model.record import Record
from hardwon.model.wording import MASK_OPENING, word_set

# A "password" may have any value. Parsers have tokens too, so a "token" must look like one. After a "hint", such as
# `key`, only a random value goes.
Strength = Literal["password", "token", "hint"]

_CUES = (
    *("pass", "pwd", "secret", "token", "key", "cred", "auth", "salt", "psk", "sig", "session", "dsn"),
    *("sensitive", "secure", "client", "access", "api_id", "_pat", "sonar.login", "contribsys"),
)
_PASSWORDS = (
    "password",
    "passwd",
    "passphrase",
    "secret",
    "apikey",
    "secretkey",
    "storepass",
    "keypass",
    "requirepass",
)
_TOKENS = ("token", "credential", "credentials", "creds", "authkey", "accesskey", "psk", "securestring", "apikeys")
_HINTS = word_set("key keys auth sig signature session sessionid salt dsn tokens secrets passwords sensitive")
_SECRET_KEYS = word_set("api access secret private signing encryption account license master auth")
_OTHER_KEYS = word_set("shared preshared subscription admin service deploy app")
# What may follow the word that matters, as in `secret_key_base` or `PASSWORD_PROD`.
_QUALIFIERS = word_set("base string value data plain text b64 prod production staging dev live old new com")
_IN_A_NAME = frozenset("abcdefghijklmnopqrstuvwxyz0123456789_.-")
_LONGEST = 60  # on either side of the cue


class SecretName(Record):
    """Where a name stands in a text, and how surely its value is a secret."""

    start: int
    end: int
    strength: Strength
    text: str

    @property
    def is_variable(self) -> bool:
        """Whether it is in capitals, as in a shell or an environment file."""
        return self.text.isupper()


def names_in(text: str) -> list[SecretName]:
    """Return the text's names that speak of a secret, in order."""
    folded = text.encode("ascii", errors="replace").lower().decode()  # each character keeps its place
    found = {}
    for cue in _CUES:
        end = 0
        while (at := folded.find(cue, end)) >= 0:
            start, end = at, at + len(cue)
            while start > max(at - _LONGEST, 0) and folded[start - 1] in _IN_A_NAME:
                start -= 1
            while end < min(at + _LONGEST, len(text)) and folded[end] in _IN_A_NAME:
                end += 1
            name = text[start:end].rstrip(".-")
            if (strength := strength_of(name)) and not text.endswith(MASK_OPENING, 0, start):
                found[start] = SecretName(start, start + len(name), strength, name)
    return sorted(found.values())


@lru_cache(maxsize=4096)
def strength_of(name: str) -> Strength | None:
    """Return how surely a value of this name is a secret, or None if the name does not speak of one."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    while words[1:] and words[-1] in _QUALIFIERS and words[-2] != "secure":
        words.pop()
    before, last = ["", "", *words][-2:]
    if last.endswith(_PASSWORDS) or (last == "key" and before in _SECRET_KEYS) or (before and last in ("pass", "pwd")):
        return "password"
    if name == "PASS" or (last == "key" and before in ("public", "pub", "cache", "idempotency")):
        return None
    is_variable = before and (name.isupper() or before in _OTHER_KEYS) and last in ("key", "auth", "salt", "pat")
    is_half_of_a_pair = last == "id" and before in ("secret", "client", "access", "api")
    if (before + last).endswith(_TOKENS) or last in ("pass", "pwd", "contribsys") or is_variable or is_half_of_a_pair:
        return "token"
    is_hint = last in _HINTS or any(word.endswith(("password", "secret", "token")) for word in words)
    return "hint" if is_hint or name.lower() == "sonar.login" else None
