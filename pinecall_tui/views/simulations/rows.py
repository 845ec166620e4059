"""The columns of past simulations, and the line that leads from a simulation to its case."""

from collections.abc import Callable

from pinecall_tui.core.text import age, ago, count, dollars
from pinecall_tui.models.calls.call import Judgment
from pinecall_tui.models.cases.case import Case
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.personas import PastSimulation
from pinecall_tui.models.verdict import Check
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.calls.rows import row_span
from pinecall_tui.views.calls.transcript import verdict_line
from pinecall_tui.views.columns import Column
from pinecall_tui.views.lines import Line, Span, line


def past_columns(mark_of: Callable[[str], Span]) -> list[Column[PastSimulation]]:
    return [
        Column(
            "Result",
            lambda past: [mark_of(past.call), row_span(past.outcome)],
            lambda past: (past.outcome != Outcome.BROKEN, past.outcome),
        ),
        Column("Persona", lambda past: past.persona, lambda past: past.persona, 22),
        Column("What happened", _gist_cell, grows_from=24),
        Column(
            "Turns",
            lambda past: (str(past.turns), "muted"),
            lambda past: past.turns,
            is_number=True,
            drop_order=1,
        ),
        Column(
            "Cost",
            lambda past: ("" if past.cost is None else dollars(past.cost), "muted"),
            lambda past: past.cost,
            is_number=True,
            drop_order=2,
        ),
        Column(
            "Age", lambda past: (age(past.when), "muted"), lambda past: -past.when, is_number=True
        ),
    ]


def _gist_cell(past: PastSimulation) -> Span:
    """Why it broke; else how it ended, since its last line is seldom more than a goodbye."""
    if past.reason:
        return (past.reason, "plain")
    return ((past.wire.get("end_reason") or "").replace("_", " "), "muted")


def past_caption(past: PastSimulation, outcome: Outcome) -> list[Span]:
    cost = "" if past.cost is None else f" · {dollars(past.cost)} with its caller"
    facts = f" · {count(past.turns, 'turn')}{cost} · {ago(past.when)}"
    return [outcome_span(outcome), (facts, "muted")]


def case_link(case: Case | None, key: str) -> list[Line]:
    if case is None:
        return []
    return [line((key, "key"), " opens its case, ", (case.name, "strong"), gutter=["→ "])]


def expectation_lines(check: Check | None) -> list[Line]:
    """One that was not made is the cause in the result's own line."""
    if check is None or check.passed is None:
        return []
    verdict = Outcome.HELD if check.passed else Outcome.BROKEN
    return [verdict_line(Judgment(check.name, verdict, check.reason, ()))]
