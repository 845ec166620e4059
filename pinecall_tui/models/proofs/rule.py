"""When a proof knows its answer, and how many pairs to play next. It plays nothing itself."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pinecall_tui.models.chance import BEYOND_CHANCE, paired_evidence, wins_needed
from pinecall_tui.models.stats import wilson_interval

YES, NO, UNKNOWN = "yes", "no", "unknown"

_DEFAULT_MAX_PLAYS = 30
_MOST_IN_A_BATCH = 5
# Once it is better beyond chance a no is unlikely, so small batches would only add waits.
_MOST_ONCE_BETTER = 15
_LONGEST_ESTIMATE = 2000

# A suspect gets this many pairs at least; more while it looks worse after; and the most only
# while the evidence against it is this strong.
_SUSPECT_PAIRS, _WORSE_PAIRS, _MOST_SUSPECT_PAIRS = 3, 10, 20
_STRONG_HINT = 5


@dataclass(frozen=True)
class Pairs:
    """Counts of pairs: one play before and one after, both measured."""

    total: int = 0
    # Broke before and held after.
    wins: int = 0
    # Held before and broke after.
    losses: int = 0
    both_broke: int = 0
    # Outside `total`: pairs that weigh like losses, so that leaving them out buys nothing.
    against: int = 0

    @classmethod
    def of(cls, held_before_and_after: Iterable[tuple[bool, bool | None]]) -> "Pairs":
        """A play after that was not measured, None, may have been a break."""
        pairs = list(held_before_and_after)
        kinds = ((False, True), (True, False), (False, False), (True, None))
        return cls(sum(after is not None for _, after in pairs), *map(pairs.count, kinds))

    @property
    def broke_after(self) -> int:
        return self.losses + self.both_broke

    @property
    def held_after(self) -> int:
        return self.total - self.broke_after

    @property
    def evidence(self) -> float:
        """That after is better."""
        return paired_evidence(self.wins, self.losses + self.against)


def default_max_plays(cases: int) -> int:
    return max(_DEFAULT_MAX_PLAYS, 2 * cases)


def is_fixed(pairs: Pairs, *, min_held: float = 1.0, unplayed: int = 0, plays_left: int = 0) -> str:
    """`pairs` are all that were ever played on this change; `unplayed` cases have none yet."""
    if pairs.total and pairs.held_after / pairs.total < min_held:
        is_sure = wilson_interval(pairs.held_after, pairs.total)[1] < min_held
        return NO if is_sure or not plays_left else UNKNOWN
    return YES if pairs.evidence >= BEYOND_CHANCE and not unplayed else UNKNOWN


def next_pairs(pairs: Pairs, *, min_held: float = 1.0, unplayed: int = 0, plays_left: int) -> int:
    """0 once the answer is known or the cap is reached. Never more than a yes could need."""
    if is_fixed(pairs, min_held=min_held, unplayed=unplayed, plays_left=plays_left) != UNKNOWN:
        return 0
    needed = max(wins_needed(pairs.wins, pairs.losses + pairs.against), unplayed, 1)
    most = _MOST_ONCE_BETTER if pairs.evidence >= BEYOND_CHANCE else _MOST_IN_A_BATCH
    return min(needed, most, plays_left)


def more_pairs_expected(pairs: Pairs, unplayed: int = 0) -> int | None:
    """About how many more a yes would take at the rates so far. None if it would never come."""
    win_rate, loss_rate = (pairs.wins + 0.5) / (pairs.total + 1), pairs.losses / (pairs.total + 1)
    if pairs.wins == pairs.total:
        win_rate = 1.0
    for more in range(max(unplayed, 1), _LONGEST_ESTIMATE):
        wins, losses = pairs.wins + more * win_rate, pairs.losses + more * loss_rate
        if paired_evidence(wins, losses + pairs.against) >= BEYOND_CHANCE:
            return more
    return None


class Blame(StrEnum):
    """Of a check of another golden that broke after the change."""

    REGRESSION = "regression"
    ALREADY_BROKEN = "already broken"
    FLAKY = "flaky"
    # It looks worse, but not beyond chance. Asking again plays it further.
    UNSETTLED = "unsettled"


def always_broke(held_before: Sequence[bool]) -> bool:
    """Then a suspect loses none of its first pairs, and is cleared whatever after would do."""
    return len(held_before) >= _SUSPECT_PAIRS and not any(held_before)


def blame(pairs: Pairs, suspects: int) -> Blame:
    """`pairs` leave out the play that made it a suspect. The suspects share one error rate."""
    harm = paired_evidence(pairs.losses, pairs.wins)
    if harm >= BEYOND_CHANCE * suspects:
        return Blame.REGRESSION
    looks_worse = pairs.losses > pairs.wins and pairs.total < _WORSE_PAIRS
    if pairs.total < _SUSPECT_PAIRS or looks_worse or harm >= _STRONG_HINT:
        return Blame.UNSETTLED
    return Blame.ALREADY_BROKEN if pairs.both_broke == pairs.total else Blame.FLAKY


def next_suspect_pairs(pairs: Pairs, suspects: int, played_now: int) -> int:
    """0 once it is settled, or when this asking has spent `played_now` and may spend no more."""
    if blame(pairs, suspects) != Blame.UNSETTLED:
        return 0
    if pairs.total < _SUSPECT_PAIRS:
        return _SUSPECT_PAIRS - pairs.total
    needed = wins_needed(pairs.losses, pairs.wins, BEYOND_CHANCE * suspects)
    # A check that always breaks after is played until it is caught, among any number of suspects.
    cap = math.inf if pairs.losses == pairs.total else _MOST_SUSPECT_PAIRS
    return int(max(min(needed, _SUSPECT_PAIRS, cap - played_now), 0))
