"""Days on which the agent's model was down. It then says nothing wrong, so the judges hold."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pinecall_tui.models.wire.insights import Day

# The stage that has a turn for each answer of the agent's model.
ANSWERS = "llm"
MOST_MISSING_ANSWERS = 0.5
# A few callers may all hang up at the greeting.
_FEWEST_CALLS = 5
# In standard errors, taking a call's number of answers to vary by as much as its mean.
_BEYOND_CHANCE = 3


class SilentDay(NamedTuple):
    day: str
    calls: int
    answers: int
    # Answers in a call, on the earlier days that were not silent. None when there were none.
    usual: float | None


def answers_on(day: Day) -> int:
    return sum(row["turns"] for row in day.get("stages") or () if row["stage"] == ANSWERS)


def silent_days(days: Sequence[Day], window: int) -> list[SilentDay]:
    """Among the last `window`: those with no answer at all, or under half as many as usual."""
    silent: list[SilentDay] = []
    calls = answers = 0
    for day in (day for day in days if "stages" in day):
        usual = answers / calls if answers else None
        seen = SilentDay(day["day"], day["finished"], answers_on(day), usual)
        if not _is_silent(seen):
            calls, answers = calls + seen.calls, answers + seen.answers
        elif day in days[-window:]:
            silent.append(seen)
    return silent


def _is_silent(seen: SilentDay) -> bool:
    if seen.calls < _FEWEST_CALLS:
        return False
    if not (seen.answers and seen.usual):
        return not seen.answers
    missing = 1 - seen.answers / (seen.calls * seen.usual)
    return missing > MOST_MISSING_ANSWERS and missing * math.sqrt(seen.calls) >= _BEYOND_CHANCE
