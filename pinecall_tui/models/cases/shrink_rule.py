"""Which turns to try next when shrinking a case: ddmin, for a fault that may come and go.

Delta debugging drops halves, then smaller chunks, then single turns. Ours is asymmetric: a cut
that holds is passed over after a play or a few, and one that breaks must break again to be taken.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

# The positions of the turns that are kept, in order.
Cut = tuple[int, ...]

DEFAULT_MAX_PLAYS = 60
MOST_PLAYS = 500
# A run cannot be stopped and blocks the team, and the plays after a break in it are wasted.
BATCH = 3
# The whole case's plays after each batch. Ten miss a fault of 30% once in 35 tries.
_WHOLE_PLAYS = (2, 5, 10)
# The chance of passing over a cut that has the fault, as far as _MOST_HOLDS allows.
_MISS = 0.1
# The same for the cuts that show a turn to be needed, since that is what the result claims.
_LAST_MISS = 0.05
_MOST_HOLDS = 6
_MOST_UNMEASURED = 2
# Rough chances that a cut has the fault. They only order the cuts.
_FAIR_GUESS, _LONG_SHOT = 0.5, 0.05


@dataclass(frozen=True)
class Tally:
    broke: int = 0
    held: int = 0
    unmeasured: int = 0

    @classmethod
    def of(cls, results: Sequence[bool | None]) -> "Tally":
        """Each play broke (True), did not (False), or was not measured (None)."""
        return cls(results.count(True), results.count(False), results.count(None))

    @property
    def measured(self) -> int:
        return self.broke + self.held


def more_whole_plays(played: int, max_plays: int) -> int:
    """The next batch of a case that has not broken yet; 0 to give up."""
    total = next((total for total in _WHOLE_PLAYS if total > played), played)
    return max(min(total, max_plays) - played, 0)


class Search:
    """Play `next_batch`, `record` each play, and repeat until the batch is empty."""

    def __init__(
        self,
        turns: int,
        whole_results: Sequence[bool | None],
        *,
        max_plays: int,
        required: Cut = (),
        cited: Cut = (),
        is_playable: Callable[[Cut], bool] = bool,
    ) -> None:
        """The whole has broken. Every cut keeps `required`, and `cited` are the last to go."""
        self._whole = self.best = tuple(range(turns))
        self._results = {self._whole: list(whole_results)}
        self._max_plays, self._is_playable = max_plays, is_playable
        self._required, self._cited = set(required), set(cited)
        # The plays of all the cuts that are taken to have the fault.
        self._seen = Tally()
        self._take_stock()

    def record(self, cut: Cut, has_broken: bool | None) -> None:
        self._results.setdefault(cut, []).append(has_broken)
        self._take_stock()

    def tally(self, cut: Cut) -> Tally:
        return Tally.of(self._results.get(cut, ()))

    @property
    def plays(self) -> int:
        return sum(map(len, self._results.values()))

    @property
    def is_minimal(self) -> bool:
        """Without any one of its turns, the best was played enough, and did not break twice."""
        return not self._suspects() and all(
            self.tally(cut).held >= self._patience(cut) for cut in self._singles_dropped()
        )

    def next_batch(self) -> list[Cut]:
        """A cut is listed once for each play that it should get."""
        plays_left = max(self._max_plays - self.plays, 0)
        if suspects := self._suspects():
            return [suspects[0]] * min(2 if self._seen.held else 1, plays_left)
        cuts = [cut for cut in self._cuts() if self._is_open(cut)]
        # The last play is kept for confirming.
        if cuts and plays_left > 1:
            return cuts[: min(BATCH, plays_left - 1)]
        return [self.best] * min(self._plays_to_settle(), plays_left)

    def _take_stock(self) -> None:
        taken = [cut for cut in self._results if cut == self._whole or self._is_taken(cut)]
        self._seen = Tally.of([result for cut in taken for result in self._results[cut]])
        self.best = min(taken, key=len)

    def _is_taken(self, cut: Cut) -> bool:
        """Two breaks that never come back were the judge's noise."""
        broke = self.tally(cut).broke
        return broke > 2 or (broke == 2 and self._since_break(cut).held < _MOST_HOLDS)

    def _since_break(self, cut: Cut) -> Tally:
        newest_first = self._results[cut][::-1]
        return Tally.of(newest_first[: newest_first.index(True)])

    def _plays_to_settle(self) -> int:
        """The best was picked for its breaks, so only more plays show how steady it is."""
        tally = self.tally(self.best)
        if self.best == self._whole or tally.unmeasured >= _MOST_UNMEASURED:
            return 0
        return 2 if tally.broke <= 2 else 0

    def _suspects(self) -> list[Cut]:
        """Shorter cuts that broke once, and may yet break again; the shortest first."""
        suspects = [
            cut
            for cut in self._results
            if len(cut) < len(self.best)
            and self.tally(cut).broke == 1
            and self._since_break(cut).held <= self._usual_patience()
            and self._since_break(cut).unmeasured < _MOST_UNMEASURED
        ]
        return sorted(suspects, key=len)

    def _usual_patience(self) -> int:
        """How many holds rule a cut out."""
        return _holds_to_rule_out(self._seen.held / self._seen.measured, _MISS)

    def _patience(self, cut: Cut) -> int:
        if len(cut) < len(self.best) - 1:
            return self._usual_patience()
        # A few breaks in a row do not show that the fault is steady.
        return _holds_to_rule_out((self._seen.held + 1) / (self._seen.measured + 2), _LAST_MISS)

    def _holds_known(self, cut: Cut) -> int:
        """Its own, and those of the longer cuts that contain it and never broke."""
        kept = set(cut)
        wider = (results for other, results in self._results.items() if kept.issubset(other))
        return sum(results.count(False) for results in wider if True not in results)

    def _is_open(self, cut: Cut) -> bool:
        tally = self.tally(cut)
        if tally.unmeasured >= _MOST_UNMEASURED:
            return False
        goes_by_own_plays = tally.broke or len(cut) == len(self.best) - 1
        return (tally.held if goes_by_own_plays else self._holds_known(cut)) < self._patience(cut)

    def _cuts(self) -> list[Cut]:
        """Of the best. First come those with most turns to save, times the chance of that."""
        best = set(self.best)
        likely = best & self._cited | self._required
        doubtful = sorted(best - likely)
        chances = dict.fromkeys(self._singles_dropped(), _LONG_SHOT)
        for kept in _ddmin(doubtful):
            chances[_cut(kept | likely)] = max(len(kept) / len(doubtful), _LONG_SHOT)
        if likely:
            chances[_cut(likely)] = _FAIR_GUESS
            chances[_cut({turn for turn in best if turn <= max(likely)})] = 1.0
        broken = (cut for cut, results in self._results.items() if True in results)
        chances[_cut(best.intersection(*broken))] = 1.0

        def promise(cut: Cut) -> float:
            unlucky = max(self._seen.held / self._seen.measured, _MISS) ** self._holds_known(cut)
            return (len(best) - len(cut)) * chances[cut] * unlucky

        cuts = (cut for cut in chances if len(cut) < len(best) and self._is_playable(cut))
        return sorted(cuts, key=promise, reverse=True)

    def _singles_dropped(self) -> list[Cut]:
        best = set(self.best)
        return list(filter(self._is_playable, (_cut(best - {at}) for at in best - self._required)))


def _holds_to_rule_out(held_share: float, miss: float) -> int:
    return min(math.ceil(math.log(miss, held_share)), _MOST_HOLDS) if held_share else 1


def _cut(turns: set[int]) -> Cut:
    return tuple(sorted(turns))


def _ddmin(turns: Sequence[int]) -> Iterator[set[int]]:
    """Each chunk alone and all but each chunk, in halves, quarters and so on down to singles."""
    parts = 1
    while parts < len(turns):
        parts = min(2 * parts, len(turns))
        for at in range(parts):
            chunk = set(turns[len(turns) * at // parts : len(turns) * (at + 1) // parts])
            yield from (chunk, set(turns) - chunk)
