"""The kinds of thing that Today reports: how bad each is, and what it opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

from pinecall_tui.models import targets
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import APPROVED, PENDING, Case, Group
from pinecall_tui.models.groups.stages import Stage, Step
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.monitors import Monitor
from pinecall_tui.models.runs.run import RUNNING
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.models.settings.versions import Canary
from pinecall_tui.models.ship.notes import WORSE
from pinecall_tui.models.ship.rollout import Phase
from pinecall_tui.models.ship.status import ShipStatus
from pinecall_tui.models.today.moves import Move
from pinecall_tui.models.today.silence import SilentDay, answers_on
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.models.wire.today import SlowTurnRow, ToolRow

# Shares of a tool's runs that fail.
_OFTEN, _MOSTLY = 0.05, 0.5
_FEWEST_FAILURES = 3


class Level(IntEnum):
    """`--json` prints the names in lower case."""

    URGENT = 0
    WARNING = 1
    TODO = 2
    NOTE = 3


@dataclass(frozen=True)
class Finding:
    KIND: ClassVar[str]
    # None when it is about every agent.
    agent: str | None

    @property
    def level(self) -> Level:
        return Level.NOTE

    @property
    def name(self) -> str:
        """What tells it from the agent's other findings of its kind."""
        return ""

    @property
    def id(self) -> tuple[str, str | None, str]:
        return (self.KIND, self.agent, self.name)

    @property
    def is_trouble(self) -> bool:
        return self.level <= Level.WARNING

    def target(self, env: str) -> targets.Target | None:
        """What `enter` opens."""
        return None


@dataclass(frozen=True)
class AgentSilent(Finding):
    """Its model seldom answered, and the judges hold such calls."""

    KIND = "silent"
    # The week's latest such day.
    silent: SilentDay
    days: Sequence[Day]

    @property
    def is_over(self) -> bool:
        return any(day["day"] > self.silent.day and answers_on(day) for day in self.days)

    @property
    def level(self) -> Level:
        return Level.WARNING if self.is_over else Level.URGENT

    def target(self, env: str) -> targets.Target | None:
        return targets.CallsTarget(f"since:{self.silent.day}T00+00", env, self.agent)


@dataclass(frozen=True)
class JudgeMoved(Finding):
    KIND = "judge"
    move: Move
    days: Sequence[Day]
    # Waiting cases that broke it since, newest first.
    cases: Sequence[Case] = ()

    @property
    def level(self) -> Level:
        return Level.URGENT if self.move.has_fallen else Level.NOTE

    @property
    def name(self) -> str:
        return self.move.judge

    def target(self, env: str) -> targets.Target | None:
        broke = f"judge:{self.move.judge} " * self.move.has_fallen
        # A bare date would be read on the user's clock, where that day may not have begun.
        return targets.CallsTarget(f"{broke}since:{self.move.since}T00+00", env, self.agent)


@dataclass(frozen=True)
class MonitorFired(Finding):
    KIND = "monitor"
    monitor: Monitor
    days: Sequence[Day]
    days_ago: int

    @property
    def is_over(self) -> bool:
        """Whether its metric is back on the right side of the threshold."""
        value = self.monitor.rule.value_of(self.days)
        return value is not None and not self.monitor.rule.is_crossed_by(value)

    @property
    def level(self) -> Level:
        return Level.NOTE if self.is_over and self.days_ago else Level.WARNING

    @property
    def name(self) -> str:
        return self.monitor.id

    def target(self, env: str) -> targets.Target | None:
        return targets.MonitorTarget(self.monitor.id, env)


@dataclass(frozen=True)
class ToolFails(Finding):
    KIND = "tool"
    week: ToolRow
    today: ToolRow | None
    days: Sequence[Day]
    # That of its last failure, if the log is cached.
    call: Call | None = None

    @property
    def is_worse_today(self) -> bool:
        """A good week must not hide a tool that has just begun to fail."""
        today = self.today
        if today is None or today["failed"] < _FEWEST_FAILURES:
            return False
        return today["failed"] / today["ran"] >= self.week["failed"] / self.week["ran"]

    @property
    def counts(self) -> ToolRow:
        return self.today if self.today and self.is_worse_today else self.week

    @property
    def share(self) -> float:
        return self.counts["failed"] / self.counts["ran"]

    @property
    def level(self) -> Level:
        if self.share >= _MOSTLY and self.counts["failed"] >= _FEWEST_FAILURES:
            return Level.URGENT
        return Level.WARNING if self.share >= _OFTEN else Level.NOTE

    @property
    def name(self) -> str:
        return self.week["name"]

    def target(self, env: str) -> targets.Target | None:
        error = self.week.get("last_error")
        return targets.CallTarget(error["call"], env) if error else None


@dataclass(frozen=True)
class SlowTurn(Finding):
    KIND = "slow turn"
    turn: SlowTurnRow
    call: Call | None = None

    @property
    def name(self) -> str:
        return self.turn["call"]

    def target(self, env: str) -> targets.Target | None:
        return targets.CallTarget(self.turn["call"], env)


@dataclass(frozen=True)
class InboxFilling(Finding):
    KIND = "inbox"
    waiting: int
    cap: int

    @property
    def level(self) -> Level:
        return Level.URGENT if self.waiting >= self.cap else Level.WARNING

    def target(self, env: str) -> targets.Target | None:
        return targets.CasesTarget("", agent=self.agent)


@dataclass(frozen=True)
class NewCases(Finding):
    KIND = "new cases"
    # Newest first.
    cases: Sequence[Case]
    # When the user last looked. None before the first time.
    since: float | None

    @property
    def level(self) -> Level:
        return Level.TODO

    def target(self, env: str) -> targets.Target | None:
        return targets.CaseTarget(self.cases[0].id)


@dataclass(frozen=True)
class ProductionCases(Finding):
    """All that a key with no production access can see of it."""

    KIND = "production cases"
    # Newest first.
    this_week: Sequence[Case]
    # How many there were on each UTC day of two weeks, oldest first.
    daily: dict[str, int]

    @property
    def level(self) -> Level:
        is_waiting = any(case.status == PENDING for case in self.this_week)
        return Level.TODO if is_waiting else Level.NOTE

    def target(self, env: str) -> targets.Target | None:
        status = PENDING if self.level == Level.TODO else self.this_week[0].status
        return targets.CasesTarget(f"env:{PRODUCTION}", status, self.agent)


@dataclass(frozen=True)
class Nightly(Finding):
    KIND = "nightly"
    # None when no run that we know of has played it.
    run: RunSummary | None
    played: int
    size: int

    @property
    def level(self) -> Level:
        if self.run is None or self.run.has_held or self.run.status == RUNNING:
            return Level.NOTE
        return Level.WARNING

    def target(self, env: str) -> targets.Target | None:
        if self.run is None:
            return targets.CasesTarget("", APPROVED, self.agent)
        return targets.RunTarget(self.run.id, self.run.env)


@dataclass(frozen=True)
class CameBack(Finding):
    KIND = "came back"
    group: Group
    stage: Stage

    @property
    def level(self) -> Level:
        return Level.URGENT

    @property
    def name(self) -> str:
        return self.group.id

    def target(self, env: str) -> targets.Target | None:
        return targets.GroupTarget(self.group.id)


@dataclass(frozen=True)
class GroupsAtStep(Finding):
    KIND = "groups"
    step: Step
    # The largest first.
    groups: Sequence[tuple[Group, Stage]]

    @property
    def level(self) -> Level:
        return Level.TODO

    @property
    def id(self) -> tuple[str, str | None, str]:
        return (self.KIND, None, self.step)

    def target(self, env: str) -> targets.Target | None:
        return targets.GroupTarget(self.groups[0][0].id)


@dataclass(frozen=True)
class CanaryOut(Finding):
    KIND = "canary"
    canary: Canary
    status: ShipStatus

    @property
    def is_stuck(self) -> bool:
        """Nothing will change until somebody acts."""
        status = self.status
        is_ours = status.rollout.phase != Phase.FOREIGN
        return status.rollout.phase.is_half_done or bool(is_ours and status.obstacle)

    @property
    def level(self) -> Level:
        if self.status.verdict == WORSE and self.canary.share:
            return Level.URGENT
        return Level.WARNING if self.is_stuck else Level.TODO

    def target(self, env: str) -> targets.Target | None:
        return targets.ShipTarget(self.status.agent)


@dataclass(frozen=True)
class Quiet(Finding):
    """Nothing is going wrong, as far as this many calls can show."""

    KIND = "quiet"
    calls: int
    # The share of their verdicts that held. None when there were none.
    held: float | None
    has_work: bool

    @property
    def is_judged(self) -> bool:
        return self.held is not None

    def target(self, env: str) -> targets.Target | None:
        return targets.CallsTarget("", env)


@dataclass(frozen=True)
class Hidden(Finding):
    """What this key may not read."""

    KIND = "hidden"
    what: str
    why: str

    @property
    def name(self) -> str:
        return self.what
