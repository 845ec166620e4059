"""Whether a candidate is better or worse than its control, however often one looks."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple

from pinecall_tui.core.text import Json, count, listed
from pinecall_tui.models.ship.counts import Period, tallies_in, weighted
from pinecall_tui.models.ship.notes import BETTER, NOT_KNOWN, WORSE
from pinecall_tui.models.today.silence import ANSWERS, MOST_MISSING_ANSWERS
from pinecall_tui.models.two_rates import (
    Count,
    growth_needed,
    growth_to_rule_out,
    has_evidence,
    interval_of,
    is_above,
    possible_loss,
    standard_errors_above,
)
from pinecall_tui.models.wire.drift import DriftReply, StageTally

# A judge that should have had this many verdicts on the candidate, and has none, has gone quiet.
_MISSED_VERDICTS = 3
# Two calls can show a cure beyond chance, but say next to nothing of the other judges.
FEWEST_CALLS = 20
# "Worse" takes more evidence than the group's "better". Without this, a change that cures one
# judge and ruins another would be promoted just before it was found out.
LEANS_WORSE, _LEANING = "may be worse", 2.0
# In standard errors. An unchanged judge is below its control half the time, but this far below
# only one time in five. To wait for less would hold up good changes for a noisy judge.
_SUSPICIOUS = 0.84
# A suspicious drop of this size may be worse, even while chance could explain it.
_WIDEST_DROP = 0.1
# A gain shows sooner than a smaller loss does. So "better" waits while a judge is suspiciously
# below its control, until it cannot be this far below.
_LOSS_TO_RULE_OUT = 0.15


class JudgeCounts(NamedTuple):
    judge: str
    control: Count
    candidate: Count
    has_changed_criteria: bool = False

    @property
    def possible_loss(self) -> float | None:
        return possible_loss(self.control, self.candidate)

    @property
    def loss_words(self) -> str:
        points = count(math.ceil(100 * (self.possible_loss or 0)), "point")
        return f"loss of up to {points} on {self.judge} is not ruled out"

    @property
    def suspicious_drop(self) -> float:
        """How far the candidate is below. 0 for a drop that chance often gives."""
        if standard_errors_above(self.control, self.candidate) <= _SUSPICIOUS:
            return 0
        return (self.control.rate or 0) - (self.candidate.rate or 0)

    @property
    def is_uncleared(self) -> bool:
        return self.suspicious_drop > 0 and (self.possible_loss or 0) > _LOSS_TO_RULE_OUT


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
    # The agent's answers in a judged call, on average: the control's, then the candidate's.
    answers: tuple[float | None, float | None] = (None, None)
    is_weighted: bool = False

    @classmethod
    def from_drift(
        cls, reply: DriftReply, target: str | None, periods: Sequence[Period] = ()
    ) -> "Comparison":
        """`periods` end with the current one. Without any, the tallies count as they are."""
        tallies = tallies_in(reply)
        changed = {row["name"] for row in reply["judges"] if row["criteria_changed"]}
        judges = tuple(
            JudgeCounts(judge, *(weighted(periods, judge) if periods else sides), judge in changed)
            for judge, sides in sorted(tallies.items())
        )
        latencies = sorted(
            (
                Latency(
                    row["stage"], row["model"] or "", _timing(row["before"]), _timing(row["after"])
                )
                for row in reply["stages"]
            ),
            key=lambda row: (row.stage, row.model),
        )
        thinking = [row for row in latencies if row.stage == ANSWERS]
        turns = sum(row.control.turns for row in thinking if row.control)
        new_turns = sum(row.candidate.turns for row in thinking if row.candidate)
        answers = (
            a_call(turns, [sides.control for sides in tallies.values()]),
            a_call(new_turns, [sides.candidate for sides in tallies.values()]),
        )
        is_weighted = len({period.share for period in periods} - {0}) > 1
        return cls(judges, target, tuple(latencies), answers, is_weighted)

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
        answers = tuple(document["answers"])
        return cls(judges, document["target"], latencies, answers, document["is_weighted"])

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
        if counts.suspicious_drop > _WIDEST_DROP:
            return LEANS_WORSE
        is_better = is_above(self._earned(counts), counts.control, self._tests_for_better(counts))
        return BETTER if is_better else NOT_KNOWN

    @property
    def missing_answers(self) -> float:
        """By what share the agent answers less often on the candidate."""
        control, candidate = self.answers
        return max(1 - candidate / control, 0) if control and candidate is not None else 0

    def _earned(self, counts: JudgeCounts) -> Count:
        """An agent whose model is down says nothing wrong, so that call holds. We drop as many."""
        held, judged = counts.candidate
        unearned = min(self.missing_answers * judged, held)
        return Count(held - unearned, judged - unearned)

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
    def is_silent(self) -> bool:
        return self.missing_answers > MOST_MISSING_ANSWERS

    @property
    def quiet_judges(self) -> list[str]:
        share = self.candidate_calls / max(self.control_calls, 1)
        return [
            counts.judge
            for counts in self.judges
            if not counts.candidate.judged and counts.control.judged * share >= _MISSED_VERDICTS
        ]

    @property
    def doubt(self) -> str | None:
        """Why a gain is not yet "better", to follow "but"."""
        if leaning := self.found(LEANS_WORSE):
            return f"{listed(leaning)} may be worse."
        if quiet := self.quiet_judges:
            return f"{listed(quiet)} gave no verdict on the change, and so cannot be cleared."
        if self.candidate_calls < FEWEST_CALLS:
            calls = count(self.candidate_calls, "call")
            return f"{calls} cannot clear the other judges. It takes {FEWEST_CALLS}."
        if uncleared := [counts for counts in self.judges if counts.is_uncleared]:
            return f"a {_riskiest(uncleared).loss_words} yet."
        return None

    @property
    def verdict(self) -> str:
        if self.found(WORSE):
            return WORSE
        is_blocked = self.changed_criteria or self.is_silent or self.doubt
        return BETTER if self.improved and not is_blocked else NOT_KNOWN

    @property
    def reason(self) -> str:
        if worse := self.found(WORSE):
            return f"{_hold(worse)} less often, beyond chance."
        if changed := self.changed_criteria:
            return f"The criteria of {listed(changed)} changed, so the sides were judged unalike."
        if self.is_silent:
            return "The agent answers less than half as often now. Check that its model works."
        if not self.improved:
            return self._why_no_gain()
        gain = f"{_hold(self.improved)} more often, beyond chance"
        if self.doubt:
            return f"{gain}, but {self.doubt}"
        unheard = [counts.judge for counts in self.judges if not counts.candidate.judged]
        rare = f" {listed(unheard)} gave no verdict on the change." if unheard else ""
        riskiest = _riskiest(self.judges)
        risk = f" A {riskiest.loss_words}." if riskiest.possible_loss else ""
        return f"{gain}, and no judge is shown to be worse.{risk}{rare}"

    def _why_no_gain(self) -> str:
        if not (self.candidate_calls and self.control_calls):
            return "A side has no judged call yet."
        compared = (c.judge for c in self.judges if c.control.judged and c.candidate.judged)
        if self.target and self.target not in compared:
            return f"{self.target} has no verdict on a side yet. Check that it is on, and applies."
        if leaning := self.found(LEANS_WORSE):
            return f"{listed(leaning)} may be worse, but that could still be chance."
        return f"Any difference{f' in {self.target}' if self.target else ''} could still be chance."

    def estimate(self, days_so_far: float, *, is_control_closed: bool = False) -> Estimate | None:
        """None once it is known, and when nothing points to a verdict however long it runs."""
        if self.verdict != NOT_KNOWN or self.changed_criteria or not self.candidate_calls:
            return None
        if self.is_silent or self.quiet_judges:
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
        clearing = (
            growth_to_rule_out(c.control, c.candidate, _LOSS_TO_RULE_OUT, is_control_closed)
            for c in self.judges
            if c.is_uncleared
        )
        least = max([FEWEST_CALLS / self.candidate_calls, *clearing])
        for counts in self.judges:
            grows = (True, not is_control_closed)
            if self.target in (None, counts.judge) and not self.found(LEANS_WORSE):
                tests = self._tests_for_better(counts)
                rate = 1.0 if is_cured else None
                if growth := growth_needed(
                    self._earned(counts), counts.control, tests, grows, rate
                ):
                    growths.append(max(growth, least))
            tests = len(self.judges)
            if growth := growth_needed(counts.control, counts.candidate, tests, grows[::-1]):
                growths.append(growth)
        return min(filter(math.isfinite, growths), default=None)

    def to_json(self) -> Json:
        """With lists for tuples, so that it equals what the cache gives back."""
        document: Json = json.loads(json.dumps(asdict(self)))
        return document

    @property
    def judges_wire(self) -> list[Json]:
        return [
            {
                "judge": counts.judge,
                "finding": self.findings[counts.judge],
                "possible_loss": counts.possible_loss,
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


def _riskiest(judges: Sequence[JudgeCounts]) -> JudgeCounts:
    return max(judges, key=lambda counts: counts.possible_loss or 0)


def _hold(judges: list[str]) -> str:
    return f"{listed(judges)} {'holds' if len(judges) == 1 else 'hold'}"


def _count_wire(counted: Count) -> Json:
    interval = [*interval_of(counted)] if counted.judged else None
    return counted._asdict() | {"rate": counted.rate, "interval": interval}


def _timing(tally: StageTally | None) -> Timing | None:
    return Timing(tally["turns"], tally["median_s"], tally["p95_s"]) if tally else None


def a_call(answers: int, counts: list[Count]) -> float | None:
    calls = max((counted.judged for counted in counts), default=0)
    return max(answers, 0) / calls if calls else None
