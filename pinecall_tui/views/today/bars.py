"""Daily values as bars, from a one-row sparkline to a chart that fills its pane."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from pinecall_tui.views.lines import Line, Role, Span

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_NO_VALUE = "·"
_WIDEST_DAY = 4


@dataclass(frozen=True)
class Bars:
    values: Sequence[float | None]
    # The bars from this one on have `role`, and the earlier ones are muted.
    since: int
    role: Role = "accent"
    least: float = 0
    # By default the largest value.
    most: float | None = None

    @property
    def top(self) -> float:
        return self.most or max((value for value in self.values if value), default=1)

    def rows(self, height: int, day_width: int) -> list[list[Span]]:
        """Top row first. The least value still shows, since a dot means that there is none."""
        span, thickness = (self.top - self.least) or 1, max(day_width - 1, 1)

        def cell(at: int, row: int) -> Span:
            if (value := self.values[at]) is None:
                return ((_NO_VALUE if row == 0 else "").center(thickness).ljust(day_width), "muted")
            eighths = max(round((value - self.least) / span * 8 * height), 1) - 8 * row
            bar = _EIGHTHS[min(max(eighths, 0), 8)] * thickness
            return (bar.ljust(day_width), self.role if at >= self.since else "muted")

        places = range(len(self.values))
        return [[cell(at, row) for at in places] for row in reversed(range(height))]


@dataclass(frozen=True)
class DayChart:
    title: str
    bars: Bars
    days: Sequence[str]
    wording: Callable[[float], str]
    # By day, what to point at under its bar, such as a version.
    marks: Mapping[str, str] = field(default_factory=dict)


def short_day(day: str) -> str:
    """`25 Dec`."""
    parsed = date.fromisoformat(day)
    return f"{parsed.day} {parsed:%b}"


def day_chart_lines(chart: DayChart, width: int, height: int) -> list[Line]:
    """`height` rows in all. Nothing when there is no room for it."""
    bars, rows = chart.bars, height - 2 - bool(chart.marks)
    labels = {rows - 1: chart.wording(bars.least), 0: chart.wording(bars.top)}
    margin = max(map(len, labels.values()))
    day_width = min((width - margin - 2) // max(len(chart.days), 1), _WIDEST_DAY)
    if rows < 2 or not day_width or not chart.days:
        return []
    lines = [Line(((chart.title, "muted"),))]
    for at, row in enumerate(bars.rows(rows, day_width)):
        axis = f"{labels.get(at, ''):>{margin}} {'┤' if at in labels else '│'}"
        lines.append(Line(gutter=((axis, "muted"), *row)))
    indent, places = " " * (margin + 2), {day: at * day_width for at, day in enumerate(chart.days)}
    dates = {places[day]: short_day(day) for day in chart.days[:-3:7]}
    marks = {places[day]: f"▲ {words}" for day, words in chart.marks.items() if day in places}
    lines.append(Line(gutter=((indent + _spaced(dates), "muted"),)))
    return lines + [Line(gutter=((indent + _spaced(marks), "warn"),))] * bool(marks)


def _spaced(labels: Mapping[int, str]) -> str:
    """Each at its column, unless the one before it reaches there."""
    row = ""
    for column, words in sorted(labels.items()):
        if not row or len(row) < column:
            row = row.ljust(column) + words
    return row
