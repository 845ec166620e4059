"""A past simulation as a row, and the line that leads from a simulation to its case."""

from pinecall_tui.core.text import age, ago, count
from pinecall_tui.models.calls import Judgment
from pinecall_tui.models.cases import Case
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.personas import PastSimulation
from pinecall_tui.models.verdict import Check
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.calls.rows import row_span
from pinecall_tui.views.calls.transcript import verdict_line
from pinecall_tui.views.lines import Line, Span, fit, line


def past_row(past: PastSimulation, outcome: Outcome, width: int) -> list[Span]:
    words, role = row_span(outcome)
    name = fit(past.persona, min(width - 18, 22))
    return [
        (fit(words, 13), role),
        (name, "plain"),
        (fit(past.reason, max(width - 40, 0)), "muted"),
        (f"{age(past.when):>5}", "muted"),
    ]


def past_caption(past: PastSimulation, outcome: Outcome) -> list[Span]:
    cost = "" if past.cost is None else f" · ${past.cost:.4f} with its caller"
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
