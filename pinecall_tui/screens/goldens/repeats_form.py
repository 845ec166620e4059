"""Asking how often to play each golden, with what that costs."""

from collections.abc import Callable, Sequence

from pinecall_tui.actions.runs.request import RunRequest
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs.cost import Cost
from pinecall_tui.models.runs.repeats import MOST_REPEATS, parse_min_held, parse_repeat
from pinecall_tui.views.lines import Line, line
from pinecall_tui.views.runs.cost import cost_words
from pinecall_tui.views.runs.marks import needed_words
from pinecall_tui.widgets.form import Blank, Form, Values


def plan_lines(once: Cost, repeat: int, min_held: float) -> list[Line]:
    rule = [line((f"In each cell, {needed_words(repeat, min_held)}.", "muted"))] * (repeat > 1)
    return [line((f"{cost_words(once.times(repeat))}.", "strong")), *rule]


class RepeatsForm(Form):
    def __init__(
        self,
        title: str,
        last: RunRequest,
        once: Cost,
        then: Callable[[int, float], object],
        *,
        lines: Sequence[Line],
        verb: str = "Run",
        back: Callable[[], object] | None = None,
    ) -> None:
        """`once` is the cost of one play of each golden. `back` opens the dialog before this."""

        def lead(values: Values) -> list[Line]:
            try:
                return [*lines, *plan_lines(once, *_parsed(values))]
            except Problem as problem:
                return [*lines, line((str(problem), "warn"))]

        def submit(values: Values) -> None:
            self.drop_draft()
            then(*_parsed(values))

        super().__init__(title, _blanks(last), submit, verb=verb, check=_parsed, lead=lead)
        self._back = back
        if back:
            self.CLOSE_LABEL = "Back"

    def action_cancel(self) -> None:
        if self._back:
            self.finish(self._back)
        else:
            super().action_cancel()


def _parsed(values: Values) -> tuple[int, float]:
    return parse_repeat(values["repeat"] or "1"), parse_min_held(values["min_held"] or "1")


def _blanks(last: RunRequest) -> list[Blank]:
    return [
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
