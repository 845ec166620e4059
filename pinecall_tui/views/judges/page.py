"""Judges on screen: what each asks, how often it held, and how often people agreed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from pinecall_tui.core.text import count
from pinecall_tui.models.calibration import Agreement
from pinecall_tui.models.drift import Rate
from pinecall_tui.models.judge_rates import JudgeRate
from pinecall_tui.models.judges import Judge
from pinecall_tui.models.labels import Labelled
from pinecall_tui.models.series import judge_tallies
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.views.chart import Chart, chart_lines
from pinecall_tui.views.columns import Column
from pinecall_tui.views.judges.labels import FEWEST_LABELS, kappa_text, labelled_lines
from pinecall_tui.views.judges.rates import moved_span, rate_lines, rate_span
from pinecall_tui.views.judges.report import agreement_span, judge_lines, unwrapped
from pinecall_tui.views.lines import Line, Span, labelled, line, paragraphs

OWNERS = {"agent": "the agent's", "org": "the org's", "library": "the library's"}
LEGEND = (
    line("On, and off", gutter=[("● ○ ", "accent")]),
    line("By the gateway's count, people often disagree with it", gutter=[("  ⚠ ", "warn")]),
    line("Points that its held rate moved, beyond chance, and in how many days", gutter=["▼ ▲ "]),
)


@dataclass(frozen=True)
class Record:
    """A judge, with what the store knows of its work for one agent."""

    judge: Judge
    days: Sequence[Day]
    rate: JudgeRate
    agreement: Agreement | None
    labelled: Labelled
    waiting: int

    @property
    def kappa(self) -> float | None:
        """For the list, which has no room to say that the labels are too few."""
        matrix = self.labelled.matrix
        return matrix.kappa if matrix.compared >= FEWEST_LABELS else None


def _name(record: Record) -> list[Span]:
    judge, is_doubted = record.judge, record.agreement and record.agreement.is_often_wrong
    return [
        ("● ", "accent") if judge.is_on else ("○ ", "muted"),
        (judge.name, "plain" if judge.is_on else "muted"),
        (" ⚠" if is_doubted else "", "warn"),
    ]


def _percent(rate: Rate | None) -> Fraction | None:
    return rate.percent if rate else None


COLUMNS: list[Column[Record]] = [
    Column("judge", _name, lambda record: record.judge.name, grows_from=16),
    Column(
        "whose",
        lambda record: (record.judge.owner, "muted"),
        lambda record: list(OWNERS).index(record.judge.owner),
        drop_order=3,
    ),
    Column(
        "held now",
        lambda record: rate_span(record.rate.now),
        lambda record: _percent(record.rate.now),
        is_number=True,
    ),
    Column(
        "before",
        lambda record: (rate_span(record.rate.before)[0].split()[0], "muted"),
        lambda record: _percent(record.rate.before),
        is_number=True,
    ),
    Column("moved", lambda record: moved_span(record.rate), lambda record: record.rate.moved),
    Column(
        "kappa",
        lambda record: "" if record.kappa is None else kappa_text(record.labelled.matrix),
        lambda record: record.kappa,
        is_number=True,
        drop_order=2,
    ),
    Column(
        "waiting",
        lambda record: (str(record.waiting or ""), "warn"),
        lambda record: record.waiting or None,
        is_number=True,
        drop_order=1,
    ),
]


def judge_page(record: Record, where: str, size: tuple[int, int]) -> list[Line]:
    """`where` names the corner and the environment; `size` is the chart's width and height."""
    judge = record.judge
    waiting = f"{count(record.waiting, 'case')}: enter opens Cases"
    about = [
        line((judge.summary, "strong"), ("" if judge.is_on else " (switched off)", "warn")),
        labelled("waiting", (waiting, "warn") if record.waiting else ("no case", "muted")),
    ]
    whole = judge_lines(replace(judge, question=unwrapped(judge.question)))
    held, chart = _held_lines(record, where), _chart_lines(record, size)
    return paragraphs([*about, *held], _people_lines(record), chart, whole)


def _people_lines(record: Record) -> list[Line]:
    if record.judge.answer != "verdict":
        return []
    lines = labelled_lines(record.labelled)
    if not record.labelled.labels:
        lines.append(labelled("you", ("no labels: l shows you its calls to label", "muted")))
    if differing := len(record.labelled.disagreements):
        lines.append(
            line(f"{count(differing, 'disagreement')}: D opens them", gutter=[("≠ ", "warn")])
        )
    if record.agreement:
        counted: Span = (" (all labels, with dismissals)", "muted")
        lines.append(labelled("everyone", agreement_span(record.agreement), counted))
    return lines


def _held_lines(record: Record, where: str) -> list[Line]:
    if record.rate.now or record.rate.before:
        return rate_lines(record.rate, where)
    days = record.days
    lack = f"No verdict in {count(len(days), 'day')}" if days else "No metrics are synced yet"
    return [labelled("held", (f"{lack}, in {where}. @ switches environment.", "muted"))]


def _chart_lines(record: Record, size: tuple[int, int]) -> list[Line]:
    if not (record.rate.now or record.rate.before):
        return []
    days = record.days
    daily = (judge_tallies([day]).get(record.judge.name) for day in days)
    rates = [tally[0] / tally[1] if tally else None for tally in daily]
    chart = Chart(rates, (days[0]["day"], days[-1]["day"]), "{:.0%}".format, most=1)
    return chart_lines(chart, *size)
