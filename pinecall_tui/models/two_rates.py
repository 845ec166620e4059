"""Whether one rate is above another, from counts that may be looked at as often as one likes.

The calls are not paired, and only their totals are known. For a rate that both sides might share,
we bet that one side is above it and the other below; the bets' average payoff is an e-value
(see `chance`) against that rate. The evidence is the least of these over every shared rate.
"""

import math
from typing import NamedTuple

from pinecall_tui.models.chance import BEYOND_CHANCE
from pinecall_tui.models.stats import wilson_interval

# How far each bet moves the two sides apart, in log odds, and how much of that the first takes.
# The side with fewer calls should take most, or all when the other has many times as many.
_GAPS = (0.4, 0.8, 1.6, 3.2, 6.4)
_SHARES = (0, 0.1, 0.5, 0.9, 1)
_BETS = [(gap * share, gap * (share - 1)) for gap in _GAPS for share in _SHARES]
_WIDEST_LOG_ODDS = 12.0
_STEPS, _ZOOMS = 24, 6
_MOST_LOG = 500.0
_LONGEST_ESTIMATE = 1_000_000


class Count(NamedTuple):
    held: float
    judged: float

    @property
    def rate(self) -> float | None:
        return self.held / self.judged if self.judged else None


def evidence_above(first: Count, second: Count) -> float:
    """That the first side's rate is the higher."""
    low, high, least = -_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS, math.inf
    for _ in range(_ZOOMS):
        step = (high - low) / _STEPS
        points = (low + step * number for number in range(_STEPS + 1))
        least, at = min((_log_payoff(first, second, point), point) for point in points)
        low, high = at - step, at + step
    return math.exp(min(least, _log_ceiling(first, second), _MOST_LOG))


def is_above(first: Count, second: Count, tests: int = 1) -> bool:
    """`tests` that are made side by side share one error rate."""
    return has_evidence(first, second, BEYOND_CHANCE * tests)


def has_evidence(first: Count, second: Count, threshold: float) -> bool:
    """Whether `evidence_above` reaches it. Most counts are ruled out without the search."""
    may_reach = _log_ceiling(first, second) >= math.log(threshold)
    return may_reach and evidence_above(first, second) >= threshold


def growth_needed(
    first: Count,
    second: Count,
    tests: int = 1,
    grows: tuple[bool, bool] = (True, True),
    first_rate: float | None = None,
) -> float | None:
    """By what factor the counts that still grow must do so, for the first to be shown above.

    New calls hold at today's rates, or the first side's at `first_rate`.
    """
    if first.rate is None or second.rate is None:
        return None
    rate = first.rate if first_rate is None else first_rate
    factor = 1.0
    while rate > second.rate and factor * (first.judged + second.judged) < _LONGEST_ESTIMATE:
        above = _grown(first, factor if grows[0] else 1, rate)
        if is_above(above, _grown(second, factor if grows[1] else 1, second.rate), tests):
            return factor
        factor *= 1.1
    return None


def standard_errors_above(first: Count, second: Count) -> float:
    """The z of a test of two proportions. It makes no allowance for repeated looks."""
    if first.rate is None or second.rate is None:
        return 0
    pooled = (first.held + second.held) / (first.judged + second.judged)
    variance = pooled * (1 - pooled) * (1 / first.judged + 1 / second.judged)
    return (first.rate - second.rate) / math.sqrt(variance) if variance > 0 else 0


def interval_of(counted: Count) -> tuple[float, float]:
    return wilson_interval(int(counted.held), int(counted.judged))


def possible_loss(old: Count, new: Count) -> float | None:
    """How far the new rate may be below the old: the end of Newcombe's 95% interval."""
    if old.rate is None or new.rate is None:
        return None
    reach = math.hypot(interval_of(old)[1] - old.rate, new.rate - interval_of(new)[0])
    return max(old.rate - new.rate + reach, 0)


def growth_to_rule_out(old: Count, new: Count, loss: float, is_old_closed: bool) -> float:
    """By what factor the counts must grow at today's rates. Infinite when none would do."""
    factor = 1.0
    while factor * (old.judged + new.judged) < _LONGEST_ESTIMATE:
        more_old = _grown(old, 1 if is_old_closed else factor, old.rate or 0)
        if (possible_loss(more_old, _grown(new, factor, new.rate or 0)) or 0) <= loss:
            return factor
        factor *= 1.1
    return math.inf


def _grown(count: Count, factor: float, rate: float) -> Count:
    return Count(count.held + (factor - 1) * count.judged * rate, count.judged * factor)


def _log_ceiling(first: Count, second: Count) -> float:
    """The payoff at any one rate is a ceiling on the evidence, and at the pooled rate a low one."""
    held = first.held + second.held
    pooled = math.log((held + 0.5) / (first.judged + second.judged - held + 0.5))
    return _log_payoff(first, second, pooled)


def _log_payoff(first: Count, second: Count, log_odds: float) -> float:
    # Never capped: on a plateau, the search could not tell which way the least lies.
    logs = [_gain(first, log_odds, up) + _gain(second, log_odds, down) for up, down in _BETS]
    most = max(logs)
    return most + math.log(sum(math.exp(log - most) for log in logs) / len(logs))


def _gain(count: Count, log_odds: float, shift: float) -> float:
    """The log of how much likelier the count is at the shifted rate."""
    moved = math.log1p(math.exp(log_odds + shift)) - math.log1p(math.exp(log_odds))
    return count.held * shift - count.judged * moved
