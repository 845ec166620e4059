"""Asking how often to play each golden, with what that costs."""

from collections.abc import Callable, Sequence

from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.repeats import MOST_REPEATS, parse_min_held, parse_repeat
from pinecall_tui.models.run_cost import Cost
from pinecall_tui.views.lines import Line, line
from pinecall_tui.views.runs.cost import cost_words
from pinecall_tui.views.runs.marks import needed_words
from pinecall_tui.widgets.form import Blank, Form, Values


def plan_lines(once: Cost, repeat: int, min_held: float) -> list[Line]:
    rule = [line((f"In each cell, {needed_words(repeat, min_held)}.", "muted"))] * (repeat > 1)
    return [line((f"{cost_words(once.times(repeat))}.", "strong")), *rule]


def repeats_form(
    title: str,
    last: RunRequest,
    once: Cost,
    then: Callable[[int, float], object],
    *,
    lines: Sequence[Line],
    verb: str = "Run",
) -> Form:
    """`once` is the cost of one play of each golden."""

    def parsed(values: Values) -> tuple[int, float]:
        return parse_repeat(values["repeat"] or "1"), parse_min_held(values["min_held"] or "1")

    def lead(values: Values) -> list[Line]:
        try:
            return [*lines, *plan_lines(once, *parsed(values))]
        except Problem as problem:
            return [*lines, line((str(problem), "warn"))]

    def submit(values: Values) -> None:
        form.drop_draft()
        then(*parsed(values))

    blanks = [
        Blank(
            "repeat",
            "Repeat",
            str(last.repeat) if last.repeat > 1 else "",
            hint="1",
            help=f"How many times each golden is played, up to {MOST_REPEATS}.",
        ),
        Blank(
            "min_held",
            "Must hold",
            f"{last.min_held:g}" if last.min_held < 1 else "",
            hint="1, which is all",
            help="The share of a golden's plays that must hold, such as 0.8 or 80%.",
        ),
    ]
    form = Form(title, blanks, submit, verb=verb, check=parsed, lead=lead)
    return form
