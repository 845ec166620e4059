"""Monitors in words, and each one's metric against its threshold."""

from collections.abc import Sequence
from functools import partial

from pinecall_tui.core.text import count, one_line
from pinecall_tui.models.monitors import METRICS, Monitor, Rule
from pinecall_tui.models.series import WentLive
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.views.chart import Chart, Threshold
from pinecall_tui.views.lines import Line, Span, labelled

CORNER = "In the sandbox a monitor counts the team's calls; these numbers are from your own corner."
_CHART_DAYS = 30


def value_words(metric: str, value: float) -> str:
    match METRICS[metric].unit if metric in METRICS else None:
        case "rate":
            return f"{round(value * 100, 1):g}%"
        case "seconds":
            return f"{round(value, 3):g} s"
        case "dollars":
            return f"${value:.2g}" if 0 < value < 0.01 else f"${value:,.2f}"
    return f"{round(value, 2):,.10g}"


def limit_words(rule: Rule) -> str:
    return f"{'above' if rule.above else 'below'} {value_words(rule.metric, rule.threshold)}"


def rule_words(rule: Rule) -> str:
    return f"{rule.metric} {limit_words(rule)} over {count(rule.window_days, 'day')}"


def whose(rule: Rule) -> str:
    return rule.agent or "every agent"


def now_span(rule: Rule, days: Sequence[Day]) -> Span:
    if (value := rule.value_of(days)) is None:
        return ("no data" if days and rule.metric in METRICS else "unknown", "muted")
    words = value_words(rule.metric, value)
    return (f"✗ {words}", "bad") if rule.is_crossed_by(value) else (words, "good")


def fired_span(monitor: Monitor) -> Span:
    if monitor.fired_on is None:
        return ("never", "muted")
    return (f"{monitor.fired_on}{_at(monitor)}", "warn")


def _at(monitor: Monitor) -> str:
    value = monitor.fired_value
    return "" if value is None else f" at {value_words(monitor.rule.metric, value)}"


def firing_words(monitor: Monitor, env: str) -> str:
    rule = monitor.rule
    fired = f"{rule.name} fired in {env} on {monitor.fired_on}{_at(monitor)}"
    return one_line(f"{fired}: {rule_words(rule)}, for {whose(rule)}.")


def summary_lines(monitor: Monitor, days: Sequence[Day]) -> list[Line]:
    rule = monitor.rule
    return [
        labelled("Fires on", f"{rule_words(rule)}, for {whose(rule)}", width=8),
        labelled(
            "Now", now_span(rule, days), ("   Last fired ", "muted"), fired_span(monitor), width=8
        ),
    ]


def monitor_chart(rule: Rule, days: Sequence[Day], versions: Sequence[WentLive] = ()) -> Chart:
    """Each day has the value over the window that ended on it."""
    span = "day by day" if rule.window_days == 1 else f"a rolling {rule.window_days} days"
    unit = METRICS[rule.metric].unit if rule.metric in METRICS else None
    return Chart(
        f"{rule.metric}, {span}",
        [day["day"] for day in days[-_CHART_DAYS:]],
        rule.history_of(days, _CHART_DAYS),
        partial(value_words, rule.metric),
        finest=1 if unit == "count" else 0.01,
        threshold=Threshold(rule.threshold, rule.above, f"fires {limit_words(rule)}"),
        versions=versions,
    )
