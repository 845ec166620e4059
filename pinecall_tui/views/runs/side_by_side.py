"""Two calls beside each other, turn against turn, with the diff of their prompts."""

import difflib
import itertools
from dataclasses import dataclass, replace

from pinecall_tui.models.calls.call import CALLER, Moment
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.views.calls.result import outcome_span
from pinecall_tui.views.calls.transcript import transcript_lines, verdict_line
from pinecall_tui.views.lines import BLANK, Line, line, paragraphs
from pinecall_tui.views.runs.diff import outcome_spans
from pinecall_tui.views.runs.prompt_diff import prompt_diff_lines

LEGEND = (line("Only this side has the line", gutter=[(f"{'≠':>9}  ", "warn")]),)
# A caller's line, and all that followed it until the next.
Turn = list[Moment]


@dataclass(frozen=True, kw_only=True)
class Pair(Line):
    """A line that is two columns, which start on the same row."""

    left: list[Line]
    right: list[Line]


def comparison(before: Side, after: Side, why_not_yet: str) -> list[Line]:
    """For a before and an after, where the change in the prompts is the news."""
    return paragraphs(
        _prompts(before, after, why_not_yet),
        [
            Pair(left=_heading(before), right=_heading(after)),
            *turn_pairs(before, after, why_not_yet),
        ],
    )


def calls_then_prompts(left: Side, right: Side, why_not_yet: str) -> list[Line]:
    calls = [
        Pair(left=[line((left.title, "strong"))], right=[line((right.title, "strong"))]),
        Pair(left=_result(left), right=_result(right)),
        Pair(left=[BLANK], right=[]),
        *turn_pairs(left, right, why_not_yet),
    ]
    return paragraphs(calls, _prompts(left, right, why_not_yet))


def turn_pairs(before: Side, after: Side, why_not_yet: str) -> list[Line]:
    in_before, in_after = words_of(before, after), words_of(after, before)
    why = [
        [] if side.call else [line((side.why_unread or why_not_yet, "muted"))]
        for side in (before, after)
    ]
    pairs: list[Line] = [Pair(left=why[0], right=why[1])]
    return pairs + [
        Pair(left=_turn_lines(left, in_after), right=_turn_lines(right, in_before))
        for left, right in aligned_turns(before, after)
    ]


def aligned_turns(left: Side, right: Side) -> list[tuple[Turn, Turn]]:
    """The same line of the caller's is level on both sides, even after a turn that one lacks."""
    (opening, *ours), (other_opening, *theirs) = _turns(left), _turns(right)
    said = ([turn[0].text for turn in turns] for turns in (ours, theirs))
    aligned = [(opening, other_opening)]
    for _, start, stop, other_start, other_stop in difflib.SequenceMatcher(
        None, next(said), next(said)
    ).get_opcodes():
        stretches = ours[start:stop], theirs[other_start:other_stop]
        aligned += itertools.zip_longest(*stretches, fillvalue=Turn())
    return aligned


def words_of(side: Side, opposite: Side) -> set[object]:
    """What a side said. One that is unread stands for its opposite, so that nothing differs."""
    call = side.call or opposite.call
    return {moment.words for moment in call.moments} if call else set()


def _prompts(left: Side, right: Side, why_not_yet: str) -> list[Line]:
    return prompt_diff_lines(left, right, why_not_yet) if left.call_id and right.call_id else []


def _heading(side: Side) -> list[Line]:
    outcome = outcome_spans(side.cell) if side.cell else []
    return [line((side.title, "strong"), "  ", *outcome), *_broken(side)]


def _result(side: Side) -> list[Line]:
    if side.cell:
        return [line(*outcome_spans(side.cell))]
    if side.call is None:
        return []
    verdict = side.call.verdict
    return _broken(side) or [line(outcome_span(verdict.outcome), f"  {verdict.cause}")]


def _broken(side: Side) -> list[Line]:
    judgments = side.call.judgments if side.call and not side.cell else []
    return [verdict_line(judgment) for judgment in judgments if judgment.verdict == Outcome.BROKEN]


def _turns(side: Side) -> list[Turn]:
    """The first is what came before the caller spoke."""
    turns: list[Turn] = [[]]
    for moment in side.call.moments if side.call else ():
        if moment.kind == CALLER:
            turns.append([])
        turns[-1].append(moment)
    return turns


def _turn_lines(turn: Turn, opposite: set[object]) -> list[Line]:
    return [
        _narrowed(row, is_in_both=bool(at) or moment.words in opposite)
        for moment in turn
        for at, row in enumerate(transcript_lines([moment]))
    ]


def _narrowed(row: Line, *, is_in_both: bool) -> Line:
    speaker, role = row.gutter[-1]
    mark = " " if is_in_both else "≠"
    return replace(row, gutter=((mark, "warn"), (f"{speaker.strip()[:6]:>6} ", role)))
