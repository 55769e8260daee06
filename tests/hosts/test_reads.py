"""Which lines a host's read tool was asked for."""

import pytest

from hardwon.hosts.reads import read
from hardwon.model.journal.events import Observation, Origin


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        ({}, ""),
        ({"offset": 10, "limit": 40}, "10-49"),
        ({"limit": 5}, "1-5"),
        ({"offset": "30"}, "30-"),
        ({"start_line": 3, "end_line": 9}, "3-9"),
        ({"view_range": [7, -1]}, "7-"),
        ({"view_range": ["x"], "offset": -4}, ""),
    ],
)
def test_the_lines_are_read_from_each_hosts_arguments(arguments, lines):
    assert read(Observation("tool", Origin("host", "s", "hook"), 0), arguments).text == lines
