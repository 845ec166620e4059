"""A verdict as a mark, as a closing line, and as fields of a JSON result."""

from collections.abc import Mapping

from pinecall_tui.core.text import Json
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.verdict import Verdict
from pinecall_tui.views.lines import Line, Span, line

_MARKS: dict[str, Span] = {
    Outcome.HELD: ("✓ held", "good"),
    Outcome.BROKEN: ("✗ broke", "bad"),
    Outcome.PLAYING: ("● going", "accent"),
    Outcome.STOPPED: ("■ stopped", "muted"),
}


def outcome_span(outcome: str) -> Span:
    return _MARKS.get(outcome, (f"? {outcome}", "warn"))


def result_line(verdict: Verdict) -> Line:
    return line(outcome_span(verdict.outcome), f"  {verdict.cause}" if verdict.cause else "")


def result_json(verdict: Verdict) -> Json:
    return {"outcome": verdict.outcome, "cause": verdict.cause or None}


def with_result(reply: Mapping[str, object], verdict: Verdict) -> Json:
    """A reply of the gateway's whose `passed` follows our verdict: null when not measured."""
    passed = {Outcome.HELD: True, Outcome.BROKEN: False}.get(verdict.outcome)
    return {**reply, "passed": passed, **result_json(verdict)}
