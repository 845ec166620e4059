"""A past simulation as a row, and the line that leads from a simulation to its case."""

from pinecall_tui.core.text import age, ago, count
from pinecall_tui.models.cases import Case
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.personas import PastSimulation
from pinecall_tui.views.lines import Line, Span, fit, line

_OUTCOMES: dict[str, Span] = {
    Outcome.HELD: ("✓ held", "good"),
    Outcome.BROKEN: ("✗ broke", "bad"),
    Outcome.PLAYING: ("● going", "accent"),
    Outcome.STOPPED: ("■ stopped", "muted"),
}


def outcome_span(outcome: str) -> Span:
    return _OUTCOMES.get(outcome, (f"? {outcome}", "warn"))


def past_row(past: PastSimulation, width: int) -> list[Span]:
    words, role = outcome_span(past.outcome)
    name = fit(past.persona, min(width - 18, 22))
    return [
        (fit(words, 13), role),
        (name, "plain"),
        (fit(past.reason, max(width - 40, 0)), "muted"),
        (f"{age(past.when):>5}", "muted"),
    ]


def past_caption(past: PastSimulation) -> list[Span]:
    cost = "" if past.cost is None else f" · ${past.cost:.4f} with its caller"
    facts = f" · {count(past.turns, 'turn')}{cost} · {ago(past.when)}"
    return [outcome_span(past.outcome), (facts, "muted")]


def case_link(case: Case | None, key: str) -> list[Line]:
    if case is None:
        return []
    return [line((key, "key"), " opens its case, ", (case.name, "strong"), gutter=["→ "])]
