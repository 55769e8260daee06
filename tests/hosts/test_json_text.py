"""Editing a JSON file in place."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from hardwon.hosts.json_text import load, replace_member

WORDS = st.sampled_from(["a", "b", "// c", "/* }", 'é"],'])
VALUES = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner), max_leaves=6)


@settings(database=None, deadline=None, derandomize=True)
@given(VALUES, st.none() | VALUES, st.sampled_from(["\n", "\r\n", " // a, ]\n", " /* { */ ", ""]), st.booleans())
def test_any_value_can_become_any_other_whatever_the_comments_and_line_endings(old, new, ending, is_last):
    document = {"theirs": [1], "hooks": old} if is_last else {"hooks": old, "theirs": [1]}
    text = json.dumps(document, indent=2).replace("\n", ending)
    assert load(replace_member(text, "hooks", new)) == {"theirs": [1], **({} if new is None else {"hooks": new})}


@settings(database=None, deadline=None, derandomize=True, max_examples=40)
@given(VALUES, st.none() | VALUES, st.sampled_from([",\n", ", // a, ]\n", " /* , */ ,"]))
def test_trailing_commas_are_kept_and_none_is_doubled(old, new, ending):
    text = f'{{"theirs": [1{ending}]{ending}"hooks": {{"a": {json.dumps(old)}{ending}}}{ending}}}'
    changed = load(replace_member(text, "hooks", new), trailing_commas=True)
    assert changed == {"theirs": [1], **({} if new is None else {"hooks": new})}
    assert replace_member(replace_member(text, "more", old), "more", None) == text


def test_a_new_member_follows_the_files_indentation_and_leaves_a_comment_with_its_line():
    text = '{\n\t"theme": "dark" // for now\n}\n'
    assert replace_member(text, "hooks", [1]) == '{\n\t"theme": "dark", // for now\n\t"hooks": [\n\t\t1\n\t]\n}\n'
