"""Daily values as a connected line, a step for each day. A day with no value is a gap."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby

from pinecall_tui.core.text import one_line
from pinecall_tui.models.series import WentLive
from pinecall_tui.views.chart_scale import Scale
from pinecall_tui.views.lines import Line, Role, Span, fit, line, width_of

_MEANINGS: dict[Span, str] = {
    ("┄┄┄", "warn"): "A chart's threshold",
    ("━━░", "bad"): "Days on the wrong side of it",
    ("▲ v3", "key"): "A version of the settings went live that day",
    ("···", "muted"): "On a chart's axis: days with no data",
}
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>9}  ", role)]) for (mark, role), words in _MEANINGS.items()
)
# A title, a row on each side of the threshold's, the axis and the dates.
LEAST_HEIGHT = 6
_VERSIONS_ROW_FROM = 10
_FEWEST_DAYS = 7
_DATE_CELLS = 9
# Flat, upright, and the corners: left to up, down to right, left to down, up to right.
_THIN, _HEAVY = "─│╯╭╮╰", "━┃┛┏┓┗"
_BLANK: Span = (" ", "plain")


@dataclass(frozen=True)
class Threshold:
    value: float
    is_bad_above: bool
    # What the line is, such as "fires below 90%".
    words: str


@dataclass(frozen=True)
class Chart:
    title: str
    # Oldest first, with a value or None for each.
    days: Sequence[str]
    values: Sequence[float | None]
    wording: Callable[[float], str]
    # The least difference that `wording` shows.
    finest: float = 0.01
    # Values that the scale reaches, whatever the days have.
    reaches: Sequence[float] = ()
    threshold: Threshold | None = None
    versions: Sequence[WentLive] = ()

    def last(self, count: int) -> "Chart":
        return replace(self, days=self.days[-count:], values=self.values[-count:])


def short_day(day: str) -> str:
    """`25 Dec`."""
    parsed = date.fromisoformat(day)
    return f"{parsed.day} {parsed:%b}"


def chart_lines(chart: Chart, width: int, height: int) -> list[Line]:
    """It fills that size, or `LEAST_HEIGHT`. The oldest days go when they do not all fit."""
    first = next((at for at, value in enumerate(chart.values) if value is not None), None)
    if first is None:
        return [line((f"{chart.title}: no data to draw yet.", "muted"))]
    chart = chart.last(max(len(chart.days) - first, _FEWEST_DAYS))
    has_versions = any(version.day in chart.days for version in chart.versions)
    has_versions_row = has_versions and height >= _VERSIONS_ROW_FROM
    plot = _Plot(chart, width, max(height, LEAST_HEIGHT) - 3 - has_versions_row)
    dates, versions = plot.date_labels(), plot.version_labels()
    under = [dates, versions] if has_versions_row else [versions + dates]
    rows = [_heading(chart, width), *plot.rows(), *map(plot.label_row, under)]
    return [Line(gutter=tuple(_joined(row))) for row in rows]


def _heading(chart: Chart, width: int) -> list[Span]:
    """Where both do not fit, the title gives way to the threshold's words."""
    key = fit(f"┄ {chart.threshold.words}", width).rstrip() if chart.threshold else ""
    room = max(width - width_of(key) - 2, 0) if key else width
    return [(fit(chart.title, room), "muted"), (key.rjust(width - room), "warn")]


def _joined(cells: Iterable[Span]) -> list[Span]:
    """Painting takes time for each span."""
    runs = groupby(cells, lambda cell: cell[1])
    return [("".join(text for text, _ in run), role) for role, run in runs]


class _Plot:
    def __init__(self, chart: Chart, width: int, rows: int) -> None:
        known = [value for value in chart.values if value is not None]
        self._threshold = threshold = chart.threshold
        limits = [threshold.value] if threshold else []
        self._scale = scale = Scale.of([*known, *limits, *chart.reaches], rows, chart.finest)
        ticks, self._threshold_row = scale.ticks, -1
        if threshold:
            # It leaves a row for the values on each side, however near they are.
            lowest, highest = min(known) < threshold.value, max(known) > threshold.value
            row = min(max(scale.row_of(threshold.value), int(lowest)), rows - 1 - highest)
            words = chart.wording(threshold.value)
            ticks = {at: tick for at, tick in ticks.items() if chart.wording(tick) != words}
            ticks[row], self._threshold_row = threshold.value, row
        self._labels = {row: chart.wording(tick) for row, tick in ticks.items()}
        self._margin = max(map(len, self._labels.values()))
        self._width = max(width - self._margin - 2, 1)
        self._chart = chart = chart.last(self._width)
        count = len(chart.days)
        self._columns = {
            day: range(self._width * at // count, self._width * (at + 1) // count)
            for at, day in enumerate(chart.days)
        }
        self._versions = [version for version in chart.versions if version.day in self._columns]

    def _row_of(self, value: float) -> int:
        row, threshold = self._scale.row_of(value), self._threshold
        if threshold is None:
            return row
        if value > threshold.value:
            return max(row, self._threshold_row + 1)
        return min(row, self._threshold_row - 1) if value < threshold.value else self._threshold_row

    def _is_wrong(self, row: int) -> bool:
        if self._threshold is None:
            return False
        is_above = row > self._threshold_row
        return row != self._threshold_row and is_above == self._threshold.is_bad_above

    def _stroke(self, row: int, shape: int) -> Span:
        return (_HEAVY[shape], "bad") if self._is_wrong(row) else (_THIN[shape], "accent")

    def rows(self) -> list[list[Span]]:
        """Top row first, then the axis."""
        grid = [[_BLANK] * self._width for _ in range(self._scale.rows)]
        axis: list[Span] = [("─", "muted")] * self._width
        if self._threshold:
            grid[self._threshold_row] = [("┄", "warn")] * self._width
        for version in self._versions:
            for cells in grid:
                cells[self._columns[version.day][0]] = ("┊", "muted")
        before = None
        for columns, value in zip(self._columns.values(), self._chart.values, strict=True):
            if value is None:
                before, axis[columns.start : columns.stop] = None, [("·", "muted")] * len(columns)
            else:
                self._draw_day(grid, columns, before, before := self._row_of(value))
        for column, _ in self.date_labels():
            if axis[column][0] == "─":
                axis[column] = ("┬", "muted")
        for version in self._versions:
            axis[self._columns[version.day][0]] = ("▲", "key")
        rows = [[self._tick(row), *cells] for row, cells in enumerate(grid)]
        return [*reversed(rows), [(" " * self._margin + " └", "muted"), *axis]]

    def _draw_day(
        self, grid: list[list[Span]], columns: range, before: int | None, row: int
    ) -> None:
        shaded = _between(row, self._threshold_row) if self._is_wrong(row) else ()
        for column in columns:
            for between in shaded:
                grid[between][column] = ("░", "bad")
            grid[row][column] = self._stroke(row, 0)
        if before is not None and before != row:
            for between in _between(before, row):
                grid[between][columns[0]] = self._stroke(between, 1)
            leaves, arrives = (2, 3) if row > before else (4, 5)
            grid[before][columns[0]] = self._stroke(before, leaves)
            grid[row][columns[0]] = self._stroke(row, arrives)

    def _tick(self, row: int) -> Span:
        words = f"{self._labels.get(row, ''):>{self._margin}} {'┤' if row in self._labels else '│'}"
        return words, "warn" if row == self._threshold_row else "muted"

    def date_labels(self) -> list[tuple[int, Span]]:
        """Counted back from the last day."""
        days = self._chart.days
        strides = (s for s in (1, 2, 3, 7, 14) if s * self._width >= _DATE_CELLS * len(days))
        shown = days[:: -next(strides, len(days) - 1 or 1)]
        return [(self._columns[day][0], (short_day(day), "muted")) for day in shown]

    def version_labels(self) -> list[tuple[int, Span]]:
        """The newest first. A day that had several names its last."""
        return [
            (self._columns[version.day][0], (f"v{version.number} {version.agent}".strip(), "key"))
            for version in reversed(self._versions)
        ]

    def label_row(self, labels: Iterable[tuple[int, Span]]) -> list[Span]:
        """Each under its column, unless an earlier one is in its way."""
        placed: list[tuple[int, int, str, Role]] = []
        for column, (text, role) in labels:
            words = one_line(text)
            if width_of(words) > self._width - column and role == "key":
                words = words.partition(" ")[0]
            start = min(column, self._width - width_of(words))
            end = start + width_of(words)
            if start >= 0 and all(end < other[0] or start > other[1] for other in placed):
                placed.append((start, end, words, role))
        row: list[Span] = []
        reached = -self._margin - 2
        for start, end, words, role in sorted(placed):
            row.append((" " * (start - reached) + words, role))
            reached = end
        return row


def _between(row: int, other: int) -> range:
    return range(min(row, other) + 1, max(row, other))
