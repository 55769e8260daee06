import pytest

from hardwon.runs.excerpt import excerpt
from hardwon.runs.reading import read_run
from runs.recorded import recorded

NOISE = "".join(f"Fetched layer {number} of the base image\n" for number in range(300))


def test_a_short_output_is_kept_whole():
    assert excerpt("\nfirst\n\nsecond\n") == "first\n\nsecond"


@pytest.mark.parametrize(
    "output",
    [
        "x" * 2001,
        "é" * 50_000,
        "a\n" * 3000,
        NOISE,
        "".join(f"error: {'e' * n}\n{'ok ' * 9}\n" * 3 for n in range(200)),
    ],
    ids=["just over", "one long line", "short lines", "no error", "errors throughout"],
)
def test_an_excerpt_is_at_most_2000_characters(output):
    assert 0 < len(excerpt(output)) <= 2000


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pytest/failing", "assert 13 == 7"),
        ("jest/failing", "Received: 13"),
        ("go/failing", "got 13, want 7"),
        ("maven/failing", "expected:<7> but was:<13>"),
        ("gcc/link", "undefined reference to `total'"),
    ],
)
def test_the_cause_is_found_in_the_middle_of_a_long_log(name, cause):
    log = NOISE + recorded(name).output + NOISE
    shown = excerpt(log, read_run("", log, 1).signatures)
    assert cause in shown
    assert shown.startswith("…\n")
