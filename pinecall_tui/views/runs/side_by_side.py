"""Two calls beside each other, turn against turn, under the diff of their prompts."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace

from pinecall_tui.models.calls import CALLER, Moment
from pinecall_tui.models.diffs import Side
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.views.calls.transcript import moment_line, verdict_line
from pinecall_tui.views.lines import BLANK, Line, line
from pinecall_tui.views.runs.diff import outcome_spans
from pinecall_tui.views.runs.prompt_diff import prompt_diff_lines


@dataclass(frozen=True, kw_only=True)
class Pair(Line):
    """A line that is two columns, which start on the same row."""

    left: list[Line]
    right: list[Line]


def comparison(before: Side, after: Side, why_not_yet: str) -> list[Line]:
    has_both = before.call_id and after.call_id
    return [
        *([*prompt_diff_lines(before, after, why_not_yet), BLANK] if has_both else []),
        Pair(left=_heading(before), right=_heading(after)),
        *turn_pairs(before, after, why_not_yet),
    ]


def turn_pairs(before: Side, after: Side, why_not_yet: str) -> list[Line]:
    turns: Iterable[tuple[list[Line], list[Line]]] = itertools.zip_longest(
        _turns(before, after, why_not_yet), _turns(after, before, why_not_yet), fillvalue=[]
    )
    return [Pair(left=left, right=right) for left, right in turns]


def _heading(side: Side) -> list[Line]:
    outcome = outcome_spans(side.cell) if side.cell else []
    judgments = side.call.judgments if side.call and not side.cell else []
    broken = [
        verdict_line(judgment) for judgment in judgments if judgment.verdict == Outcome.BROKEN
    ]
    return [line((side.title, "strong"), "  ", *outcome), *broken]


def _turns(side: Side, opposite: Side, why_not_yet: str) -> list[list[Line]]:
    """Each starts at a caller's line. The first is what came before the caller spoke."""
    if side.call is None:
        return [[], [line((side.why_unread or why_not_yet, "muted"))]]
    theirs = {_words(moment) for moment in (opposite.call or side.call).moments}
    turns: list[list[Line]] = [[]]
    for moment in side.call.moments:
        if moment.kind == CALLER:
            turns.append([])
        turns[-1].append(_narrowed(moment_line(moment), _words(moment) in theirs))
    return turns


def _words(moment: Moment) -> tuple[str, str, str | None]:
    return moment.kind, moment.text, moment.result


def _narrowed(row: Line, is_in_both: bool) -> Line:
    speaker, role = row.gutter[-1]
    mark = " " if is_in_both else "≠"
    return replace(row, gutter=((mark, "warn"), (f"{speaker.strip()[:6]:>6} ", role)))
