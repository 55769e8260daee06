"""The search for the redaction rules' cues."""

from hardwon.privacy import cues
from hardwon.privacy.rules import RULES


def test_the_automaton_finds_the_same_cues_as_the_plain_search(monkeypatch):
    every = sorted({cue for rule in RULES for cue in rule.cues})
    texts = ["", "nothing", "".join(every), *(f"é\0 {cue.upper().replace('0', '7')}\n密" for cue in every)]
    monkeypatch.setattr(cues, "_WORTH_AN_AUTOMATON", float("inf"))
    plain = [cues.Cues(text).present for text in texts]
    monkeypatch.setattr(cues, "_WORTH_AN_AUTOMATON", -1)
    assert [cues.Cues(text).present for text in texts] == plain
    assert plain[2] == set(every)
