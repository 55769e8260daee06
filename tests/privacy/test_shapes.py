"""Secrets as everyday tools show them, and the look-alikes that must survive."""

import pytest

from hardwon.privacy.redactor import Redactor
from privacy.shapes import SHAPES, stored

FAILURE = "FAILED test_stock.py::test_available - assert 12 == 8"


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if not shape.is_kept_aside], ids=lambda shape: shape.name)
def test_a_secret_in_this_shape_is_not_stored(shape):
    assert shape.is_caught()


def test_nearly_all_of_the_quarter_that_was_kept_aside_is_caught():
    aside = [shape for shape in SHAPES if shape.is_kept_aside]
    missed = [shape.name for shape in aside if not shape.is_caught()]
    assert len(SHAPES) >= 200
    assert len(missed) <= 0.03 * len(aside), missed


@pytest.mark.parametrize(
    "text",
    [
        "USE_TOKEN=1 make test",
        "SECRET_KEY=test pytest",
        "API_KEY=your-api-key-here",
        'token = "test-token"',
        "export OPENAI_API_KEY=sk-...",
        "secret := corev1.Secret{}",
        "secret := &corev1.Secret{Name: name}",
        "let token = self.lexer.next()?;",
        "password = settings.DB_PASSWORD",
        "const credential = this.#cached(host);",
        "password: ${{ secrets.DB_PASSWORD }}",
        "--- PASS: TestConfigMerge/empty_configs (0.00s)",
        "prompt --pwd /home/dev/shop",
        'docker run -v "$PWD:/work" shop',
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n- name: PORT\n  value: production1",
        'GITHUB_TOKEN="${POOL_TOKEN:-${GITHUB_TOKEN:-}}"',
        "length_key: str = ATTR_CODE_LENGTH",
        "max_tokens: 4096",
        "<password>${env.PASSWORD}</password>",
        "Access denied for user 'root' (using password: YES)",
    ],
)
def test_placeholders_and_code_survive(text):
    assert Redactor().redact(text) == text


@pytest.mark.parametrize(
    ("command", "output", "code"),
    [
        ("gh secret list", "DEPLOY_KEY  Updated 2026-01-05", 0),
        ("kubectl get secrets", "NAME  TYPE\ndb    Opaque", 0),
        ("gh auth token", "no oauth token found for this host", 1),
        ("gh auth token && pytest", FAILURE, 1),
        ("aws ecr get-login-password | docker login --password-stdin registry", "Login Succeeded", 0),
        ('echo "${API_TOKEN:+set}"', "set", 0),
        ("grep -rn secret src", "src/vault.py:3:def secret():", 0),
        ("pytest tests/secrets -k token", FAILURE, 1),
        ("pip show keyring", "Version: 25.2.1", 0),
        ("kubectl get deploy token-service -o wide", "NAME  READY", 0),
        ("kubectl get secrets -o name", "secret/db", 0),
        ("gh pr comment fix-login-page --body 'Looks good to me'", "Posted", 0),
        ("rails generate model Token", "create app/models/token.rb", 0),
        ("git push origin fixOAuth2Redirect404", "Done", 0),
        ("npm view jsonwebtoken version", "9.0.2", 0),
        ("git commit -m 'Add secret rotation'", "1 file changed", 0),
        ("docker compose --env-file .env run app pytest -q", FAILURE, 1),
        ("grep -rh --include='*.py' import .", "import os", 0),
        ('source .env; pytest > "$LOG"; tail "$LOG"', FAILURE, 1),
        ("for f in *.py; do cat $f; done", "import os", 0),
    ],
)
def test_a_command_that_only_speaks_of_secrets_is_kept_whole(command, output, code):
    event = stored(command=command, output=output, exit_code=code)
    assert (event.command, event.output, event.redacted) == (command, output, ())


def test_a_printed_secret_goes_from_beside_another_commands_failure():
    event = stored(command="printenv API_KEY; pytest", output=f"Quokka42\n{FAILURE}", exit_code=1)
    assert event.output == f"[REDACTED:output]\n{FAILURE}"


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"command": "printf 'plain words' | npx wrangler secret put BILLING"}, "input"),
        ({"command": 'gh secret set DEPLOY --body "plain \\"words\\""'}, "input"),
        ({"command": "gh secret set DEPLOY <<EOF\nplain\nwords\nEOF"}, "input"),
        ({"command": "gh auth token", "output": "plain words"}, "output"),
        ({"command": "cat .env", "output": "plain words"}, "file"),
        ({"command": "echo plain words > .env"}, "file"),
        ({"kind": "read", "paths": (".env",), "output": "plain words"}, "file"),
        ({"kind": "tool", "text": '{"path": ".env", "content": "plain words"}'}, "file"),
        ({"kind": "tool", "text": '{"path": ".env"}', "output": "No match for: plain words"}, "file"),
    ],
)
def test_the_event_lists_whatever_masked_it(fields, name):
    event = stored(**fields)
    assert "words" not in event.command + event.output + event.text
    assert event.redacted == (name,)
