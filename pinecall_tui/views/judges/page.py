"""One judge on screen: what it asks, how often it held, and how often people agreed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pinecall_tui.core.text import count
from pinecall_tui.models.calibration import Agreement
from pinecall_tui.models.drift import compare_days
from pinecall_tui.models.judges import Judge
from pinecall_tui.models.series import judge_tallies
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.views.chart import Chart, chart_lines
from pinecall_tui.views.drift import own_drift_lines
from pinecall_tui.views.judges.report import agreement_span, held_span, judge_lines
from pinecall_tui.views.lines import Line, Span, fit, labelled, line, paragraphs

_ROOMY = 56
OWNERS = {"agent": "the agent's", "org": "the org's", "library": "the library's"}
# The library's questions come wrapped to a width of their own.
_SOFT_BREAK = re.compile(r"(?<!\n)\n(?![\n-])")


@dataclass(frozen=True)
class Record:
    """A judge, with what the cache knows of its work for one agent."""

    judge: Judge
    days: Sequence[Day]
    agreement: Agreement | None
    waiting: int

    @property
    def tally(self) -> tuple[int, int] | None:
        """How many verdicts held, and how many there were."""
        return judge_tallies(self.days).get(self.judge.name)


def judge_row(record: Record, width: int) -> list[Span]:
    judge = record.judge
    held = held_span(record.tally)[0] if record.tally else ""
    is_doubted = record.agreement is not None and record.agreement.is_often_wrong
    # Beside its page the list is narrow, and the dot says on or off as well.
    state = f"{'on' if judge.is_on else 'off':<3}" * (width >= _ROOMY)
    owner = f"{judge.owner:<8}{state}" if state else f"{judge.owner:<7}"
    return [
        ("● ", "accent") if judge.is_on else ("○ ", "muted"),
        (fit(judge.name, width - 27 - len(owner)), "plain" if judge.is_on else "muted"),
        ("⚠ " if is_doubted else "  ", "warn"),
        (owner, "muted"),
        (f"{held:>12}", "plain"),
        (f"{f'{record.waiting} waiting' if record.waiting else '':>11}", "warn"),
    ]


def judge_page(
    record: Record, where: str, size: tuple[int, int], *, labels_approvals: bool
) -> list[Line]:
    """`where` names the corner and the environment; `size` is the chart's width and height."""
    judge = record.judge
    waiting = f"{count(record.waiting, 'case')}: enter opens Cases"
    about = [
        line((judge.summary, "strong"), ("" if judge.is_on else " (switched off)", "warn")),
        labelled("waiting", (waiting, "warn") if record.waiting else ("no case", "muted")),
    ]
    counted = (
        "Your approvals count too, since label_approvals is set."
        if labels_approvals
        else "Only dismissals count, unless the config sets label_approvals."
    )
    people = [
        labelled("people", agreement_span(record.agreement)),
        labelled("", (counted, "muted")),
    ]
    whole = judge_lines(replace(judge, question=_SOFT_BREAK.sub(" ", judge.question)))
    held, chart = _held_lines(record, where), _chart_lines(record, size)
    return paragraphs([*about, *held], chart, people, whole)


def _held_lines(record: Record, where: str) -> list[Line]:
    days = record.days
    if not record.tally:
        lack = f"No verdict in {count(len(days), 'day')}" if days else "No metrics are synced yet"
        return [labelled("held", (f"{lack}, in {where}. @ switches environment.", "muted"))]
    own = [drift for drift in compare_days(days) if drift.judge == record.judge.name]
    rest = f" in {count(len(days), 'day')}, in {where}"
    drift = own_drift_lines(own[0]) if own else []
    return [labelled("held", held_span(record.tally), rest), *drift]


def _chart_lines(record: Record, size: tuple[int, int]) -> list[Line]:
    if not record.tally:
        return []
    days = record.days
    daily = (judge_tallies([day]).get(record.judge.name) for day in days)
    rates = [tally[0] / tally[1] if tally else None for tally in daily]
    chart = Chart(rates, (days[0]["day"], days[-1]["day"]), "{:.0%}".format, most=1)
    return chart_lines(chart, *size)
