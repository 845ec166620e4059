"""Each judge's held rate in a recent window, against the time before it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from pinecall_tui.models.calls.call import Judgment
from pinecall_tui.models.series import judge_tallies
from pinecall_tui.models.settings.versions import Version
from pinecall_tui.models.stats import wilson_interval
from pinecall_tui.models.verdict import Check, Verdict, decide_checks
from pinecall_tui.models.wire.insights import Day

WINDOW_DAYS = 7
BASELINE_DAYS = 30
THRESHOLD = 10

Tallies = Mapping[str, tuple[int, int]]


@dataclass(frozen=True)
class Rate:
    """Of at least one call: a judge that settled none has no rate."""

    held: int
    settled: int

    @property
    def percent(self) -> Fraction:
        """Exact, so that a fall of just the threshold is never rounded past it."""
        return Fraction(100 * self.held, self.settled)

    @property
    def share(self) -> float:
        return self.held / self.settled

    @property
    def interval(self) -> tuple[float, float]:
        low, high = wilson_interval(self.held, self.settled)
        return 100 * low, 100 * high


@dataclass(frozen=True)
class JudgeDrift:
    judge: str
    before: Rate | None
    now: Rate | None
    # It has no verdict in the window, since it was switched off or removed.
    is_off: bool = False

    @property
    def delta(self) -> float | None:
        """In points; None when a side is empty."""
        return float(self.now.percent - self.before.percent) if self.before and self.now else None

    @property
    def is_noise(self) -> bool | None:
        """Whether Newcombe's 95% interval of the change includes zero."""
        if not (self.before and self.now):
            return None
        lower, higher = sorted((self.before, self.now), key=lambda rate: rate.percent)
        reach = math.hypot(lower.interval[1] - lower.percent, higher.percent - higher.interval[0])
        return higher.percent - lower.percent <= reach

    def is_past(self, threshold: float) -> bool:
        return self.delta is not None and self.delta < -threshold

    def check(self, threshold: float) -> Check:
        if self.delta is None:
            return Check(self.judge, None, "no verdict in the window")
        return Check(self.judge, not self.is_past(threshold), f"{self.delta:+.1f} points")


def compare_tallies(before: Tallies, now: Tallies) -> list[JudgeDrift]:
    """The worst change first, and last the judges that cannot be compared."""

    def rate(side: Tallies, judge: str) -> Rate | None:
        return Rate(*side[judge]) if judge in side else None

    judges = [JudgeDrift(name, rate(before, name), rate(now, name)) for name in {*before, *now}]
    return sorted(judges, key=lambda drift: (drift.delta is None, drift.delta or 0, drift.judge))


def compare_days(
    days: Sequence[Day], window: int = WINDOW_DAYS, baseline: int = BASELINE_DAYS
) -> list[JudgeDrift]:
    """Of consecutive days, oldest first: the last `window` against the rest of the `baseline`."""
    return compare_tallies(judge_tallies(days[-baseline:-window]), judge_tallies(days[-window:]))


@dataclass(frozen=True)
class Windows:
    """How far back each side reaches, in seconds, and the most calls to count."""

    window_s: int
    baseline_s: int
    is_in_days: bool
    limit: int | None = None


@dataclass(frozen=True)
class Side:
    since: float
    calls: int
    not_judged: int


@dataclass(frozen=True)
class Drift:
    judges: list[JudgeDrift]
    before: Side
    now: Side
    # The newest broken calls of the window, by id.
    broke: list[tuple[str, Judgment]]
    is_in_days: bool = False
    is_cut_short: bool = False
    # Why the window's held verdicts cannot be trusted, as a clause.
    outage: str | None = None
    corner: str = ""
    # Each with its corner, newest first. None when this key may not read them.
    versions: list[tuple[str, Version]] | None = field(default=None, repr=False)

    @property
    def worst(self) -> JudgeDrift | None:
        return next((drift for drift in self.judges if drift.delta is not None), None)

    def verdict(self, threshold: float) -> Verdict:
        """A new judge has nothing to fall from. One that is on but quiet may hide any fall."""
        compared = (judge for judge in self.judges if judge.before and not judge.is_off)
        outages = [Check("answers", None, self.outage)] if self.outage else []
        return decide_checks([*outages, *(judge.check(threshold) for judge in compared)])
