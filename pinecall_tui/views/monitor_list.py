"""The Monitors screen's list: its columns, its marks, and what it says when it is empty."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pinecall_tui.core.text import count
from pinecall_tui.models.monitors import METRICS, Monitor, Rule
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.views.chart import LEGEND as CHART_LEGEND
from pinecall_tui.views.chart import short_day
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import Line, Span, line, paragraphs
from pinecall_tui.views.monitors import limit_words, now_span, whose

_CROSSED: Span = ("✗", "bad")
_WITHIN: Span = ("✓", "good")
_UNKNOWN: Span = ("?", "muted")
_MEANINGS = {
    _CROSSED: "Its metric is past the threshold now. It fires when a call ends",
    _UNKNOWN: "Its metric has no value in its window",
    _WITHIN: "Its metric is on the right side of the threshold",
}
LEGEND = (
    *(line(words, gutter=[(f"{mark:>9}  ", role)]) for (mark, role), words in _MEANINGS.items()),
    *CHART_LEGEND,
)


@dataclass(frozen=True)
class MonitorRow:
    monitor: Monitor
    days: Sequence[Day]
    author: str

    @property
    def rule(self) -> Rule:
        return self.monitor.rule

    @cached_property
    def mark(self) -> Span:
        if (value := self.rule.value_of(self.days)) is None:
            return _UNKNOWN
        return _CROSSED if self.rule.is_crossed_by(value) else _WITHIN


def _now(row: MonitorRow) -> Span:
    words, role = now_span(row.rule, row.days)
    return words.removeprefix("✗ "), role


def _fired(row: MonitorRow) -> Span:
    day = row.monitor.fired_on
    return (short_day(day), "warn") if day else ("never", "muted")


COLUMNS: list[Column[MonitorRow]] = [
    Column(
        "monitor",
        lambda row: [row.mark, (f" {row.rule.name}", "plain")],
        lambda row: row.rule.name.casefold(),
    ),
    Column("now", _now, lambda row: list(_MEANINGS).index(row.mark), is_number=True),
    Column("fires", lambda row: limit_words(row.rule)),
    Column("metric", lambda row: row.rule.metric, lambda row: row.rule.metric, drop_order=1),
    Column(
        "over",
        lambda row: (count(row.rule.window_days, "day"), "muted"),
        lambda row: row.rule.window_days,
        drop_order=3,
    ),
    Column(
        "agent", lambda row: (whose(row.rule), "muted"), lambda row: whose(row.rule), drop_order=2
    ),
    Column("fired", _fired, lambda row: row.monitor.fired_on),
    Column("set by", lambda row: (row.author, "muted"), lambda row: row.author, drop_order=4),
]


def no_monitors_lines(env: str, add_key: str) -> list[Line]:
    about = "A monitor alerts you when a metric crosses a threshold, such as held_rate below 90%."
    width = max(map(len, METRICS)) + 1
    return paragraphs(
        [line((f"No monitors in {env} yet.", "strong")), line(about)],
        [line((add_key, "key"), " adds one, on any of these:")],
        [
            line((metric.meaning, "muted"), gutter=[(f"  {name:<{width}} ", "accent")])
            for name, metric in METRICS.items()
        ],
    )
