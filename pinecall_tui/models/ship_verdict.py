"""Whether a candidate is better or worse than its control, however often one looks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.models.ship import BETTER, NOT_KNOWN, WORSE
from pinecall_tui.models.stats import wilson_interval
from pinecall_tui.models.two_rates import Count, growth_needed, has_evidence, is_above

NO_CALLS = Count(0, 0)
# Two calls can show a cure beyond chance, but say next to nothing of the other judges.
FEWEST_CALLS = 10
# "Worse" takes more evidence than the group's "better". Without this, a change that cures one
# judge and ruins another would be promoted just before it was found out.
LEANS_WORSE, _LEANING = "may be worse", 2.0


class JudgeCounts(NamedTuple):
    judge: str
    control: Count
    candidate: Count
    has_changed_criteria: bool = False


class Timing(NamedTuple):
    turns: int
    median_s: float | None
    p95_s: float | None


class Latency(NamedTuple):
    """Of one stage on one model. It is shown, and takes no part in the verdict."""

    stage: str
    model: str
    control: Timing | None
    candidate: Timing | None


class Estimate(NamedTuple):
    """How much longer until a verdict, on both sides together."""

    calls: int
    days: float
    # In words, such as "at today's rates".
    assuming: str


@dataclass(frozen=True)
class Comparison:
    judges: tuple[JudgeCounts, ...]
    # The group's judge. With none, any judge can make it better.
    target: str | None = None
    latencies: tuple[Latency, ...] = ()

    @classmethod
    def from_json(cls, document: Json) -> "Comparison":
        judges = tuple(
            JudgeCounts(judge, Count(*control), Count(*candidate), has_changed)
            for judge, control, candidate, has_changed in document["judges"]
        )
        latencies = tuple(
            Latency(stage, model, control and Timing(*control), candidate and Timing(*candidate))
            for stage, model, control, candidate in document["latencies"]
        )
        return cls(judges, document["target"], latencies)

    @cached_property
    def findings(self) -> dict[str, str]:
        """By judge: BETTER, WORSE, LEANS_WORSE or NOT_KNOWN."""
        return {counts.judge: self._finding(counts) for counts in self.judges}

    def _finding(self, counts: JudgeCounts) -> str:
        if counts.has_changed_criteria:
            return NOT_KNOWN
        if has_evidence(counts.control, counts.candidate, _LEANING):
            is_worse = is_above(counts.control, counts.candidate, len(self.judges))
            return WORSE if is_worse else LEANS_WORSE
        is_better = is_above(counts.candidate, counts.control, self._tests_for_better(counts))
        return BETTER if is_better else NOT_KNOWN

    def _tests_for_better(self, counts: JudgeCounts) -> int:
        return 1 if counts.judge == self.target else len(self.judges)

    def found(self, finding: str) -> list[str]:
        return [judge for judge, found in self.findings.items() if found == finding]

    @property
    def improved(self) -> list[str]:
        """The judges that count towards "better", and are."""
        return [judge for judge in self.found(BETTER) if self.target in (None, judge)]

    @property
    def control_calls(self) -> int:
        """The gateway counts verdicts, not calls, so this is the busiest judge's count."""
        return int(max((counts.control.judged for counts in self.judges), default=0))

    @property
    def candidate_calls(self) -> int:
        return int(max((counts.candidate.judged for counts in self.judges), default=0))

    @property
    def changed_criteria(self) -> list[str]:
        return [counts.judge for counts in self.judges if counts.has_changed_criteria]

    @property
    def verdict(self) -> str:
        if self.found(WORSE):
            return WORSE
        has_doubt = self.changed_criteria or self.found(LEANS_WORSE)
        has_enough = self.candidate_calls >= FEWEST_CALLS
        return BETTER if self.improved and has_enough and not has_doubt else NOT_KNOWN

    @property
    def reason(self) -> str:
        if worse := self.found(WORSE):
            return f"{_hold(worse)} less often, beyond chance."
        if changed := self.changed_criteria:
            return f"The criteria of {listed(changed)} changed, so the sides were judged unalike."
        if not self.improved:
            return self._why_no_gain()
        gain = f"{_hold(self.improved)} more often, beyond chance"
        if leaning := self.found(LEANS_WORSE):
            return f"{gain}, but {listed(leaning)} may be worse."
        if self.candidate_calls < FEWEST_CALLS:
            calls = count(self.candidate_calls, "call")
            return f"{gain}, but {calls} cannot clear the other judges. It takes {FEWEST_CALLS}."
        return f"{gain}, and no judge is shown to be worse."

    def _why_no_gain(self) -> str:
        if not (self.candidate_calls and self.control_calls):
            return "A side has no judged call yet."
        if self.target and self.target not in self.findings:
            return f"{self.target} has given no verdict yet. Check that it is on in production."
        if leaning := self.found(LEANS_WORSE):
            return f"{listed(leaning)} may be worse, but that could still be chance."
        return f"Any difference{f' in {self.target}' if self.target else ''} could still be chance."

    def estimate(self, days_so_far: float, *, is_control_closed: bool = False) -> Estimate | None:
        """None once it is known, and when nothing points to a verdict however long it runs."""
        if self.verdict != NOT_KNOWN or self.changed_criteria or not self.candidate_calls:
            return None
        growth, assuming = self._growth(is_control_closed, is_cured=False), "at today's rates"
        if growth is None and self.target:
            growth = self._growth(is_control_closed, is_cured=True)
            assuming = f"if {self.target} holds on every new call of the change"
        if growth is None:
            return None
        calls = self.candidate_calls + (0 if is_control_closed else self.control_calls)
        return Estimate(max(round((growth - 1) * calls), 1), (growth - 1) * days_so_far, assuming)

    def _growth(self, is_control_closed: bool, *, is_cured: bool) -> float | None:
        """By what factor the calls must grow for the nearest verdict."""
        growths = []
        for counts in self.judges:
            grows = (True, not is_control_closed)
            if self.target in (None, counts.judge) and not self.found(LEANS_WORSE):
                tests = self._tests_for_better(counts)
                rate = 1.0 if is_cured else None
                if growth := growth_needed(counts.candidate, counts.control, tests, grows, rate):
                    growths.append(max(growth, FEWEST_CALLS / self.candidate_calls))
            tests = len(self.judges)
            if growth := growth_needed(counts.control, counts.candidate, tests, grows[::-1]):
                growths.append(growth)
        return min(growths, default=None)

    def to_json(self) -> Json:
        return {"judges": self.judges, "target": self.target, "latencies": self.latencies}

    @property
    def judges_wire(self) -> list[Json]:
        return [
            {
                "judge": counts.judge,
                "finding": self.findings[counts.judge],
                "criteria_changed": counts.has_changed_criteria,
                "control": _count_wire(counts.control),
                "candidate": _count_wire(counts.candidate),
            }
            for counts in self.judges
        ]

    @property
    def latencies_wire(self) -> list[Json]:
        return [
            row._asdict()
            | {"control": row.control and row.control._asdict()}
            | {"candidate": row.candidate and row.candidate._asdict()}
            for row in self.latencies
        ]


def _hold(judges: list[str]) -> str:
    return f"{listed(judges)} {'holds' if len(judges) == 1 else 'hold'}"


def interval_of(counted: Count) -> tuple[float, float]:
    return wilson_interval(int(counted.held), int(counted.judged))


def _count_wire(counted: Count) -> Json:
    interval = [*interval_of(counted)] if counted.judged else None
    return counted._asdict() | {"rate": counted.rate, "interval": interval}


def less(counted: Count, earlier: Count) -> Count:
    """A call that is judged again, or erased, can leave a tally below an earlier reading."""
    judged = max(counted.judged - earlier.judged, 0)
    return Count(min(max(counted.held - earlier.held, 0), judged), judged)


def each_less(counts: Mapping[str, Count], earlier: Mapping[str, Count]) -> dict[str, Count]:
    return {judge: less(now, earlier.get(judge, NO_CALLS)) for judge, now in counts.items()}
