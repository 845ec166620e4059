"""A canary's counts: the gateway's tallies, made comparable across changes of its share.

Say that 10% of Monday's calls and half of Tuesday's got the candidate, and that Tuesday went better
for both sides. Summed as they are, the tallies would credit Tuesday to the candidate. So each
period is weighted until the two sides have the same mix of periods.
"""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pinecall_tui.models.settings.versions import ALL_CALLS, NOTE_DATA, Canary
from pinecall_tui.models.two_rates import Count
from pinecall_tui.models.wire.drift import DriftReply, JudgeTally

NO_CALLS = Count(0, 0)
RUNNING_NOTE = "ship: running; end it with `pinecall-tui ship promote` or `ship stop`"


class Sides(NamedTuple):
    control: Count = NO_CALLS
    candidate: Count = NO_CALLS


class Period(NamedTuple):
    """A time at one share, and by judge the gateway's tallies at its end."""

    share: int
    tallies: Mapping[str, Sides]


def tallies_in(reply: DriftReply) -> dict[str, Sides]:
    def count(tally: JudgeTally | None) -> Count:
        return Count(tally["held"], tally["judged"]) if tally else NO_CALLS

    return {
        row["name"]: Sides(count(row["before"]), count(row["after"])) for row in reply["judges"]
    }


def running_note(periods: Sequence[Period]) -> str:
    """The canary's note carries its earlier periods, so that every colleague counts alike."""
    return RUNNING_NOTE + (NOTE_DATA + json.dumps(periods, separators=(",", ":"))) * bool(periods)


def periods_in(canary: Canary) -> list[Period]:
    """Oldest first. Empty too when somebody has replaced the note."""
    try:
        return [
            Period(int(share), {judge: _sides_of(*sides) for judge, sides in tallies.items()})
            for share, tallies in json.loads(canary.note.removeprefix(RUNNING_NOTE + NOTE_DATA))
        ]
    except (ValueError, TypeError, AttributeError, OverflowError):
        return []


def _sides_of(control: list[int], candidate: list[int]) -> Sides:
    return Sides(Count(*map(int, control)), Count(*map(int, candidate)))


def less(counted: Count, earlier: Count) -> Count:
    """A call that is judged again can leave a tally below an earlier reading."""
    judged = max(counted.judged - earlier.judged, 0)
    return Count(min(max(counted.held - earlier.held, 0), judged), judged)


def weighted(periods: Sequence[Period], judge: str) -> Sides:
    """At the mix of whichever share keeps the most. No call ever counts for more than one."""
    parts, earlier = [], Sides()
    for share, tallies in periods:
        now = tallies.get(judge, Sides())
        # At 0% and 100% one side had no calls, so the other's have nothing to be compared with.
        if 0 < share < ALL_CALLS:
            parts.append((share / (ALL_CALLS - share), Sides(*map(less, now, earlier))))
        earlier = now

    def at(odds: float) -> Sides:
        return Sides(
            _total([(sides.control, min(own / odds, 1)) for own, sides in parts]),
            _total([(sides.candidate, min(odds / own, 1)) for own, sides in parts]),
        )

    return max((at(odds) for odds, _ in parts), key=_precision, default=Sides())


def _total(parts: list[tuple[Count, float]]) -> Count:
    judged = sum(count.judged * weight for count, weight in parts)
    held = sum(count.held * weight for count, weight in parts)
    return Count(round(held / judged * round(judged)), round(judged)) if judged else NO_CALLS


def _precision(sides: Sides) -> float:
    control, candidate = sides.control.judged + 1, sides.candidate.judged + 1
    return control * candidate / (control + candidate)
