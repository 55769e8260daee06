"""Prints `stats` for a terminal of 80 columns."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import wrap

from hardwon.cli.terminal import say
from hardwon.evaluate.figures import Comparison, CostlyFailure, DistillSpend, Metric, Stats
from hardwon.evaluate.formats import FINDINGS, format_difference, format_value, repeats_in_words
from hardwon.model.clock import age, iso
from hardwon.model.memories.confidence import EFFECTS
from hardwon.model.wording import plural, shorten

_BARS, _GAP = "▁▂▃▄▅▆▇█", "·"
_WIDTH, _TITLE, _MOST_PERIODS, _MOST_COSTLY = 80, 26, 32, 5
_STYLES = {"better": "green", "worse": "red"}


def show_stats(stats: Stats) -> None:
    """Print the totals, each metric with its trend, the signals, the costliest failures and the holdout."""
    totals = stats.totals
    if not any(totals) and not any(metric.samples for metric in stats.metrics):
        say(f"Nothing was recorded here{f' since {_day(stats.since)}' if stats.since < stats.until else ''}.")
        say(("`hardwon init` records new sessions, and `hardwon import` reads past ones.", "dim"))
        return
    say((f"{_day(stats.since)} to {_day(stats.until)}", "bold"))
    counted = (
        ("session", ""),
        ("event", ""),
        ("failure", ""),
        ("push", "pushes"),
        ("active memory", "active memories"),
    )
    say(", ".join(plural(count, *nouns) for count, nouns in zip(totals, counted, strict=True)))
    _show_repeats(stats)
    trend = f"by {stats.every}, from {_day(stats.activity[-_MOST_PERIODS:][0].start)}"
    for number, (group, metrics) in enumerate(groupby(stats.metrics, key=lambda metric: metric.group)):
        say()
        say((group, "bold"), ("" if number else f"{'samples':>{_TITLE + 21 - len(group)}} {trend}", "dim"))
        for metric in metrics:
            _show_metric(metric)
    _show_signals(stats.signals)
    _show_costly(stats.costly[:_MOST_COSTLY])
    _show_distill(stats.distill)
    _show_holdout(stats.holdout)
    say()
    say((f"Bars rise from zero, and {_GAP} is no data. --json gives each metric's definition.", "dim"))


def _show_repeats(stats: Stats) -> None:
    if stats.repeats.times:
        say("\n".join(wrap(repeats_in_words(stats.repeats), _WIDTH)))
    for said in stats.said_again[:_MOST_COSTLY]:
        say(shorten(f'Said {said.times} times: "{said.quote}"', _WIDTH))


def _show_metric(metric: Metric) -> None:
    title, value = f"  {metric.title:<{_TITLE}}", f"{format_value(metric.value, metric.unit):>11}"
    if metric.value is None:
        say((title + value, "dim"))
    else:
        trend = _bars([point.value for point in metric.series[-_MOST_PERIODS:]])
        say(title, (value, "bold"), (f" {metric.samples:>7,} ", "dim"), (trend, "cyan"))


def _bars(values: Sequence[float | None]) -> str:
    top = max((value for value in values if value), default=1)
    return "".join(_GAP if value is None else _BARS[round(value / top * (len(_BARS) - 1))] for value in values)


def _show_signals(signals: dict[str, int]) -> None:
    if signals:
        say()
        say(("What bore on memories", "bold"))
    for kind, effect in EFFECTS.items():
        if kind in signals:
            say(f"  {signals[kind]:>6,}  {effect.phrase}")


def _show_costly(failures: Sequence[CostlyFailure]) -> None:
    if failures:
        say()
        say(("Failures that cost most", "bold"))
    for failure in failures:
        say(
            "  ",
            shorten(
                failure.error if failure.error.startswith(failure.tool) else f"{failure.tool}: {failure.error}",
                _WIDTH - 2,
            ),
        )
        cost = plural(failure.steps, "step") + (
            f", {format_value(failure.seconds, 'seconds')}" if failure.seconds else ""
        )
        met = f"{plural(failure.times, 'time')} in {plural(failure.sessions, 'session')}"
        say((f"    {cost}; {met}; {f'fix {failure.fix}' if failure.fix else f'last {age(failure.last_seen)}'}", "dim"))


def _show_distill(spend: DistillSpend) -> None:
    if spend.tokens:
        say()
        say(("Spent by distill, in all repositories", "bold"))
        say(f"  {spend.tokens:,} tokens; today {spend.today:,} of at most {spend.daily_cap:,}")


def _show_holdout(holdout: Comparison | None) -> None:
    say()
    say(("Holdout", "bold"))
    if holdout is None:
        say("  Off, so these figures cannot show what memory itself changed. To compare")
        say("  sessions with pushes and without, set `holdout = 0.2` in config.toml.")
        return
    groups = f"{plural(holdout.pushed_sessions, 'session')} with pushes, {holdout.held_out_sessions:,} held out"
    say(f"  {groups}, {plural(holdout.withheld_pushes, 'push', 'pushes')} withheld")
    say((f"  {'Mean of sessions':<{_TITLE}}{'with pushes':>12}{'held out':>12}", "dim"))
    for contrast in holdout.contrasts:
        means = "".join(f"{format_value(mean, contrast.unit):>12}" for mean in (contrast.pushed, contrast.held_out))
        say(
            f"  {contrast.title:<{_TITLE}}{means}  ", (FINDINGS[contrast.finding], _STYLES.get(contrast.finding, "dim"))
        )
        if contrast.difference is not None:
            sizes = f"{contrast.pushed_sessions:,} and {contrast.held_out_sessions:,} sessions"
            say((f"    {format_difference(contrast)} at 95%; {sizes}", "dim"))
    for line in wrap(holdout.summary, _WIDTH - 2):
        say("  ", line)


def _day(moment: float) -> str:
    return (iso(moment) or "")[:10]
