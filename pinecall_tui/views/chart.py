"""Values over time as a line of steps. A day with no value is a dot, never a zero."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pinecall_tui.views.lines import Line, Role, Span

# A row shows two heights.
_HALVES = "▄▀"
_NO_VALUE = "·"
_WIDEST_COLUMN = 4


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

    @property
    def scale(self) -> tuple[float, float]:
        """From a round number under the values, or a fall from 95% to 85% would not show."""
        known = [value for value in (*self.values, self.limit) if value is not None]
        most, least = self.most or max(known, default=0), min(known, default=0)
        if most <= 0:
            return 0, 1
        if least < most / 2:
            return 0, most
        step = 10.0 ** math.floor(math.log10(most / 2))
        return (math.ceil(least / step) - 1) * step, most


def chart_lines(chart: Chart, width: int, height: int) -> list[Line]:
    """`height` rows and one of labels. The oldest values go when they do not all fit."""
    least, most = chart.scale

    def level_of(value: float) -> int:
        share = min(max((value - least) / (most - least), 0), 1)
        return round(share * (2 * height - 1))

    labels = {0: chart.wording(least), height - 1: chart.wording(most)}
    limit_row = None
    if chart.limit is not None:
        labels[limit_row := level_of(chart.limit) // 2] = chart.wording(chart.limit)
    margin = max(map(len, labels.values()))
    room = max(width - margin - 2, 1)
    values = chart.values[-room:]
    span = min(room, len(values) * _WIDEST_COLUMN)

    def cell(at: int, row: int) -> Span:
        value, column = values[at], span * (at + 1) // len(values) - span * at // len(values)
        if value is None and row == 0:
            return (_NO_VALUE.center(column), "muted")
        if value is not None and level_of(value) // 2 == row:
            return (_HALVES[level_of(value) % 2] * column, chart.role_of(value))
        return ("┄" * column, "warn") if row == limit_row else (" " * column, "plain")

    lines = []
    for row in reversed(range(height)):
        axis = f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}"
        label: Span = (axis, "warn" if row == limit_row else "muted")
        lines.append(Line(gutter=(label, *(cell(at, row) for at in range(len(values))))))
    first = chart.ends[0] if len(values) == len(chart.values) else "…"
    ends = f"{first}  {chart.ends[1]:>{max(span - len(first) - 2, 0)}}"
    return [*lines, Line(gutter=((" " * (margin + 2) + ends, "muted"),))]
