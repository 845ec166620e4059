"""Each judge's recent held rate against the time before, which an average of both would hide."""

from collections.abc import Sequence
from dataclasses import dataclass

from pinecall_tui.models.judges.drift import WINDOW_DAYS, Rate, compare_days
from pinecall_tui.models.today.moves import find_moves
from pinecall_tui.models.wire.insights import Day


@dataclass(frozen=True)
class JudgeRate:
    now: Rate | None = None
    # The rest of the month.
    before: Rate | None = None
    # How many days `now` covers: a week, or those since the rate moved.
    days: int = WINDOW_DAYS
    # In points. None unless it moved beyond chance.
    moved: int | None = None


def judge_rates(days: Sequence[Day]) -> dict[str, JudgeRate]:
    weekly = {drift.judge: JudgeRate(drift.now, drift.before) for drift in compare_days(days)}
    return weekly | {
        move.judge: JudgeRate(move.now, move.before, move.days, move.whole_points)
        for move in find_moves({"": days}, {})
    }
