"""A list of cases in some order, as an array of `seq`: 50,000 take 400 kB."""

import bisect
import operator
from array import array
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from pinecall_tui.models.cases.case import Case

Seqs = Sequence[int]
SortField = Literal["judge", "agent"]


class Order(NamedTuple):
    """By a field, and newest first among equals. With no field, reversed is oldest first."""

    field: SortField | None = None
    is_reversed: bool = False

    def key_of(self, case: Case | None) -> str:
        if case is None or self.field is None:
            return ""
        return case.first_judge if self.field == "judge" else case.agent


class CaseList:
    """One run for each value of the sorted field. A run is newest first, so it can be bisected."""

    def __init__(self, order: Order, runs: Mapping[str, Seqs]) -> None:
        self.order = order
        self._runs = {key: array("q", run) for key, run in runs.items()}

    def _find(self, key: str, seq: int) -> tuple[int, bool]:
        run = self._runs.get(key, ())
        index = bisect.bisect_left(run, -seq, key=operator.neg)
        return index, index < len(run) and run[index] == seq

    def add(self, key: str, seq: int) -> None:
        index, is_there = self._find(key, seq)
        if not is_there:
            self._runs.setdefault(key, array("q")).insert(index, seq)

    def remove(self, key: str, seq: int) -> None:
        index, is_there = self._find(key, seq)
        if is_there:
            del self._runs[key][index]

    def index_of(self, key: str, seq: int) -> int:
        """Where a case is, or would be."""
        index, is_there = self._find(key, seq)
        if self.order == Order(None, True):
            return len(self._runs.get(key, ())) - index - is_there
        is_before = operator.gt if self.order.is_reversed else operator.lt
        return index + sum(len(run) for other, run in self._runs.items() if is_before(other, key))

    def seqs(self) -> Seqs:
        joined = array("q")
        for key in sorted(self._runs, reverse=self.order.is_reversed):
            joined += self._runs[key]
        if self.order == Order(None, True):
            joined.reverse()
        return joined
