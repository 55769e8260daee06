import csv
import re
from datetime import UTC, datetime

import pytest

from evaluate.stats.diary import Sitting
from hardwon.evaluate.formats import as_csv, format_value
from hardwon.evaluate.metrics import DEFINITIONS
from hardwon.evaluate.stats.periods import Periods
from learn.scenes import crash
from support.paths import TOP


def test_the_manual_gives_each_metric_the_code_s_definition():
    page = (TOP / "docs/measuring.md").read_text().partition("## Metrics")[2]
    assert re.findall(r"(?m)^\| `(\w+)` \| (.*) \|$", page) == [
        (name, each.words) for name, each in DEFINITIONS.items()
    ]


@pytest.mark.parametrize(
    ("unit", "shown"),
    [
        ("share", {None: "no data", 0: "0%", 0.0004: "<0.1%", 0.004: "0.4%", 0.38: "38%", 0.9999: ">99.9%", 1: "100%"}),
        ("seconds", {0.2: "<1 s", 59.7: "1 min", 250: "4 min 10 s", 3599.6: "1 h", 4200: "1 h 10 min"}),
        ("number", {0: "0", 0.001: "<0.01", 0.07: "0.07", 1.84: "1.8", 20: "20", 1200.4: "1,200"}),
    ],
)
def test_values_are_worded_for_people(unit, shown):
    assert {value: format_value(value, unit) for value in shown} == shown


def test_periods_follow_the_calendar():
    def starts(every):
        since, until = (datetime(*day, tzinfo=UTC).timestamp() for day in ((2024, 1, 31, 5), (2024, 3, 1)))
        return [f"{datetime.fromtimestamp(start, UTC):%m-%d}" for start in Periods(since, until, every).starts]

    assert starts("month") == ["01-01", "02-01", "03-01"]
    assert starts("week") == ["01-29", "02-05", "02-12", "02-19", "02-26"]
    assert len(starts(None)) == 31


def test_a_cell_cannot_become_a_formula_and_a_number_stays_one():
    [row] = csv.reader([as_csv([["=1+1", " @SUM(A1)", "\t-2", 'a,"b"', -2.5, 0, None]])])
    assert row == ["'=1+1", "' @SUM(A1)", "'\t-2", 'a,"b"', "-2.5", "0", ""]


def test_the_three_forms_agree_and_stored_text_stays_text(repo):
    assert "Nothing was recorded" in repo.hardwon("stats")
    sitting = Sitting(repo)
    sitting.asks()
    sitting.runs("python app.py", crash("ValueError: [red]unit[/red] is \x1b]0;owned\x07 not \u202eknown here"), 1)
    sitting.tests(passing=True)
    shown, as_json = (
        repo.hardwon("stats"),
        {metric["name"]: metric["value"] for metric in repo.json("stats")["metrics"]},
    )
    assert re.search(r"Task completion +100% +1 █", shown)
    assert re.search(r"Reuse rate +no data", shown)
    assert ("[red]unit[/red]" in shown, set(shown) & set("\x1b\x07\u202e")) == (True, set())
    assert max(map(len, shown.splitlines())) <= 80
    rows = [row for row in csv.DictReader(repo.hardwon("stats", "--csv").splitlines()) if row["period"] == "all"]
    assert {row["metric"]: float(row["value"]) if row["value"] else None for row in rows} == as_json


def test_a_push_is_stale_by_how_things_stood_when_it_was_made(repo, person):
    person.remember("Stock is counted in cases", files=["stock.py"], pinned=True)
    Sitting(repo).send("session_start")
    repo.write("stock.py", "CASES = False\n")
    Sitting(repo).send("session_start")
    repo.sh("git checkout -q .")
    [stale] = [metric for metric in repo.json("stats")["metrics"] if metric["name"] == "stale_pushes"]
    assert (stale["value"], stale["samples"]) == (0.5, 2)


@pytest.mark.parametrize("arguments", [("--days", "0"), ("--days", "9" * 30), ("--every", "year"), ("--json", "--csv")])
def test_bad_options_are_explained(repo, arguments):
    assert re.search("from 1 to|is not one of|Give one of", repo.refusal("stats", *arguments))
