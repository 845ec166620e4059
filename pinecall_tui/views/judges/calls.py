"""Calls in a table, each with what a judge said of it, and with its label where it has one."""

from collections.abc import Mapping
from typing import NamedTuple

from pinecall_tui.models.calls.call import Judgment
from pinecall_tui.models.judges.judge import Trial
from pinecall_tui.models.judges.labels import held_by, verdict_word
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import Span


class JudgedCall(NamedTuple):
    call: str
    judgment: Judgment | None
    not_judged: str | None = None
    # Whether it held, by the user.
    label: bool | None = None

    @property
    def is_disagreement(self) -> bool:
        return self.label is not None and held_by(self.judgment) == (not self.label)


def rows_of_trial(trial: Trial, labels: Mapping[str, bool]) -> list[JudgedCall]:
    """The disagreements first."""
    rows = [JudgedCall(*row, label=labels.get(row[0])) for row in trial.rows]
    return sorted(rows, key=lambda row: not row.is_disagreement)


def _verdict(held: bool) -> Span:
    return (f"✓ {verdict_word(held)}", "good") if held else (f"✗ {verdict_word(held)}", "bad")


def _answer(row: JudgedCall) -> Span:
    if (held := held_by(row.judgment)) is not None:
        return _verdict(held)
    if row.judgment and row.judgment.answer:
        return row.judgment.answer, "plain"
    is_spared = row.judgment is not None and row.judgment.verdict == "na"
    return "does not apply" if is_spared else "not judged", "muted"


def _label(row: JudgedCall) -> list[Span]:
    if row.label is None:
        return [("", "plain")]
    return [
        ("≠ " if row.is_disagreement else "= ", "warn" if row.is_disagreement else "muted"),
        (verdict_word(row.label), "plain"),
    ]


def _reason(row: JudgedCall) -> str:
    return row.judgment.reason if row.judgment else row.not_judged or ""


def call_columns(*, has_labels: bool) -> list[Column[JudgedCall]]:
    you = Column[JudgedCall]("you", _label, lambda row: not row.is_disagreement)
    return [
        Column("judge", _answer, lambda row: _answer(row)[0], max_width=16),
        *[you] * has_labels,
        Column("the judge's reason", _reason, grows_from=20),
        Column("call", lambda row: (row.call, "muted"), max_width=12, drop_order=1),
    ]
