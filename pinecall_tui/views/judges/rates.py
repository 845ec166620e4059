"""A judge's recent held rate, the one before it, and whether it moved."""

from pinecall_tui.core.text import count
from pinecall_tui.models.judges.drift import Rate
from pinecall_tui.models.judges.rates import JudgeRate
from pinecall_tui.views.judges.report import held_span
from pinecall_tui.views.lines import Line, Span, labelled


def rate_span(rate: Rate | None) -> Span:
    return held_span((rate.held, rate.settled)) if rate else ("-", "muted")


def moved_span(rate: JudgeRate) -> Span:
    if rate.moved is None:
        return "", "plain"
    words = f"{abs(rate.moved)} in {rate.days}d"
    return (f"▼{words}", "bad") if rate.moved < 0 else (f"▲{words}", "good")


def rate_lines(rate: JudgeRate, where: str) -> list[Line]:
    """`where` names the corner and the environment."""
    recent = "today" if rate.days == 1 else f"in the last {count(rate.days, 'day')}"
    now = rate_span(rate.now) if rate.now else ("no verdict", "muted")
    lines = [labelled("held", now, f" {recent}, in {where}")]
    if rate.before and rate.moved is not None:
        mark, verb = ("▼", "fell") if rate.moved < 0 else ("▲", "rose")
        words = f"{mark} it {verb} {abs(rate.moved)} points, beyond chance"
        lines.append(labelled("before", rate_span(rate.before), ": ", (words, moved_span(rate)[1])))
    elif rate.before:
        change = ": no change beyond chance" if rate.now else ""
        lines.append(labelled("before", rate_span(rate.before), (change, "muted")))
    return lines
