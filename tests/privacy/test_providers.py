"""The redactor against gitleaks: tokens are generated from each of its patterns, and none may be stored."""

import random
import re
import string
from re import _parser

import pytest
import re2

from privacy.shapes import DATA, holds_part, stored

_LINES = (DATA / "gitleaks.tsv").read_text(encoding="utf-8").splitlines()
PATTERNS = dict(line.split("\t") for line in _LINES if not line.startswith("#"))
# How gitleaks spells "a provider's name, then an assignment", before a value that it does not trust alone.
_ASSIGNED = r"""(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)[\x60'"\s=]{0,5}"""
_ENDING = r"""(?:[\x60'"\s;]|\\[nr]|$)"""
# These match a layout, and not a token. data/shapes.txt and test_rules.py have each.
LAYOUTS = {
    *("curl-auth-header", "curl-auth-user", "freemius-secret-key", "generic-api-key", "hashicorp-tf-password"),
    *("kubernetes-secret-yaml", "nuget-config-password", "private-key"),
}
NAMED = sorted(name for name, pattern in PATTERNS.items() if _ASSIGNED in pattern and name not in LAYOUTS)
BARE = sorted(PATTERNS.keys() - LAYOUTS - set(NAMED))
VARIABLES = {  # where the rule's id is not what the variable is called
    "sidekiq-secret": "BUNDLE_ENTERPRISE__CONTRIBSYS__COM",
    "new-relic-user-api-id": "NEW_RELIC_API_ID",
    "dropbox-long-lived-api-token": "DROPBOX_TOKEN",
    "dropbox-short-lived-api-token": "DROPBOX_TOKEN",
    "sonar-api-token": "SONAR_TOKEN",
    "defined-networking-api-token": "DNKEY_TOKEN",
}
_CATEGORIES = {"CATEGORY_DIGIT": string.digits, "CATEGORY_WORD": string.ascii_letters + string.digits + "_"}


def generate(pattern, chance):
    """Return a random text that matches a pattern of gitleaks."""
    pattern = pattern.replace(_ENDING, "").replace("(?i)", "").replace("[:alnum:]", "a-zA-Z0-9").replace(r"\z", "$")
    return "".join(_parts(_parser.parse(pattern), chance))


def _parts(nodes, chance):
    for kind, value in nodes:
        match str(kind):
            case "LITERAL":
                yield chr(value)
            case "ANY":
                yield "."
            case "IN":
                yield chance.choice("".join(_members(value)) or " ")
            case "BRANCH":
                yield from _parts(chance.choice(value[1]), chance)
            case "SUBPATTERN":
                yield from _parts(value[3], chance)
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, item = value
                for _ in range(chance.randint(least, min(most, least + 20))):
                    yield from _parts(item, chance)


def _members(items):
    for kind, value in items:
        if str(kind) == "NEGATE":
            return
        if str(kind) == "RANGE":
            yield from map(chr, range(value[0], value[1] + 1))
        else:
            yield chr(value) if str(kind) == "LITERAL" else _CATEGORIES.get(str(value), " ")


def tokens(name, count=20):
    """Return the texts, made for this rule, in which gitleaks finds a secret, each with that secret."""
    chance, pattern, made = random.Random(name), PATTERNS[name], []
    if name == "sourcegraph-access-token":  # its other form is a commit's hash
        pattern = pattern.replace("|[a-fA-F0-9]{40})", ")")
    for _ in range(count * 5):
        if name in NAMED:
            value = generate(pattern.partition(_ASSIGNED)[2].partition("|\\b")[0], chance).lstrip("=")
            text = f"{VARIABLES.get(name, name.upper().replace('-', '_'))}={value}"
        else:
            value = generate(pattern, chance).strip("\\'\"`>=(,)< ").lstrip(":")
            value = re.sub(r"\s|\\(?=n)", "", value)
            text = f"Try {value} please"
        if re2.search(PATTERNS[name], text):
            made.append((text, value))
    return made[:count]


@pytest.mark.parametrize("name", [*BARE, *NAMED])
def test_what_gitleaks_finds_in_a_prompt_is_not_stored(name):
    made = tokens(name)
    assert len(made) == 20
    for text, value in made:
        event = stored("prompt", text=text)
        assert event.redacted, text
        # A URL's host and user may stay.
        assert not holds_part(
            event.text, re.sub(r"^https?://(?:[\w.]+\.com|\w+:)|@[a-z.]+\.com.?$|^_\w+=", "", value), 12
        ), text


@pytest.mark.parametrize(
    "name",
    [
        *("defined-networking-api-token", "dropbox-short-lived-api-token", "mailchimp-api-key", "mapbox-api-token"),
        *("mailgun-private-api-token", "new-relic-user-api-key", "plaid-api-token", "telegram-bot-api-token"),
        *("twitter-bearer-token", "typeform-api-token", "yandex-api-key"),
    ],
)
def test_a_distinctive_token_goes_without_the_name_that_gitleaks_needs(name):
    assert {stored("prompt", text=f"Try {value} now").text for _, value in tokens(name)} == {"Try [REDACTED:token] now"}
