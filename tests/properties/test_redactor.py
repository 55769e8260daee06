"""The redactor, on the rules' own samples in any company."""

import re
from functools import partial

from hypothesis import example, given
from hypothesis import strategies as st

from hardwon.privacy.redactor import Redactor, _replace, _under_the_rules
from hardwon.privacy.rules import RULES
from hardwon.privacy.text import readable
from privacy.test_rules import KEPT, SAMPLES
from properties.damage import damaged_text, seeded

PLANTED = [setting.format(secret) for _, secret, setting, _ in SAMPLES]
HARMLESS = [*KEPT, *(near_miss for *_, near_miss in SAMPLES)]
MIXTURES = st.lists(damaged_text([*PLANTED, *HARMLESS]), min_size=1, max_size=3).flatmap(
    lambda parts: st.sampled_from(["\n", " "]).map(lambda gap: gap.join(parts))
)
redact = Redactor().redact


@seeded(200)
@given(st.sampled_from(SAMPLES), damaged_text(HARMLESS), damaged_text(HARMLESS), st.sampled_from(["\n", "\r\n"]))
def test_no_planted_secret_survives(sample, before, after, newline):
    _, secret, setting, _ = sample
    text = f"{before}\n{setting.format(secret)}\n{after}".replace("\n", newline)
    assert all(part not in redact(text) or part in readable(f"{before}\n{after}") for part in secret.split("\n"))


@seeded(200)
@given(MIXTURES)
@example("key: Zq81LmVx4TnB7cRw2KpY9dHs5GfA3jUe<Private> items")
@example("bearer Zq81LmVx4TnB7cRw: node20-modules")
def test_redacting_again_changes_nothing(text):
    assert redact(once := redact(text)) == once


@seeded(200)
@given(MIXTURES.map(readable))
def test_running_a_rule_only_on_lines_with_its_cues_misses_nothing(text):
    whole = text
    for rule in RULES:
        whole = re.sub(rule.pattern, partial(_replace, rule, set()), whole)
    assert _under_the_rules(text, set()) == whole
