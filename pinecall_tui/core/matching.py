"""Which lines of two texts are the same. difflib takes time by the square of their length."""

import bisect
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

Pair = tuple[int, int]
# Runs of this many lines are matched first, since a text may have no line that is unique.
_RUN_LENGTHS = (8, 1)


def matching_lines(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """The places of the lines that stay, rising on both sides. This is a patience diff."""
    return list(_match(old, new, range(len(old)), range(len(new)), _RUN_LENGTHS))


def _match(
    old: Sequence[str], new: Sequence[str], left: range, right: range, lengths: Sequence[int]
) -> Iterator[Pair]:
    most, head, tail = min(len(left), len(right)), 0, 0
    while head < most and old[left[head]] == new[right[head]]:
        head += 1
    while head + tail < most and old[left[-1 - tail]] == new[right[-1 - tail]]:
        tail += 1
    yield from zip(left[:head], right[:head], strict=True)
    if head + tail < most:
        middles = left[head : len(left) - tail], right[head : len(right) - tail]
        yield from (
            _by_anchors(old, new, *middles, lengths) if lengths else _near(old, new, *middles)
        )
    yield from zip(left[len(left) - tail :], right[len(right) - tail :], strict=True)


def _by_anchors(
    old: Sequence[str], new: Sequence[str], left: range, right: range, lengths: Sequence[int]
) -> Iterator[Pair]:
    """An anchor is a run of lines that each side has exactly once."""
    in_old, in_new = _unique_runs(old, left, lengths[0]), _unique_runs(new, right, lengths[0])
    anchors = _longest_rising([(at, in_new[run]) for run, at in in_old.items() if run in in_new])
    old_from, new_from = left.start, right.start
    for old_at, new_at in [*anchors, (left.stop, right.stop)]:
        if old_from < old_at and new_from < new_at:
            gaps = range(old_from, old_at), range(new_from, new_at)
            yield from _match(old, new, *gaps, lengths[1:])
        if old_at < left.stop:
            yield old_at, new_at
        old_from, new_from = old_at + 1, new_at + 1


def _unique_runs(lines: Sequence[str], places: range, length: int) -> dict[Hashable, int]:
    starts = range(places.start, places.stop - length + 1)
    runs = [tuple(lines[at : at + length]) for at in starts]
    counts = Counter(runs)
    return {run: at for run, at in zip(runs, starts, strict=True) if counts[run] == 1}


def _longest_rising(pairs: list[Pair]) -> list[Pair]:
    """Of pairs whose first halves rise, the most whose second halves rise too."""
    ends: list[int] = []
    lengths = []
    for _, second in pairs:
        lengths.append(length := bisect.bisect_left(ends, second))
        ends[length : length + 1] = [second]
    kept: list[Pair] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - len(kept) - 1:
            kept.append(pair)
    return kept[::-1]


def _near(old: Sequence[str], new: Sequence[str], left: range, right: range) -> Iterator[Pair]:
    """With no anchor left: after each difference, go on from the nearest line that both have."""
    old_at, new_at = left.start, right.start
    in_old: dict[str, int] = {}
    in_new: dict[str, int] = {}
    while old_at < left.stop or new_at < right.stop:
        read = []
        if old_at < left.stop:
            in_old.setdefault(old[old_at], old_at)
            read.append(old[old_at])
        if new_at < right.stop:
            in_new.setdefault(new[new_at], new_at)
            read.append(new[new_at])
        if shared := [
            (in_old[text], in_new[text]) for text in read if text in in_old and text in in_new
        ]:
            old_at, new_at = min(shared, key=sum)
            yield old_at, new_at
            if old_at + 1 == left.stop or new_at + 1 == right.stop:
                return
            in_old, in_new = {}, {}
        old_at, new_at = old_at + 1, new_at + 1
