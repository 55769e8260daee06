"""Ways to spoil a sound sample. Text that is random from the start would never get far into a reader."""

import copy
import json
import os

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

FUZZ_FACTOR = int(os.environ.get("HARDWON_TEST_FUZZ", "0"))  # set by benchmarks/input_fuzz.py
AWKWARD = (
    *"\n\r\t \0\x1b\ufeff\ud83d\u2028\x85\xa0é日İſ²٣'\"`\\$#|&;<>()[]{}:.,=-+@/*",
    *("\r\n", "\n\n", "9" * 30, "-1", "..", "$(", "<<", "&#0;", "]]>", "\x1b[31m", "    ", "x" * 1100),
)
ODD_VALUES = (
    *(None, True, 0, -1, 2.5, 10**30, float("nan"), float("inf"), "", "text", "a\0b", "\ud83d", "../..", "x" * 5000),
    *(
        [],
        [None],
        [[1]],
        ["a", "b"],
        [{}],
        {},
        {"text": 1},
        {"": {}},
        "{}",
        "[]",
        "file://[",
        "9999-12-31T23:59:59-23:00",
    ),
)


def seeded(examples):
    """The same examples in every run, unless it is a run of the fuzzer."""
    return settings(
        max_examples=examples * (FUZZ_FACTOR or 1),
        derandomize=not FUZZ_FACTOR,
        phases=[Phase.explicit, Phase.generate],  # a seed does not shrink
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def damaged_text(draw, samples):
    text, dice = draw(st.sampled_from(samples)), draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(0, 6))):
        lines, at = text.split("\n"), dice.randint(0, len(text))
        line = dice.randrange(len(lines))
        text = dice.choice(
            [
                text[:at] + dice.choice(AWKWARD) + text[at + dice.randint(0, 1) :],
                text[:at] + text[at + dice.randint(1, 20) :],
                text[:at] + dice.choice(dice.choice(samples).split("\n")) + text[at:],
                "\n".join(lines[:line] + lines[line + dice.randint(1, 3) :]),
                "\n".join([*lines[:line], dice.choice(lines), *lines[line:]]),
                dice.choice([text[:at], text[at:]]),
            ]
        )
    return text


@st.composite
def damaged_json(draw, samples):
    value, dice = copy.deepcopy(draw(st.sampled_from(samples))), draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(0, 5))):
        if not (slots := list(_slots(value))):
            break
        (holder, key), (other, other_key) = dice.choice(slots), dice.choice(slots)
        start = holder[key][: dice.randint(0, 60)] if isinstance(holder[key], str) else ""
        odd = (dice.choice(ODD_VALUES), dice.choice(ODD_VALUES), other[other_key], start + dice.choice(AWKWARD))
        holder[key] = copy.deepcopy(dice.choice(odd))
        if dice.random() < 0.2:
            del holder[key]
    return value


def _slots(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from _slots(inner)


SAVINGS = st.tuples(
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"]), st.booleans(), st.sampled_from(["\n", "\r\n"])
)


def saved(text, saving):
    encoding, is_marked, newline = saving
    mark = "\ufeff" if is_marked or encoding != "utf-8" else ""
    return (mark + text.replace("\n", newline)).encode(encoding, errors="replace")


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)
