"""Whether a difference is beyond chance.

Evidence here is an e-value (Turner, Ly and Grünwald, arXiv 2106.02693): when nothing has changed,
it ever reaches 20 with a chance of at most 1 in 20, however often it is looked at.
"""

import math
from itertools import count

ERROR_RATE = 0.05
BEYOND_CHANCE = 1 / ERROR_RATE

# Each is a weight, and the share of our stake that is bet on the next unequal pair being a win.
_BETS = ((0.2, 0.4), (0.3, 0.7), (0.5, 0.98))
# Far past any threshold, and short of a float's overflow.
_MOST_LOG = 500.0


def paired_evidence(wins: float, losses: float) -> float:
    """That one side is better, from the pairs that it won and lost. Ties say nothing."""
    return sum(
        weight * math.exp(min(wins * math.log1p(bet) + losses * math.log1p(-bet), _MOST_LOG))
        for weight, bet in _BETS
    )


def wins_needed(wins: int, losses: int, threshold: float = BEYOND_CHANCE) -> int:
    """The fewest further pairs that could reach the threshold."""
    return next(more for more in count() if paired_evidence(wins + more, losses) >= threshold)


def rate_ruled_out(clean_plays: int) -> float:
    """A fault that shows more often than this would have shown by now, 19 times in 20."""
    return float(1 - ERROR_RATE ** (1 / clean_plays)) if clean_plays else 1.0


def fisher_p(held_a: int, total_a: int, held_b: int, total_b: int) -> float:
    """Fisher's exact test, two-sided, for counts that were fixed before they were looked at."""
    held, total = held_a + held_b, total_a + total_b

    def log_ways(in_a: int) -> float:
        return _log_choose(total_a, in_a) + _log_choose(total_b, held - in_a)

    seen, every_way = log_ways(held_a) + 1e-9, _log_choose(total, held)
    tables = map(log_ways, range(max(0, held - total_b), min(held, total_a) + 1))
    return min(sum(math.exp(ways - every_way) for ways in tables if ways <= seen), 1.0)


def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
