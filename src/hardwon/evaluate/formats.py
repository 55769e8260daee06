"""Formats figures for people and for spreadsheets, the same in the terminal and on the pages."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence

from hardwon.evaluate.figures import Contrast, Finding, Repeats, Stats, Unit
from hardwon.model.clock import HOUR, MINUTE, iso
from hardwon.model.wording import plural
from hardwon.privacy.screening import revealed
from hardwon.privacy.text import readable

NO_DATA = "no data"
FINDINGS: dict[Finding, str] = {
    "too_little_data": "too little data",
    "no_clear_difference": "could be no difference",
    "better": "better with pushes",
    "worse": "worse with pushes",
}
_STARTS_A_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
Cell = str | float | None


def format_value(value: float | None, unit: Unit) -> str:
    """Format a value in its unit, as in "64%" or "2 min 5 s". None is "no data"."""
    if value is None:
        return NO_DATA
    if unit == "share":
        return f"{_percent(value)}%"
    if unit == "seconds":
        return _duration(value)
    if unit != "number" or value >= 100:
        return f"{value:,.0f}"
    if 0 < value < 0.005:
        return "<0.01"
    return f"{value:.{2 if value < 1 else 1}f}".rstrip("0").rstrip(".")


def format_difference(contrast: Contrast) -> str:
    """Format a contrast's difference with its interval."""
    return format_signed(contrast.difference, contrast.low, contrast.high, contrast.unit)


def format_signed(difference: float | None, low: float | None, high: float | None, unit: Unit) -> str:
    """Format a difference with its sign and its interval, as in "+12 points (+3 to +21)"."""
    if difference is None or low is None or high is None:
        return NO_DATA
    if unit == "seconds":  # "-<1 s" is hard to read
        difference, low, high = round(difference), math.floor(low), math.ceil(high)
    middle, start, end = (
        ("-" if value < 0 else "+") + format_value(abs(value), unit).removesuffix("%")
        for value in (difference, low, high)
    )
    points = " points" if unit == "share" else ""
    return f"{middle}{points} ({start} to {end})"


def format_findings(by_title: Mapping[str, Finding]) -> str:
    """Put the clear findings in words, as in "better on time, and worse on pass rate". With none, it is empty."""
    return ", and ".join(
        f"{clear} on {' and '.join(titles)}"
        for clear in ("better", "worse")
        if (titles := [title.lower() for title, finding in by_title.items() if finding == clear])
    )


def stats_as_csv(stats: Stats) -> str:
    """Return CSV with a row for each metric over the whole span, whose period is `all`, and one for each period."""
    rows: list[Sequence[Cell]] = [("metric", "unit", "period", "start", "value", "samples")]
    for metric in stats.metrics:
        rows.append((metric.name, metric.unit, "all", iso(stats.since), metric.value, metric.samples))
        rows += [(metric.name, metric.unit, stats.every, iso(start), *rest) for start, *rest in metric.series]
    return as_csv(rows)


def as_csv(rows: Iterable[Sequence[Cell]]) -> str:
    """Return rows as CSV. None is an empty cell, and text that would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Cell) -> Cell:
    if not isinstance(value, str):
        return value and round(value, 4)
    text = revealed(readable(value))
    return f"'{text}" if text.lstrip().startswith(_STARTS_A_FORMULA) else text


def _percent(share: float) -> str:
    """Format a share as a percentage, never rounded to none or all."""
    if 0 < share < 0.001:
        return "<0.1"
    if 0.999 < share < 1:
        return ">99.9"
    return f"{100 * share:.{1 if 0 < share < 0.01 or 0.99 < share < 1 else 0}f}"


def _duration(seconds: float) -> str:
    if (whole := round(seconds)) < MINUTE:
        return "<1 s" if seconds and not whole else f"{whole} s"
    if whole < HOUR:
        return f"{whole // MINUTE} min {whole % MINUTE} s".removesuffix(" 0 s")
    hours, minutes = divmod(round(seconds / MINUTE), 60)
    return f"{hours:,} h {minutes} min".removesuffix(" 0 min")


def repeats_in_words(repeats: Repeats) -> str:
    """Say what repeated failures have cost, and how many of them now have a fix."""
    time = f" and {format_value(repeats.seconds, 'seconds')}" if repeats.seconds else ""
    return (
        f"{plural(repeats.times, 'failure')} had been met in an earlier session, and cost "
        f"{plural(repeats.steps, 'step')}{time}. Memory now has a fix for {repeats.times_with_a_fix:,} of them."
    )
