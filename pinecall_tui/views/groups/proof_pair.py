"""One pair of a proof's plays: the call before beside the call after."""

from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.proofs.plays import AFTER, BEFORE, ProofPlay
from pinecall_tui.models.runs.diffs import Side
from pinecall_tui.views.groups.proof_board import BoardRow
from pinecall_tui.views.lines import Line, line, paragraphs
from pinecall_tui.views.runs.marks import outcome_mark, outcome_meaning
from pinecall_tui.views.runs.prompt_diff import prompt_diff_lines
from pinecall_tui.views.runs.side_by_side import Pair, turn_pairs


def _play_at(row: BoardRow, side: str, index: int) -> ProofPlay | None:
    plays = row.plays(side)
    return plays[index] if index < len(plays) else None


def sides_at(row: BoardRow, index: int) -> list[Side]:
    sides = []
    for side in (BEFORE, AFTER):
        call = play.call if (play := _play_at(row, side, index)) else None
        why = None if call else "It has no finished call." if play else f"Not played {side}."
        sides.append(Side(side.capitalize(), call, SANDBOX, why_unread=why))
    return sides


def pair_lines(
    row: BoardRow, index: int, before: Side, after: Side, why_not_yet: str
) -> list[Line]:
    left, right = (_play_at(row, side, index) for side in (BEFORE, AFTER))
    calls: list[Line] = [
        Pair(left=[_heading(row, before, left)], right=[_heading(row, after, right)]),
        *turn_pairs(before, after, why_not_yet),
    ]
    if _reasons(row, left) or _reasons(row, right):
        calls += [Pair(left=[line()], right=[])]
        calls += [Pair(left=_reasons(row, left), right=_reasons(row, right))]
    has_both = before.call_id and after.call_id
    return paragraphs(calls, prompt_diff_lines(before, after, why_not_yet) if has_both else [])


def _heading(row: BoardRow, side: Side, play: ProofPlay | None) -> Line:
    if play is None:
        return line((side.title, "strong"))
    mark, role = outcome_mark(outcome := row.outcome_of(play))
    return line((side.title, "strong"), (f"  {mark} {outcome}", role))


def _reasons(row: BoardRow, play: ProofPlay | None) -> list[Line]:
    if play is None:
        return []
    mark, role = outcome_mark(play.outcome)
    reasons = filter(None, [outcome_meaning(row.outcome_of(play)), *play.reasons])
    return [line((reason, role), gutter=[(f"{mark} ", role)]) for reason in reasons]
