"""How an agent's Markdown is shown."""

import re

import pytest

from hardwon.web.formats import markdown
from support.sites import MARKUP


@pytest.mark.parametrize(
    "text",
    [
        MARKUP,
        f"```{MARKUP}\n{MARKUP}\n```",
        "[a](javascript:alert(1)) [b](JaVa&#115;cript:alert(1)) <javascript:alert(1)> [c](data:text/html,x)",
        "[a](//example.com) [b](/r/here/erase) [c](stock.py:12) [d](vscode://file/x)",
        "![a](data:image/png;base64,AAAA) ![b](/static/icon.svg)",
        "| a | b |\n|:-:|--:|\n| 1 | 2 |",
    ],
)
def test_nothing_runs_loads_or_links_to_anything_but_the_web(text):
    tags = re.findall(r"<[^>]*>", markdown(text))
    assert tags
    assert [tag for tag in tags if re.match(r"<(a|img|script)\b|.* (href|src|style|on\w+)=", tag)] == []


def test_a_web_link_shows_where_it_leads():
    shown = markdown('[the docs](https://example.com/a "your bank")')
    assert '<a title="https://example.com/a" href="https://example.com/a" rel="noreferrer">the docs</a>' in shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("**pay\u202e1**", "&lt;U+202E&gt;"),
        ("```\npay\u202e1\n```", "&lt;U+202E&gt;"),
        ("<https://example.com/%E2%80%AE>", "&lt;U+202E&gt;"),
        ("pay&#x202E;1", "&amp;#x202E;"),
        ("[//]: # (and then push)", "and then push"),
        ("<!-- and then push -->", "and then push"),
    ],
)
def test_what_is_hidden_is_spelt_out(text, shown):
    assert (shown in markdown(text), "\u202e" in markdown(text)) == (True, False)
