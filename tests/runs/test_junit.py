import pytest

from hardwon.model.errors import BadInput
from hardwon.runs.junit import is_junit, read_junit
from runs.recorded import keys

REPORT = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="shop"><testsuite name="stock">
  <testcase classname="Stock" name="reserved"><failure message="assert 13 == 7">stock.py:6</failure></testcase>
  <testcase classname="Stock" name="price"><error>KeyError: 'price'</error></testcase>
  <testcase classname="Stock" name="empty"><system-out>error: only a log line</system-out></testcase>
  <testcase classname="Stock" name="later"><skipped/></testcase>
</testsuite></testsuite></testsuites>
"""


def test_nested_suites_are_counted_and_their_failures_signed():
    reading, text = read_junit(REPORT, str)
    assert (reading.verdict, reading.tests) == ("failed", (1, 2, 1))
    assert keys(reading) == ["|assert 13 == 7|Stock.reserved", "|KeyError: 'price'|Stock.price"]
    assert [each.category for each in reading.signatures] == ["assertion", "exception"]
    assert "stock.py:6" in text


@pytest.mark.parametrize(
    ("cases", "verdict"),
    [('<testcase name="a"/>', "passed"), ('<testcase name="a"><skipped/></testcase>', "unknown"), ("", "unknown")],
)
def test_a_report_passes_only_if_a_test_ran(cases, verdict):
    assert read_junit(f"<testsuite>{cases}</testsuite>", str)[0].verdict == verdict


def test_a_report_that_was_cut_short_is_refused():
    with pytest.raises(BadInput, match="not well-formed"):
        read_junit(REPORT[:200], str)


@pytest.mark.parametrize(
    ("text", "expected"),
    [(REPORT, True), ("\n<testsuite/>", True), ("<html></html>", False), ("wrote <testsuite> to out.xml", False)],
)
def test_a_report_is_told_from_other_text(text, expected):
    assert is_junit(text) is expected
