"""Judges on screen: what each asks, how often it held, and how often people agreed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from pinecall_tui.core.keys import key_name
from pinecall_tui.core.text import count
from pinecall_tui.models.judges.calibration import Agreement
from pinecall_tui.models.judges.drift import Rate
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.judges.labels import Labelled
from pinecall_tui.models.judges.rates import JudgeRate
from pinecall_tui.models.series import WentLive
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.views.chart import LEGEND as CHART_LEGEND
from pinecall_tui.views.chart import Chart
from pinecall_tui.views.columns import Column
from pinecall_tui.views.judges.chart import held_chart
from pinecall_tui.views.judges.labels import FEWEST_LABELS, kappa_text, labelled_lines
from pinecall_tui.views.judges.rates import moved_span, rate_lines, rate_span
from pinecall_tui.views.judges.report import agreement_span, judge_lines, unwrapped
from pinecall_tui.views.lines import Line, Span, labelled, line

OWNERS = {"agent": "the agent's", "org": "the org's", "library": "the library's"}
_MEANINGS: dict[Span, str] = {
    ("● ○", "accent"): "On, and off",
    ("⚠", "warn"): "By the gateway's count, people often disagree with it",
    ("▼9 ▲9", "plain"): "Points that its held rate moved, beyond chance, and in how many days",
}
LEGEND = (
    *(line(words, gutter=[(f"{mark:>9}  ", role)]) for (mark, role), words in _MEANINGS.items()),
    *CHART_LEGEND,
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
    def place(self) -> tuple[float, bool, int]:
        """Until the user sorts: the judges that fell come first, and those that are off last."""
        fall = min(self.rate.moved or 0, 0)
        return fall, not self.judge.is_on, list(OWNERS).index(self.judge.owner)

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


def judge_blocks(record: Record, where: str) -> tuple[list[Line], list[Line], list[Line]]:
    """What goes above its chart, and two blocks for below. `where` names the corner."""
    judge = record.judge
    summary = line((judge.summary, "strong"), ("" if judge.is_on else " (switched off)", "warn"))
    cases = f"{count(record.waiting, 'case')}: {key_name('list.open', 'enter')} opens Cases"
    waiting = labelled("waiting", (cases, "warn") if record.waiting else ("no case", "muted"))
    whole = judge_lines(replace(judge, question=unwrapped(judge.question)))
    return [summary, *_held_lines(record, where)], [waiting, *_people_lines(record)], whole


def _people_lines(record: Record) -> list[Line]:
    if record.judge.answer != "verdict":
        return []
    lines = labelled_lines(record.labelled)
    if not record.labelled.labels:
        lines.append(
            labelled(
                "you",
                (
                    (f"no labels: {key_name('judges.label', 'l')} shows you its calls to label"),
                    "muted",
                ),
            )
        )
    if differing := len(record.labelled.disagreements):
        lines.append(
            line(
                (
                    f"{count(differing, 'disagreement')}: {key_name('judges.disagreements', 'D')} "
                    "opens them"
                ),
                gutter=[("≠ ", "warn")],
            )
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
    key = key_name("app.scope", "@")
    return [labelled("held", (f"{lack}, in {where}. {key} switches environment.", "muted"))]


def judge_chart(record: Record, versions: Sequence[WentLive]) -> Chart:
    return held_chart(record.judge.name, record.days, record.rate.before, versions)
