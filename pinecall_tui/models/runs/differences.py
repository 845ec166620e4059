"""Which differences between held rates are beyond chance, when many are looked at together."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, count
from typing import TypeVar

from pinecall_tui.models.chance import ERROR_RATE, fisher_p
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.models.runs.run import Run

Key = TypeVar("Key")
# Plays that held, and plays that were measured.
Rate = tuple[int, int]
# By golden, its plays on each of two sides.
Sides = Mapping[str, tuple[Repeats, Repeats]]


@dataclass(frozen=True)
class Difference:
    first: Rate
    second: Rate
    # Fisher's, before any allowance for the other comparisons.
    p: float
    is_beyond_chance: bool

    @property
    def has_fallen(self) -> bool:
        return self.second[0] * self.first[1] < self.first[0] * self.second[1]

    @property
    def is_of_single_plays(self) -> bool:
        return self.first[1] == self.second[1] == 1


def differences(groups: Mapping[Key, Sides]) -> dict[tuple[Key, str | None], Difference]:
    """By group and golden, where the rates differ. Under None are a group's goldens together."""
    rates = {
        (key, golden): pair
        for key, sides in groups.items()
        for golden, pair in _rates(sides).items()
    }
    threshold = _threshold([_least_p(*pair) for pair in rates.values()])
    return {
        key: Difference(first, second, p := fisher_p(*first, *second), p <= threshold)
        for key, (first, second) in rates.items()
        if first[0] * second[1] != second[0] * first[1]
    }


def model_differences(run: Run) -> dict[tuple[tuple[str, str], str | None], Difference]:
    """Of each pair of a matrix's models."""
    cells = run.cells
    return differences(
        {
            (first, second): {
                golden: (cells[golden, first].repeats, cells[golden, second].repeats)
                for golden in run.goldens
                if (golden, first) in cells and (golden, second) in cells
            }
            for first, second in combinations(run.models, 2)
        }
    )


def _rates(sides: Sides) -> dict[str | None, tuple[Rate, Rate]]:
    # Without its log a play is measured only if it broke, so such a rate is too low.
    read = {
        golden: pair
        for golden, pair in sides.items()
        if not any(Outcome.UNREAD in side.outcomes for side in pair)
    }
    rates: dict[str | None, tuple[Rate, Rate]] = {
        golden: ((first.held, first.measured), (second.held, second.measured))
        for golden, (first, second) in read.items()
        if first.measured and second.measured
    }
    # A hard golden that one side played more often would make that side look worse.
    even = [(first, second) for first, second in rates.values() if first[1] == second[1]]
    if len(even) > 1 and len(read) == len(sides):
        plays = sum(first[1] for first, _ in even)
        held = [sum(pair[side][0] for pair in even) for side in (0, 1)]
        rates[None] = ((held[0], plays), (held[1], plays))
    return rates


def _threshold(least_ps: Sequence[float]) -> float:
    """Tarone's form of Bonferroni's rule: a comparison that could never reach it is not counted.

    So twenty goldens that held every time do not hide the one that fell.
    """
    shares = ((number, ERROR_RATE / number) for number in count(1))
    return next(share for number, share in shares if sum(p <= share for p in least_ps) <= number)


@functools.lru_cache(1024)
def _least_p(first: Rate, second: Rate) -> float:
    """Had the plays that held been shared out as unevenly as they could be."""
    held = first[0] + second[0]
    extremes = (min(held, first[1]), max(held - second[1], 0))
    return min(fisher_p(in_first, first[1], held - in_first, second[1]) for in_first in extremes)
