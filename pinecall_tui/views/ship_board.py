"""The Ship screen: where the change is, each judge's two sides as a bar, and the latency."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from pinecall_tui.core.text import ago
from pinecall_tui.models.ship import BETTER, NOT_KNOWN, WORSE
from pinecall_tui.models.ship_next import NextMove
from pinecall_tui.models.ship_status import NOTHING, ShipStatus
from pinecall_tui.models.ship_verdict import LEANS_WORSE, JudgeCounts, Timing, interval_of
from pinecall_tui.models.two_rates import Count
from pinecall_tui.views import ship
from pinecall_tui.views.columns import Column, Layout
from pinecall_tui.views.lines import Line, Role, Span, fit, labelled, line, paragraphs, width_of
from pinecall_tui.views.settings import config_diff_lines

_CONTROL: Role = "plain"
_CANDIDATE: Role = "accent"
_INTERVALS_FROM, _WIDEST_LATENCY_BAR = 120, 60
_FIRST = (WORSE, LEANS_WORSE, BETTER, NOT_KNOWN)
LEGEND = tuple(
    line(words, gutter=[(f"{mark:>9}  ", role)])
    for mark, role, words in (
        ("──○──", _CONTROL, "How often the control held, within its 95% interval"),
        ("━━●━━", _CANDIDATE, "The same for the candidate"),
        ("══◉══", _CANDIDATE, "Both sides are here"),
        ("✓ ✗", "plain", "Beyond chance, by a test that allows for looking all day"),
        ("███░░", _CANDIDATE, "The median latency, and on to the 95th percentile"),
    )
)
_WHAT_IT_DOES = (
    "A canary gives new settings to a share of production's calls. The other calls are the "
    "control, and every judge is compared between the two until the candidate is better or worse."
)
_FOR_CODE = "A fix in the code has no canary: mark it as deployed to compare before and since."


def summary(status: ShipStatus, step: NextMove, *, is_auto: bool) -> list[Line]:
    def row(label: str, *parts: str | Span) -> Line:
        return labelled(label, *parts, width=6)

    is_stuck = status.has_canary and status.rollout.phase.is_half_done
    began = f" · began {ago(status.since)}" if status.has_canary and status.since else ""
    lines = [line((ship.state_words(status), "warn" if is_stuck else "strong"), (began, "muted"))]
    if status.state != NOTHING and (status.reason or status.verdict != NOT_KNOWN):
        lines.append(row("result", ship.finding_span(status.verdict), f"  {status.reason}"))
    if words := ship.estimate_words(status):
        lines.append(row("needs", words))
    if status.deploy:
        lines.append(row("note", ("Before and since is weaker evidence than a canary.", "warn")))
    auto = "Auto is on: it promotes the candidate if better, and stops it if worse."
    return [*lines, row("next", (auto if is_auto else step.words, "accent"))]


def age_spans(status: ShipStatus | None, *, is_live: bool) -> list[Span]:
    return [(f"as read {ago(status.read_at)}", "warn")] if status and not is_live else []


def calls_words(status: ShipStatus) -> str:
    if (comparison := status.comparison) is None:
        return ""
    control, candidate = ship.side_names(status)
    return (
        f"Calls: {comparison.control_calls:,} {control}, {comparison.candidate_calls:,} {candidate}"
    )


def bar_legend(status: ShipStatus) -> list[Span]:
    control, candidate = ship.side_names(status)
    return [
        ("─○─ ", _CONTROL),
        (f"{control}  ", "muted"),
        ("━●━ ", _CANDIDATE),
        (f"{candidate}  ", "muted"),
        ("═◉═ ", _CANDIDATE),
        ("both, with 95% intervals", "muted"),
    ]


def judge_rows(status: ShipStatus) -> list[JudgeCounts]:
    """The group's judge first, then the worst."""
    if (comparison := status.comparison) is None:
        return []
    return sorted(
        comparison.judges,
        key=lambda row: (row.judge != comparison.target, _rank(comparison.findings[row.judge])),
    )


def _rank(finding: str) -> int:
    return _FIRST.index(finding)


def judge_columns(status: ShipStatus, width: int) -> list[Column[JudgeCounts]]:
    """The bar takes what the others leave."""
    findings = status.comparison.findings if status.comparison else {}
    words = ship.count_words if width >= _INTERVALS_FROM else _short_count

    def side(
        title: str, counted: Callable[[JudgeCounts], Count], role: Role
    ) -> Column[JudgeCounts]:
        return Column(
            title,
            lambda row: (words(counted(row)), role),
            lambda row: counted(row).rate,
            is_number=True,
        )

    control, candidate = ship.side_names(status)
    bar = Column[JudgeCounts]("held", lambda row: "", grows_from=4)
    columns: list[Column[JudgeCounts]] = [
        Column("judge", lambda row: row.judge, lambda row: row.judge, max_width=width // 5),
        side(control, lambda row: row.control, _CONTROL),
        side(candidate, lambda row: row.candidate, _CANDIDATE),
        bar,
        Column(
            "result",
            lambda row: ship.finding_span(findings[row.judge]),
            lambda row: _rank(findings[row.judge]),
        ),
    ]
    place = columns.index(bar)
    _, cells = Layout(columns, judge_rows(status)).placed(width)[place]
    axis = f"0{' held '.center(cells - 5, '·')}100%" if cells >= 11 else "held"
    columns[place] = replace(bar, title=axis, cell=lambda row: interval_bar(row, cells))
    return columns


def _short_count(counted: Count) -> str:
    if counted.rate is None:
        return "none"
    return f"{counted.held:.0f}/{counted.judged:.0f} {counted.rate:.0%}"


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
            return ("◉" if at == old_at else "●", _CANDIDATE)
        if at == old_at:
            return ("○", _CONTROL)
        if at in new:
            return ("═" if at in old else "━", _CANDIDATE)
        return ("─", _CONTROL) if at in old else ("·", "muted")

    runs = groupby(map(mark, range(width)))
    return [(text * len(list(run)), role) for (text, role), run in runs]


def detail(status: ShipStatus, width: int) -> tuple[str, list[Line]]:
    """The lowest pane's title and lines. A colleague's save comes first."""
    if status.subject is None and not status.has_canary:
        return "How it works", paragraphs([line(_WHAT_IT_DOES)], [line(_FOR_CODE)])
    saves, latency = ship.save_lines(status), latency_lines(status, width)
    change = _change_lines(status)
    named = {"the save": saves, "latency": latency, "the change": change}
    title = " · ".join(name for name, lines in named.items() if lines) or "what this can show"
    return title.capitalize(), paragraphs(saves, latency, ship.limit_lines(status), change)


def _change_lines(status: ShipStatus) -> list[Line]:
    rollout, shipment = status.rollout, status.shipment
    if shipment:
        old, new = shipment.base, shipment.candidate
    elif status.has_canary:
        old, new = rollout.before_canary, rollout.canary_version
    else:
        return []
    if not (changes := config_diff_lines(old.config, new.config)):
        return []
    note = f": {shipment.note}" if shipment and shipment.note else ""
    heading = line(
        (f"v{old.number} → v{new.number}", "strong"), (f" by {new.author}{note}", "muted")
    )
    return [heading, *changes]


def latency_lines(status: ShipStatus, width: int) -> list[Line]:
    """All stages are on one scale."""
    rows = [
        (ship.stage_words(row.stage, row.model) if name == names[0] else "", name, role, timing)
        for names in [ship.side_names(status)]
        for row in (status.comparison.latencies if status.comparison else ())
        for name, role, timing in zip(
            names, (_CONTROL, _CANDIDATE), (row.control, row.candidate), strict=True
        )
    ]
    if not rows:
        return []
    label_cells = min(max(width_of(label) for label, *_ in rows), width // 4)
    words_cells = max(len(ship.timing_words(timing)) for *_, timing in rows)
    cells = min(max(width - label_cells - words_cells - 15, 0), _WIDEST_LATENCY_BAR)
    longest = max((timing.p95_s or 0 for *_, timing in rows if timing), default=0)
    return [
        line(
            (f"{name:<9}  ", "muted"),
            (f"{ship.timing_words(timing):<{words_cells}}  ", role),
            (_timing_bar(timing, longest, cells), role),
            gutter=[(f"{fit(label, label_cells)}  ", "plain")],
        )
        for label, name, role, timing in rows
    ]


def _timing_bar(timing: Timing | None, longest: float, cells: int) -> str:
    if not (timing and longest):
        return ""
    median, p95 = (round(cells * (s or 0) / longest) for s in (timing.median_s, timing.p95_s))
    return "█" * median + "░" * (p95 - median)


def calls_search(status: ShipStatus, judge: str) -> str:
    """For Calls: the calls that broke the judge on the change."""
    if status.shipment:
        return f"judge:{judge} version:{status.shipment.candidate.number}"
    hours = math.ceil((status.read_at - (status.since or 0)) / 3600)
    return f"judge:{judge} since:{max(hours, 1)}h"
