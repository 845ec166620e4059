"""What `ship status` answers: about a canary, the last one that ended, or a deploy of code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pinecall_tui.core.days import DAY_S
from pinecall_tui.core.text import Json, listed
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.settings.knobs import name_of
from pinecall_tui.models.settings.versions import Version
from pinecall_tui.models.ship.counts import periods_in
from pinecall_tui.models.ship.notes import BETTER, NOT_KNOWN, WORSE, Fix, Shipment
from pinecall_tui.models.ship.rollout import Phase, Rollout
from pinecall_tui.models.ship.verdict import Comparison, Estimate
from pinecall_tui.models.two_rates import Count

# With the phases of a canary, the values of `state`.
NOTHING, PROMOTED, STOPPED, ROLLED_BACK = "nothing", "promoted", "stopped", "rolled back"
DEPLOYED = "deployed"
DAYS_BEFORE_DEPLOY, DAYS_AFTER_DEPLOY = 7, 30
_JUDGING_KNOBS = ("judge", "judge_builds", "judge_options")


@dataclass(frozen=True)
class Deploy:
    """A fix in the code, which no canary can split. Only this machine knows of it."""

    agent: str
    deployed_at: float
    fix: Fix | None
    # By judge: the calls before it, and those of them that were on its own UTC day.
    before: Mapping[str, Count]
    # None when there were too many calls to tell them apart, and that day is left out.
    before_that_day: Mapping[str, Count] | None
    # As last compared, for what reads only the store.
    verdict: str = NOT_KNOWN
    # How often the agent's model answered in the calls of `before`, and of `before_that_day`.
    answers: int = 0
    answers_that_day: int = 0


def subject_of(
    rollout: Rollout, deploys: Sequence[Deploy], group: Group | None
) -> Shipment | Deploy | None:
    """The canary's shipment, else the latest shipment or deploy; with a group, only its own."""

    def is_meant(fix: Fix | None) -> bool:
        return group is None or bool(fix and fix.is_for(group))

    if rollout.canary and is_meant(rollout.shipment.fix if rollout.shipment else None):
        return rollout.shipment
    dated: list[tuple[float, Shipment | Deploy]] = [
        *(((s.ending or s.candidate).set_at, s) for s in rollout.shipments if is_meant(s.fix)),
        *((deploy.deployed_at, deploy) for deploy in deploys if is_meant(deploy.fix)),
    ]
    return max(dated, key=lambda pair: pair[0])[1] if dated else None


@dataclass(frozen=True)
class ShipStatus:
    rollout: Rollout
    subject: Shipment | Deploy | None
    # None when there is nothing to compare.
    comparison: Comparison | None
    read_at: float

    @property
    def agent(self) -> str:
        return self.rollout.agent

    @property
    def shipment(self) -> Shipment | None:
        return self.subject if isinstance(self.subject, Shipment) else None

    @property
    def deploy(self) -> Deploy | None:
        return self.subject if isinstance(self.subject, Deploy) else None

    @property
    def fix(self) -> Fix | None:
        return self.subject.fix if self.subject else None

    @property
    def has_canary(self) -> bool:
        """Whether it is about the canary that production has now."""
        return self.rollout.canary is not None and self.subject == self.rollout.shipment

    @property
    def state(self) -> str:
        if self.has_canary:
            return self.rollout.phase
        if self.shipment is None:
            return DEPLOYED if self.deploy else NOTHING
        if self.shipment.is_rolled_back:
            return ROLLED_BACK
        return PROMOTED if self.shipment.fixed_version else STOPPED

    @property
    def saves(self) -> list[Version]:
        return self.rollout.saves if self.has_canary else []

    @property
    def obstacle(self) -> str | None:
        """Why no number of calls can give a verdict, as a sentence."""
        canary, shipment = self.rollout.canary, self.shipment
        if self.state == Phase.FOREIGN:
            return "Another client started this canary, so its two sides were not counted afresh."
        if self.state == Phase.RUNNING and canary and shipment:
            if self.saves:
                save = self.saves[-1]
                return f"{save.author} saved v{save.number}, which took the control's place."
            if not shipment.base.config and not periods_in(canary):
                return "The canary's note was replaced, and with it the control's first count."
        if knobs := [
            name_of(k) for k in (shipment.knobs if shipment else ()) if k in _JUDGING_KNOBS
        ]:
            return f"The candidate changes {listed(knobs)}, so the sides are judged unalike."
        return None

    @property
    def verdict(self) -> str:
        if self.shipment and self.shipment.promoted_on:
            return self.shipment.promoted_on
        if self.comparison is None or self.state in (PROMOTED, ROLLED_BACK):
            return NOT_KNOWN
        # A colleague's save ends the test, but does not clear a candidate that was found out.
        is_found_out = bool(self.saves) and self.comparison.verdict == WORSE
        return NOT_KNOWN if self.obstacle and not is_found_out else self.comparison.verdict

    @property
    def exit_code(self) -> int:
        """0 only for a change that callers still get."""
        if self.verdict == WORSE:
            return 1
        is_out = self.state in (Phase.RUNNING, Phase.PROMOTING, PROMOTED, DEPLOYED)
        return 0 if self.verdict == BETTER and is_out and not self.saves else 2

    @property
    def reason(self) -> str:
        """The sentence behind the verdict. Empty when nothing was compared."""
        if self.obstacle and self.verdict == NOT_KNOWN:
            return self.obstacle
        is_current = self.comparison and self.comparison.verdict == self.verdict
        return self.comparison.reason if self.comparison and is_current else ""

    @property
    def is_gathering(self) -> bool:
        """Whether more calls can still give it a verdict."""
        if self.verdict != NOT_KNOWN or self.obstacle:
            return False
        if self.deploy:
            return self.read_at < self.deploy.deployed_at + DAYS_AFTER_DEPLOY * DAY_S
        return self.state == Phase.RUNNING

    @property
    def since(self) -> float | None:
        """When the comparison began."""
        if self.shipment:
            return (self.shipment.control or self.shipment.candidate).set_at
        return self.deploy.deployed_at if self.deploy else None

    @cached_property
    def estimate(self) -> Estimate | None:
        is_paused = self.has_canary and self.rollout.canary and not self.rollout.canary.share
        if is_paused or not (self.is_gathering and self.comparison and self.since):
            return None
        days = max(self.read_at - self.since, 0) / DAY_S
        return self.comparison.estimate(days, is_control_closed=self.deploy is not None)

    @property
    def versions_meanwhile(self) -> list[Version]:
        """For a deploy: the settings that changed within the days that are compared."""
        if self.deploy is None:
            return []
        first_day = self.deploy.deployed_at // DAY_S - DAYS_BEFORE_DEPLOY
        return [v for v in reversed(self.rollout.history) if v.set_at >= first_day * DAY_S]

    @property
    def wire(self) -> Json:
        shipment, comparison, fix = self.shipment, self.comparison, self.fix
        canary = self.rollout.canary if self.has_canary else None
        candidate = shipment and shipment.candidate
        control = shipment and shipment.control
        if canary and self.state == Phase.FOREIGN:
            candidate, control = canary.version, canary.control
        fixed = shipment.fixed_version if shipment and not canary else None
        return {
            "agent": self.agent,
            "state": self.state,
            "verdict": self.verdict,
            "exit_code": self.exit_code,
            "reason": self.reason or None,
            "evidence": ("before and since" if self.deploy else "canary") if comparison else None,
            "group": fix.group_ids[0] if fix else None,
            "judge": fix.judge if fix else None,
            "share": canary.share_of(candidate) if canary and candidate else None,
            "candidate": candidate.number if candidate else None,
            "control": control.number if control else None,
            "fixed_version": fixed.number if fixed else None,
            "since": self.since,
            "weighted": bool(comparison and comparison.is_weighted),
            "judges": comparison.judges_wire if comparison else [],
            "latency": comparison.latencies_wire if comparison else [],
            "estimate": self.estimate._asdict() if self.estimate else None,
            "saves": [
                {"version": v.number, "author": v.author, "note": v.note} for v in self.saves
            ],
        }
