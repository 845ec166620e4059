"""The plays of one test read as one outcome, by the share of them that must hold."""

import math
from dataclasses import dataclass
from functools import cached_property

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.outcome import SETTLED, Outcome

MOST_REPEATS = 100
MOST_PROOF_PLAYS = 1000
# 0.28 * 25 is a little over 7 as a float.
_ROUNDING = 1e-9


def parse_repeat(typed: str) -> int:
    try:
        number = int(typed)
    except ValueError:
        number = 0
    if not 1 <= number <= MOST_REPEATS:
        raise Problem(f'Repeat takes a whole number from 1 to {MOST_REPEATS}, not "{typed}".')
    return number


def parse_min_held(typed: str) -> float:
    """`0.8` or `80%`. A bare 80 could as well be a number of plays, so it is refused."""
    words = typed.strip()
    try:
        share = float(words.removesuffix("%")) / (100 if words.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not 0 < share <= 1:
        raise Problem(
            f'"{typed}" is not a share of the plays. Give more than 0 and at most 1, '
            "such as 0.8 or 80%."
        )
    return share


def plays_needed(total: int, min_held: float) -> int:
    return max(math.ceil(total * min_held - _ROUNDING), 1)


@dataclass(frozen=True)
class Repeats:
    outcomes: tuple[Outcome, ...]
    # How many plays were asked for.
    repeat: int = 1
    min_held: float = 1.0
    # The outcome of the plays that have no result: PLAYING, QUEUED or NOT_PLAYED.
    missing: Outcome | None = None

    @property
    def total(self) -> int:
        """The share is of these, so a play that measured nothing never helps."""
        return max(self.repeat, len(self.outcomes) + bool(self.missing))

    @property
    def needed(self) -> int:
        return plays_needed(self.total, self.min_held)

    @property
    def held(self) -> int:
        return self.outcomes.count(Outcome.HELD)

    @property
    def measured(self) -> int:
        return self.held + self.outcomes.count(Outcome.BROKEN)

    @property
    def has_broken(self) -> bool:
        """Too many broke for it to hold, whatever the others would have done."""
        return self.outcomes.count(Outcome.BROKEN) > self.total - self.needed

    @cached_property
    def outcome(self) -> Outcome:
        if self.missing in (Outcome.PLAYING, Outcome.QUEUED):
            return self.missing
        if self.has_broken:
            return Outcome.FLAKY if self.held else Outcome.BROKEN
        if self.held >= self.needed:
            return Outcome.HELD
        unmeasured = (outcome for outcome in self.outcomes if outcome not in SETTLED)
        return next(unmeasured, Outcome.NOT_PLAYED)
