"""Which judges' held rates have moved beyond chance, since which day, and with which version.

Each judge's last day, three days and week are set against the rest of its month with Fisher's
exact test. All the judges, agents, windows and looks share one error rate.
"""

import functools
import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pinecall_tui.core.days import day_of
from pinecall_tui.core.text import whole_percent
from pinecall_tui.models.chance import ERROR_RATE, fisher_p
from pinecall_tui.models.judges.drift import BASELINE_DAYS, Rate
from pinecall_tui.models.series import judge_tallies
from pinecall_tui.models.settings.versions import Version
from pinecall_tui.models.wire.insights import Day

WINDOWS = (1, 3, 7)
# With thousands of calls, a change too small to act on is beyond chance too.
LEAST_POINTS = 2
# Today is looked at all day. Those looks share most of their calls, and count as about this many.
_LOOKS = 5
_LONGEST_MOVE_DAYS = 14
# A first day whose log likelihood is this near the best one's may be the true one.
_PLAUSIBLE_WITHIN = 2.0
# A month of days that differ only by chance seldom spreads more than this.
_USUAL_SPREAD = 2.0
_FEWEST_PAIRS = 7

# Held and judged, for each of some consecutive days.
_Counts = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Move:
    agent: str
    judge: str
    before: Rate
    now: Rate
    # The UTC day on which `now` starts.
    since: str
    days: int
    # Those that were saved on a day when it may have begun, oldest first.
    versions: tuple[Version, ...] = ()

    @property
    def points(self) -> float:
        return float(self.now.percent - self.before.percent)

    @property
    def whole_points(self) -> int:
        """It adds up with the two rates as they are shown."""
        return whole_percent(self.now.share) - whole_percent(self.before.share)

    @property
    def has_fallen(self) -> bool:
        return self.points < 0

    @property
    def extra_broken_a_day(self) -> float:
        """How many more calls break each day than would have at the earlier rate."""
        return -self.points / 100 * self.now.settled / self.days


@dataclass(frozen=True)
class _Split:
    start: int
    at: int
    plausible: range


def find_moves(
    days_by_agent: Mapping[str, Sequence[Day]], versions: Mapping[str, Sequence[Version]]
) -> list[Move]:
    """At most one for each judge of an agent, the fall that breaks most calls first."""
    months = {agent: days[-BASELINE_DAYS:] for agent, days in days_by_agent.items()}
    judges = [(agent, judge) for agent, days in months.items() for judge in judge_tallies(days)]
    moves = []
    for agent, judge in judges:
        days = months[agent]
        counts = daily_counts(days, judge)
        if split := _latest_split(counts, ERROR_RATE / (len(judges) * len(WINDOWS) * _LOOKS)):
            # A version that was saved late in a day shows from the next.
            near = {days[at]["day"] for at in (split.plausible.start - 1, *split.plausible)}
            saved = (v for v in versions.get(agent, ()) if day_of(v.set_at) in near)
            moves.append(
                Move(
                    agent,
                    judge,
                    Rate(*_total(counts[split.start : split.at])),
                    Rate(*_total(counts[split.at :])),
                    days[split.at]["day"],
                    len(days) - split.at,
                    tuple(sorted(saved, key=lambda version: version.set_at)),
                )
            )
    return sorted(moves, key=lambda move: (-move.extra_broken_a_day, move.agent, move.judge))


def daily_counts(days: Sequence[Day], judge: str) -> _Counts:
    return tuple(judge_tallies([day]).get(judge, (0, 0)) for day in days)


@functools.lru_cache(512)
def _latest_split(counts: _Counts, level: float) -> _Split | None:
    """A fall that has since been made good is a rise, and a rise that was lost is a fall."""
    spread = _spread(counts[:-1])

    def split(start: int, sign: int) -> _Split | None:
        windows = (len(counts) - days for days in WINDOWS if days < len(counts) - start)
        has_moved = any(
            _differs(counts[start:at], counts[at:], sign, level, spread) for at in windows
        )
        return _likeliest_split(counts, start, sign) if has_moved else None

    if fall := split(0, -1):
        rise = split(fall.at, 1)
        is_still_low = rise and _differs(
            counts[: fall.at], counts[rise.at :], -1, ERROR_RATE, spread
        )
        return fall if is_still_low or not rise else rise
    rise = split(0, 1)
    return rise and (split(rise.at, -1) or rise)


def _total(counts: _Counts) -> tuple[int, int]:
    return sum(held for held, _ in counts), sum(judged for _, judged in counts)


def _points(before: _Counts, now: _Counts) -> float:
    """Zero when a side is empty."""
    (held_before, judged_before), (held, judged) = _total(before), _total(now)
    return 100 * (held / judged - held_before / judged_before) if judged and judged_before else 0


def _differs(before: _Counts, now: _Counts, sign: int, level: float, spread: float) -> bool:
    if sign * _points(before, now) < LEAST_POINTS:
        return False
    counts = (round(number / spread) for number in (*_total(before), *_total(now)))
    return fisher_p(*counts) <= level


def _spread(counts: _Counts) -> float:
    """How many times more the days differ than chance explains, as when weekends' callers differ.

    That many calls then count as one. It compares neighbouring days and leaves out the largest
    step, so that the move itself does not count.
    """
    steps = []
    for (held_a, judged_a), (held_b, judged_b) in pairwise(day for day in counts if day[1]):
        rate = (held_a + held_b) / (judged_a + judged_b)
        variance = rate * (1 - rate) * (1 / judged_a + 1 / judged_b)
        steps.append((held_a / judged_a - held_b / judged_b) ** 2 / variance if variance else 0)
    spread = statistics.fmean(sorted(steps)[:-1]) if len(steps) >= _FEWEST_PAIRS else 1
    # Twice over, since a month of days measures it only roughly.
    return 2 * spread if spread > _USUAL_SPREAD else 1


def _likeliest_split(counts: _Counts, start: int, sign: int) -> _Split:
    fits = {
        at: _log_likelihood(counts[start:at]) + _log_likelihood(counts[at:])
        for at in range(max(start + 1, len(counts) - _LONGEST_MOVE_DAYS), len(counts))
        if sign * _points(counts[start:at], counts[at:]) >= LEAST_POINTS
    }
    # Days with no calls fit alike, and the move shows on the last of them.
    best = max(fits, key=lambda at: (fits[at], at))
    plausible = [at for at, fit in fits.items() if fit >= fits[best] - _PLAUSIBLE_WITHIN]
    return _Split(start, best, range(plausible[0], plausible[-1] + 1))


def _log_likelihood(counts: _Counts) -> float:
    held, judged = _total(counts)
    return sum(part * math.log(part / judged) for part in (held, judged - held) if part)
