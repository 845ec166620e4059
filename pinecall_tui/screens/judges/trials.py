"""Trying a judge, saved or not: on the last calls, or against the user's labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pinecall_tui.actions.judges import edit, labels
from pinecall_tui.actions.session import Session
from pinecall_tui.core.text import count
from pinecall_tui.models.judges.judge import Draft, Judge
from pinecall_tui.views.judges.calls import JudgedCall, rows_of_trial
from pinecall_tui.views.judges.labels import comparison_lines
from pinecall_tui.views.judges.report import cost_line, trial_summary
from pinecall_tui.views.lines import Line, line

TRIED_CALLS = 10


class Result(NamedTuple):
    lines: Sequence[Line]
    rows: Sequence[JudgedCall]


class Way(NamedTuple):
    label: str
    cost: Line
    # Blocks, and is paid for.
    run: Callable[[], Result]


@dataclass(frozen=True)
class Trials:
    """Of the draft if there is one, else of the saved judge. A new judge has only a draft."""

    session: Session
    agent: str
    judge: Judge | None
    draft: Draft | None = None

    @property
    def on_last_calls(self) -> Way:
        def run() -> Result:
            asked = self.draft or (self.judge.name if self.judge else "")
            trial = edit.try_judge(self.session, self.agent, asked, last=TRIED_CALLS)
            return Result(trial_summary(trial), rows_of_trial(trial, {}))

        return Way(f"Try it in {self.session.env}", line(edit.cost_words(TRIED_CALLS)), run)

    @property
    def on_labels(self) -> Way | None:
        session, agent, judge = self.session, self.agent, self.judge
        if judge is None or labels.why_not_try(session, agent, judge, self.draft):
            return None

        def run() -> Result:
            trial, comparison, unreadable = labels.try_on_labels(session, agent, judge, self.draft)
            rows = rows_of_trial(trial, {pair.call: pair.label for pair in comparison.after})
            return Result([*comparison_lines(comparison, unreadable), cost_line(trial)], rows)

        calls = labels.calls_to_try(session, agent, judge)
        cost = f"Trying it on {count(calls, 'labelled call')} costs up to {count(calls, 'eval')}."
        return Way("Try it on your labels", line(cost), run)
