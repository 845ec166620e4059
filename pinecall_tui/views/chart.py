"""Values over time as columns of blocks. A day with no value is a dot, never a zero."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pinecall_tui.views.lines import Line, Role, Span

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_NO_VALUE = "·"
_WIDEST_COLUMN = 3


@dataclass(frozen=True)
class Chart:
    values: Sequence[float | None]
    # What the first and the last value are of, such as their days.
    ends: tuple[str, str]
    wording: Callable[[float], str]
    # The top of the scale; by default the largest value, or the limit.
    most: float | None = None
    # A line across the chart, and which side of it is the wrong one.
    limit: float | None = None
    is_bad_above: bool = True

    def role_of(self, value: float) -> Role:
        if self.limit is None:
            return "accent"
        is_bad = value > self.limit if self.is_bad_above else value < self.limit
        return "bad" if is_bad else "accent"


def spark(values: Sequence[float | None], most: float) -> str:
    """One cell for each value."""
    return "".join(_NO_VALUE if one is None else _EIGHTHS[_height(one, most, 8)] for one in values)


def _height(value: float, most: float, steps: int) -> int:
    return min(max(round(value / most * steps), 1), steps) if most > 0 else 1


def chart_lines(chart: Chart, width: int, height: int) -> list[Line]:
    """`height` rows and one of labels. The oldest values go when they do not all fit."""
    known = [one for one in (*chart.values, chart.limit) if one is not None]
    most = chart.most or max(known, default=0) or 1
    labels = {0: chart.wording(0), height - 1: chart.wording(most)}
    limit_row = None if chart.limit is None else (_height(chart.limit, most, height * 8) - 1) // 8
    if limit_row is not None and chart.limit is not None:
        labels[limit_row] = chart.wording(chart.limit)
    margin = max(map(len, labels.values()))
    room = max(width - margin - 2, 1)
    values = chart.values[-room:]
    column = max(min(room // max(len(values), 1), _WIDEST_COLUMN), 1)
    lines = []
    for row in reversed(range(height)):
        is_limit = row == limit_row
        label: Span = (f"{labels.get(row, ''):>{margin}} ┤", "warn" if is_limit else "muted")
        cells = [
            _cell(chart, one, _height(one or 0, most, height * 8) - row * 8, row, is_limit)
            for one in values
        ]
        lines.append(Line(gutter=(label, *((mark * column, role) for mark, role in cells))))
    first = chart.ends[0] if len(values) == len(chart.values) else "…"
    ends = f"{first}  {chart.ends[1]:>{max(len(values) * column - len(first) - 2, 0)}}"
    return [*lines, Line(gutter=((" " * (margin + 2) + ends, "muted"),))]


def _cell(chart: Chart, value: float | None, eighths: int, row: int, is_limit: bool) -> Span:
    if value is not None and eighths > 0:
        return (_EIGHTHS[min(eighths, 8)], chart.role_of(value))
    if value is None and row == 0:
        return (_NO_VALUE, "muted")
    return ("┄", "warn") if is_limit else (" ", "plain")
