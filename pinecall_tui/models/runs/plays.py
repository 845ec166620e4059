"""One golden played once on one model: its scores, and the verdict that its evidence allows."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from pinecall_tui.models.calls.call_log import LogError
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.verdict import Check, Verdict, decide, decide_checks
from pinecall_tui.models.wire.runs import JudgeScore, ScoreRow

# A score of ours, for what the call's log shows. It is there only when it fails.
CALL_METRIC = "call"
_OUTAGE_METRIC = re.compile(r"t\d+\.model")
_TOOL_FAILED = (
    "a tool failed ({}), which may be the only reason that the checks passed. "
    "Fix the tool or, if it is meant to fail, add a says for the agent's answer"
)
_UNJUDGED_REASONS = ("needs the judge model, and none was given", "and there is no such judge")


@dataclass(frozen=True)
class Score:
    metric: str
    # None when it was asked for, but not made.
    passed: bool | None
    reason: str
    criteria: str = ""

    @classmethod
    def from_wire(cls, wire: JudgeScore) -> "Score":
        reason = wire.get("reason") or ""
        is_unjudged = not wire["passed"] and any(why in reason for why in _UNJUDGED_REASONS)
        passed = None if is_unjudged else wire["passed"]
        return cls(wire["metric"], passed, reason, wire.get("criteria") or "")

    @property
    def has_passed(self) -> bool:
        return self.passed is True


@dataclass(frozen=True)
class Play:
    call: str | None
    wire: ScoreRow = field(repr=False)
    # None for another client's run.
    asked: Asked | None = field(default=None, repr=False)
    # None until the call's log is read.
    evidence: Evidence | None = field(default=None, repr=False)

    @property
    def outcome(self) -> Outcome:
        return self.verdict.outcome

    @cached_property
    def verdict(self) -> Verdict:
        evidence = self.evidence or Evidence(None)
        verdict = decide(self._checks, evidence.log)
        failed = [check for check in self._checks if check.passed is False]
        outages = [check for check in failed if _OUTAGE_METRIC.fullmatch(check.name)]
        if outages and not (evidence.log and evidence.log.crashes):
            return Verdict(Outcome.OUTAGE, decide_checks(self._checks).cause)
        if self.call is None:
            return Verdict(Outcome.NOT_PLAYED, verdict.cause if failed else "it has no call")
        if verdict.outcome == Outcome.UNREAD and evidence.why_unread:
            return Verdict(Outcome.UNREAD, evidence.why_unread)
        if verdict.outcome == Outcome.HELD and self.tool_failures:
            return Verdict(Outcome.ERROR, _TOOL_FAILED.format(self.tool_failures[0]))
        return verdict

    @property
    def tool_failures(self) -> list[LogError]:
        """Those that may be why a check passed."""
        may_fail = self.asked.may_fail if self.asked else ()
        if self.evidence is None or may_fail is None:
            return []
        return [tool for tool in self.evidence.failed_tools if tool.code not in may_fail]

    @cached_property
    def scores(self) -> tuple[Score, ...]:
        """The gateway's and the missing ones, after what the log shows if that decided it."""
        if self.verdict.cause == decide_checks(self._checks).cause:
            return self._scores
        passed = False if self.outcome.is_fault else None
        return (Score(CALL_METRIC, passed, self.verdict.cause), *self._scores)

    @property
    def corrections(self) -> tuple[Check, ...]:
        return self.evidence.corrections if self.evidence else ()

    @property
    def cost_usd(self) -> float | None:
        return ((self.wire.get("summary") or {}).get("cost") or {}).get("usd")

    @cached_property
    def _checks(self) -> list[Check]:
        return [Check(score.metric, score.passed, score.reason) for score in self._scores]

    @cached_property
    def _scores(self) -> tuple[Score, ...]:
        corrected = {check.name: check for check in self.corrections}
        scores = [
            replace(score, passed=check.passed, reason=check.reason)
            if (check := corrected.get(score.metric))
            else score
            for score in map(Score.from_wire, self.wire.get("scores") or ())
        ]
        # The gateway stops at a step that fails, so that explains whatever is missing after it.
        is_explained = not all(score.has_passed for score in scores)
        missing = [] if is_explained else self._missing(scores)
        ignored = self.evidence.ignored_state if self.evidence else ()
        return (*scores, *missing, *(Score("state", None, why) for why in ignored))

    def _missing(self, scores: list[Score]) -> list[Score]:
        made = {score.metric for score in scores}
        why = "the gateway sent no score for this check"
        if any(check.passed for check in self.corrections):
            why = (
                "the gateway stopped at an earlier reply: copy that reply's spelling to the golden"
            )
        metrics = self.asked.metrics if self.asked else ()
        missing = [Score(metric, None, why) for metric in metrics if metric not in made]
        if log := self.evidence and self.evidence.log:
            # Speech may be heard as more turns than were said.
            heard = 0 if log.is_spoken else log.caller_turns
            turns = self.asked.caller_turns if self.asked else heard
            if log.has_answered and log.answered_turns < turns:
                why = f"the agent answered {log.answered_turns} of the caller's {turns} turns"
                missing.append(Score("turns", None, why))
        return missing
