"""Decisions and labels that the gateway does not have, as rows of a table."""

from typing import NamedTuple

from pinecall_tui.models.cases.decisions import CONFLICT, REFUSED, Decision
from pinecall_tui.models.judges.labels import Label, verdict_word
from pinecall_tui.views.columns import Column
from pinecall_tui.views.legend import legend
from pinecall_tui.views.lines import Line, Span, line

_UNSENT: Span = ("↑ unsent", "warn")
_FAILING: Span = ("↑ failing", "bad")
_CONFLICT: Span = ("! conflict", "bad")
_REFUSED: Span = ("! refused", "bad")
_IN_DOUBT: Span = ("! in doubt", "bad")
SETTLED: Span = ("✓ settled", "good")
LEGEND = legend(
    {
        ("↑", "warn"): "It will be sent, once its undo delay is over and the gateway answers",
        ("!", "bad"): "It will not be sent unless you send it again",
    }
)


class OutboxRow(NamedTuple):
    item: Decision | Label
    state: Span
    # What the user said, and of which case or call.
    verdict: str
    subject: str

    @property
    def key(self) -> tuple[bool, int]:
        return isinstance(self.item, Label), self.item.id


COLUMNS: list[Column[OutboxRow]] = [
    Column("state", lambda row: row.state, lambda row: row.state[0], min_width=10),
    Column("you", lambda row: row.verdict, lambda row: row.verdict, 18),
    Column("about", lambda row: (row.subject, "muted"), lambda row: row.subject, grows_from=12),
]


def decision_row(decision: Decision, subject: str) -> OutboxRow:
    state = {CONFLICT: _CONFLICT, REFUSED: _REFUSED}.get(decision.state, _UNSENT)
    if decision.has_failed:
        state = _FAILING
    if decision.is_in_doubt:
        state = _IN_DOUBT
    return OutboxRow(decision, state, decision.verdict.words, subject)


def label_row(label: Label) -> OutboxRow:
    state = _REFUSED if not label.is_unsent else _FAILING if label.problem else _UNSENT
    verdict = f"labelled {verdict_word(label.held)}"
    return OutboxRow(label, state, verdict, f"{label.judge} on {label.call}")


def label_notice(label: Label) -> Line:
    said = f"You labelled {label.call} as {verdict_word(label.held)}, for {label.judge}."
    if not label.is_unsent:
        words = f"{said} The gateway refused that. {label.problem}"
        return line((words, "bad"), gutter=[("! ", "bad")])
    fate = f"Sending it failed, and is tried again. {label.problem}"
    words = f"{said} {fate if label.problem else 'It is not sent yet.'}"
    return line((words, "warn"), gutter=[("↑ ", "warn")])
