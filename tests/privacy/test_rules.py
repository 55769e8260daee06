"""Each rule has a sample that it must catch, and one that it must leave. The secrets are made up."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.privacy.redactor import Redactor
from hardwon.privacy.rules import RULES
from privacy.test_providers import BARE, NAMED, tokens

NOISE = "Zq81LmVx4TnB7cRw2KpY9dHs5GfA3jUe"
KEY_BODY = f"{NOISE}{NOISE}\n{NOISE}=="
JWT = f"eyJ{NOISE[:17]}.eyJ{NOISE[:20]}.{NOISE}"

# The rule's name, the secret, the text around it, and a near miss.
SAMPLES = [
    ("private-key", KEY_BODY, "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----", "a private key"),
    ("private-key", KEY_BODY, "{}\n-----END OPENSSH PRIVATE KEY-----", f"{KEY_BODY}\n-----END PUBLIC KEY-----"),
    ("jwt", JWT, "sent {} twice", "eyJhbGciOiJIUzI1NiJ9 is only a header"),
    ("token", f"ghp_{NOISE}abcd", "using {}", "ghp_short"),
    ("token", f"glpat-{NOISE}", "using {}", "glpat-xxx"),
    ("token", f"sk-ant-{NOISE}", "using {}", "task-runner-configuration-loader"),
    ("token", f"sk_live_{NOISE}", "using {}", "task_test_runner"),
    ("token", "AKIA" + NOISE[:16].upper(), "using {}", "region ASIA"),
    ("token", f"AIza{NOISE}abc", "using {}", "AIza is their prefix"),
    ("token", f"xoxb-{NOISE}", "using {}", "xoxb-..."),
    ("token", NOISE, "https://hooks.slack.com/services/T0/B0/{}", "https://hooks.slack.com/services/"),
    ("token", f"hf_{NOISE}", "using {}", "npm_config_cache"),
    ("token", f"dckr_pat_{NOISE}", "using {}", "dckr_pat_"),
    ("token", f"shpat_{NOISE}", "using {}", "api_v1_routes"),
    ("token", f"SG.{NOISE[:22]}.{NOISE}", "using {}", "msg.length"),
    ("token", "hwt_shop_" + NOISE.encode().hex(), "using {}", "hwt_shop_settings"),
    ("url-password", "hunter2", "postgres://app:{}@db:5432/shop", "postgres://app:${PASSWORD}@db:5432/shop"),
    ("url-password", NOISE, "https://{}@example.com/shop.git", "ssh://git@example.com/shop.git"),
    ("url-password", "ab/hunter2", "postgres://app:{}@db/shop", "http://localhost:3000/@me"),
    ("url-password", "hunter2", "app:{}@tcp(db:3306)/shop", "app@tcp(db:3306)/shop"),
    ("url-password", "hunter2", "jdbc:oracle:thin:scott/{}@db", "jdbc:oracle:thin:@db"),
    ("authorization", "dXNlcjpwYXNz", "-H 'Authorization: Basic {}'", "-H 'Authorization: Bearer $TOKEN'"),
    ("authorization", NOISE, "sent bearer {}", "uses bearer authentication"),
    ("cookie", "sid=abc123; theme=dark", "Cookie: {}", "the cookie banner is shown"),
    ("cookie", "sid=abc123", "curl -b '{}' localhost", "curl -b jar.txt localhost"),
    ("password", "Quokka42", "sqlcmd -U sa -P {}", "docker run -u app -p 8080:80 shop"),
    ("password", "hunter2", 'get(url, auth=("me", "{}"))', "get(url, auth=(user, password))"),
    ("secret", "hunter2", "::add-mask::{}", "::add-mask::$VALUE"),
    ("private-key", NOISE, '{{"kty": "oct", "k": "{}"}}', '{"k": "a-long-name-of-some-setting"}'),
    ("password", "hunter2", "deploy --db-password {} now", "deploy --password-stdin --token $TOKEN"),
    ("password", "hunter2", "mysql -u root -p{} shop", "mysql -u root -p shop"),
    ("password", "hunter2", "docker login -u me -p {}", "mkdir -p build"),
    ("password", "hunter2", "curl -u me:{} localhost", "curl -u me:$PASSWORD localhost"),
    ("password", "hunter2", "CREATE USER app PASSWORD '{}'", "the password was changed"),
    ("secret", "hunter2", "DB_PASSWORD={}", "password: str = field()"),
    ("secret", "correct horse", '{{"client_secret": "{}"}}', "token = next_token(stream)"),
    ("secret", NOISE, "the signing key is {}", "key: cache-linux-x64-node20-modules"),
    ("email", "asha@example.org", "by {}.", "git@example.com:us/shop icon@2x.png react@18.2.0"),
    ("card", "4111 1111 1111 1111", "paid with {}", "order 4111 1111 1111 1112"),
    ("aadhaar", "2341 2341 2346", "id {}", "id 2341 2341 2347"),
    ("pan", "ABCPE1234F", "tax id {}", "ERROR1234X"),
    ("phone", "+91 98765 43210", "call {}", "2026-01-05 10:00:00 +0530, +12 -3"),
    ("phone", "(415) 555-0132", "call {}", "ports 100-200-3000"),
    ("phone", "9876543210", "mobile: {}", "mobile: 320"),
    ("private", "my salary", "before <private>{}</private> after", "List<Private> items"),
]
PROVIDERS = [text for name in (*BARE, *NAMED) for text, _ in tokens(name, 1)]
KEPT = [
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "key: 3f786850e387550fdab836ed7e6dc881de23001b",
    "session 123e4567-e89b-12d3-a456-426614174000",
    "requests==2.31.0 v1.2.3-rc.1+build.20260105 10.0.19045.3803",
    "FAILED tests/test_auth.py::test_password_reset[token-expired] - assert 401 == 200",
    "tests/test_auth.py::test_token PASSED",
    "sha256:" + "ab12" * 16,
    "took 1735689600123 ns",
]


@pytest.mark.parametrize(("name", "secret", "setting", "near_miss"), SAMPLES, ids=[row[0] for row in SAMPLES])
def test_a_rule_catches_its_sample_and_leaves_its_near_miss(name, secret, setting, near_miss):
    found = set()
    redacted = Redactor().redact(setting.format(secret), found)
    assert secret not in redacted
    assert found == {name}
    assert Redactor().redact(redacted) == redacted
    assert Redactor().redact(near_miss) == near_miss


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_every_rule_has_a_sample(rule):
    texts = [setting.format(secret) for name, secret, setting, _ in SAMPLES if name == rule.name]
    texts += PROVIDERS if rule.name == "token" else []
    assert any(re.search(rule.pattern, text) for text in texts)


@pytest.mark.parametrize("text", KEPT)
def test_hashes_uuids_versions_and_test_ids_survive(text):
    assert Redactor().redact(text) == text


def test_every_sample_is_caught_among_the_others_and_other_scripts():
    lines = [f"İ 日本 {setting.format(secret)}\n" if "\n" not in secret else "" for _, secret, setting, _ in SAMPLES]
    text = f"-----BEGIN PRIVATE KEY-----\n{KEY_BODY}\n-----END PRIVATE KEY-----\n"
    redact = Redactor().redact
    assert redact(text + "".join(lines * 2)) == redact(text) + "".join(map(redact, lines * 2))


def test_values_of_secret_looking_variables_go_wherever_they_appear():
    environment = {"DEPLOY_TOKEN": "plain-words-only", "EDITOR": "plain-editor", "SSH_KEY": "/home/dev/.ssh/id"}
    redacted = Redactor(environment=environment).redact("plain-words-only plain-editor /home/dev/.ssh/id")
    assert redacted == "[REDACTED:environment] plain-editor /home/dev/.ssh/id"


def test_a_private_block_that_is_never_closed_takes_the_rest():
    assert Redactor().redact("a <private>b <private>c</private> d") == "a [REDACTED:private]"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(), st.text(), st.integers(40, 400))
def test_no_part_of_a_token_survives_any_surroundings_or_cut(before, after, limit):
    redacted = Redactor().redact(f"{before * 9} ghp_{NOISE}abcd {after * 9}", limit=limit)
    assert not any(NOISE[at : at + 10] in redacted for at in range(len(NOISE) - 10))
