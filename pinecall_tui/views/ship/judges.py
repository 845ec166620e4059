"""The Ship screen's table: each judge's two sides, as counts and as bars on one scale."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from pinecall_tui.core.text import whole_percent
from pinecall_tui.models.ship.counts import NO_CALLS
from pinecall_tui.models.ship.notes import BETTER, NOT_KNOWN, WORSE
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.models.ship.verdict import LEANS_WORSE, JudgeCounts
from pinecall_tui.models.two_rates import Count, interval_of
from pinecall_tui.views.columns import Column, Layout
from pinecall_tui.views.lines import Role, Span
from pinecall_tui.views.ship.report import finding_span, side_names

# Not the accent: it is green, and would make any candidate look good.
CONTROL: Role = "plain"
CANDIDATE: Role = "caller"
_INTERVALS_FROM = 110
_WORST_FIRST = (WORSE, LEANS_WORSE, BETTER, NOT_KNOWN)


class JudgeRow(NamedTuple):
    counts: JudgeCounts
    finding: str
    # With room, each side has a row of its own, and this says which. None is both.
    is_control: bool | None

    @property
    def id(self) -> tuple[str, bool]:
        return self.counts.judge, self.is_control is False

    @property
    def drawn(self) -> JudgeCounts:
        if self.is_control is None:
            return self.counts
        if self.is_control:
            return self.counts._replace(candidate=NO_CALLS)
        return self.counts._replace(control=NO_CALLS)


def judge_rows(status: ShipStatus, room: int) -> list[JudgeRow]:
    """The group's judge first, then the worst. `room` is how many rows fit."""
    if (comparison := status.comparison) is None:
        return []
    sides = (True, False) if 2 * len(comparison.judges) <= room else (None,)
    rows = [
        JudgeRow(counts, comparison.findings[counts.judge], side)
        for counts in comparison.judges
        for side in sides
    ]
    return sorted(rows, key=lambda row: (row.counts.judge != comparison.target, _rank(row)))


def _rank(row: JudgeRow) -> int:
    return _WORST_FIRST.index(row.finding)


def judge_columns(status: ShipStatus, rows: list[JudgeRow], width: int) -> list[Column[JudgeRow]]:
    """The bar takes what the others leave."""

    def once(cell: Callable[[JudgeRow], str | Span]) -> Callable[[JudgeRow], str | Span]:
        return lambda row: "" if row.is_control is False else cell(row)

    judge = Column[JudgeRow](
        "judge", once(lambda row: row.counts.judge), lambda row: row.counts.judge, width // 5
    )
    bar = Column[JudgeRow]("held", lambda row: "", grows_from=4)
    result = Column("result", once(lambda row: finding_span(row.finding)), _rank)
    counts = _count_columns(status, rows, has_intervals=width >= _INTERVALS_FROM)
    _, cells = Layout([judge, *counts, bar, result], rows).placed(width)[-2]
    axis = f"0%{' held '.center(cells - 6, '·')}100%" if cells >= 12 else "held"
    bar = replace(bar, title=axis, cell=lambda row: interval_bar(row.drawn, cells))
    return [judge, *counts, bar, result]


def _count_columns(
    status: ShipStatus, rows: list[JudgeRow], *, has_intervals: bool
) -> list[Column[JudgeRow]]:
    control, candidate = side_names(status)

    def cell(row: JudgeRow, is_control: bool | None) -> list[Span]:
        counted, role = (
            (row.counts.control, CONTROL) if is_control else (row.counts.candidate, CANDIDATE)
        )
        interval = f" {_interval_words(counted):<8}" * has_intervals
        rate = "-" if counted.rate is None else f"{whole_percent(counted.rate)}%"
        return [(f"{counted.held:.0f}/{counted.judged:.0f} {rate:>4}", role), (interval, "muted")]

    def side(title: str, is_control: bool) -> Column[JudgeRow]:
        def rate(row: JudgeRow) -> float | None:
            return (row.counts.control if is_control else row.counts.candidate).rate

        return Column(title, lambda row: cell(row, is_control), rate, is_number=True)

    if all(row.is_control is None for row in rows):
        return [side(control, True), side(candidate, False)]
    return [
        Column(
            "side", lambda row: (control, CONTROL) if row.is_control else (candidate, CANDIDATE)
        ),
        Column("held of judged", lambda row: cell(row, row.is_control), is_number=True),
    ]


def _interval_words(counted: Count) -> str:
    if not counted.judged:
        return ""
    low, high = (round(100 * end) for end in interval_of(counted))
    return f"({low}–{high})"


def interval_bar(counts: JudgeCounts, width: int) -> list[Span]:
    """Both sides on one scale, from 0 to 100% held."""

    def place(counted: Count) -> tuple[range, int | None]:
        if counted.rate is None:
            return range(0), None
        low, high, at = (round(x * (width - 1)) for x in (*interval_of(counted), counted.rate))
        return range(low, high + 1), at

    (old, old_at), (new, new_at) = place(counts.control), place(counts.candidate)

    def mark(at: int) -> Span:
        if at == new_at:
            return ("◉" if at == old_at else "●", CANDIDATE)
        if at == old_at:
            return ("○", CONTROL)
        if at in new:
            return ("═" if at in old else "━", CANDIDATE)
        return ("─", CONTROL) if at in old else ("·", "muted")

    runs = groupby(map(mark, range(width)))
    return [(text * len(list(run)), role) for (text, role), run in runs]


def bar_legend(status: ShipStatus, rows: list[JudgeRow]) -> list[Span]:
    control, candidate = side_names(status)
    both: list[Span] = [("═◉═ ", CANDIDATE), ("both  ", "muted")]
    return [
        *(("─○─ ", CONTROL), (f"{control}  ", "muted")),
        *(("━●━ ", CANDIDATE), (f"{candidate}  ", "muted")),
        *(both if rows[0].is_control is None else ()),
        ("with 95% intervals", "muted"),
    ]


def calls_search(status: ShipStatus, row: JudgeRow) -> str:
    """For Calls: those that broke the judge, on the change unless the row is the control's."""
    minutes = max(math.ceil((time.time() - (status.since or 0)) / 60), 1)
    search = f"judge:{row.counts.judge} since:{minutes}m"
    if (shipment := status.shipment) is None:
        return f"judge:{row.counts.judge}" if row.is_control else search
    version = (row.is_control and shipment.control) or shipment.candidate
    return f"{search} version:{version.number}"
