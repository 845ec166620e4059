"""What happened and what needs the user, as findings in order, the worst first."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from pinecall_tui.core.days import DAY_S, day_of
from pinecall_tui.models.cases.case import DISMISSED, Case, Group
from pinecall_tui.models.groups.stages import Stage, StageName, Step
from pinecall_tui.models.identity import PRODUCTION
from pinecall_tui.models.judges.drift import WINDOW_DAYS
from pinecall_tui.models.monitors import Monitor
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.models.today.findings import (
    AgentSilent,
    CameBack,
    CanaryOut,
    Finding,
    GroupsAtStep,
    Hidden,
    InboxFilling,
    JudgeMoved,
    Level,
    MonitorFired,
    NewCases,
    Nightly,
    ProductionCases,
    Quiet,
    SlowTurn,
    ToolFails,
)
from pinecall_tui.models.today.headline import share_held
from pinecall_tui.models.today.moves import Move
from pinecall_tui.models.today.silence import silent_days
from pinecall_tui.models.today.trends import AgentTrends
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.models.wire.today import AgentWeek

SLOW_TURNS_SHOWN = 3
_NEAR_CAP = 0.8
# Within a level.
_ORDER = (
    *(AgentSilent, CanaryOut, CameBack, JudgeMoved, InboxFilling, MonitorFired, ToolFails),
    *(ProductionCases, NewCases, GroupsAtStep, Nightly, SlowTurn, Hidden),
)


@dataclass(frozen=True)
class Today:
    env: str
    # None when the gateway's metrics were never read, so that nothing can be called quiet.
    read_at: float | None
    agents: Sequence[AgentTrends]
    findings: Sequence[Finding]

    @classmethod
    def of(
        cls,
        env: str,
        read_at: float | None,
        agents: Sequence[AgentTrends],
        findings: Iterable[Finding],
    ) -> "Today":
        ordered = sorted(_with_outages(findings, agents), key=_rank)
        if read_at is not None and not any(finding.is_trouble for finding in ordered):
            calls = sum(agent.calls for agent in agents)
            has_work = any(finding.level == Level.TODO for finding in ordered)
            held = share_held(agent.verdicts for agent in agents)
            # An empty sandbox is not worth a line.
            if held is not None or env == PRODUCTION:
                ordered.insert(0, Quiet(None, calls, held, has_work))
        # The agents in trouble first, the worst one's at the top; then the busiest.
        troubled = [finding.agent for finding in ordered if finding.is_trouble]

        def place(trends: AgentTrends) -> tuple[int, int]:
            return [*troubled, trends.agent].index(trends.agent), -trends.calls

        return cls(env, read_at, sorted((a for a in agents if a.is_active), key=place), ordered)

    @property
    def moves(self) -> list[Move]:
        return [found.move for found in self.findings if isinstance(found, JudgeMoved)]

    @property
    def is_quiet(self) -> bool:
        """Only verdicts can show that it is."""
        return any(isinstance(found, Quiet) and found.is_judged for found in self.findings)


def _rank(finding: Finding) -> tuple[Level, int]:
    """Callers are on a canary now, so a long list of warnings must not push it out of sight."""
    level = min(finding.level, Level.WARNING) if isinstance(finding, CanaryOut) else finding.level
    return level, _ORDER.index(type(finding))


def _with_outages(findings: Iterable[Finding], agents: Sequence[AgentTrends]) -> list[Finding]:
    """An outage lifts every held rate, so that agent's rises mean nothing."""
    outages = {
        trends.agent: AgentSilent(trends.agent, silent[-1], trends.days)
        for trends in agents
        if (silent := silent_days(trends.days, WINDOW_DAYS))
    }

    def is_unearned(found: Finding) -> bool:
        is_rise = isinstance(found, JudgeMoved) and not found.move.has_fallen
        return is_rise and found.agent in outages

    return [*outages.values(), *(found for found in findings if not is_unearned(found))]


def days_since_firing(monitor: Monitor, today: str) -> int | None:
    """None unless it fired within the week that ends on that UTC day."""
    if monitor.fired_on is None:
        return None
    days = (date.fromisoformat(today) - date.fromisoformat(monitor.fired_on)).days
    return max(days, 0) if days < WINDOW_DAYS else None


def failing_tools(agent: str, week: AgentWeek, days: Sequence[Day]) -> list[ToolFails]:
    today = {tool["name"]: tool for tool in week["tools_today"]}
    failing = (tool for tool in week["tools"] if tool["failed"])
    return [ToolFails(agent, tool, today.get(tool["name"]), days) for tool in failing]


def slowest_turns(weeks: dict[str, AgentWeek]) -> list[SlowTurn]:
    """One of each call."""
    turns = [SlowTurn(agent, turn) for agent, week in weeks.items() for turn in week["slow_turns"]]
    by_call: dict[str, SlowTurn] = {}
    for slow in sorted(turns, key=lambda slow: (-slow.turn["e2e_s"], -slow.turn["at"])):
        by_call.setdefault(slow.name, slow)
    return list(by_call.values())[:SLOW_TURNS_SHOWN]


def last_nightly(
    agent: str, size: int, names: set[str], newest_first: Sequence[RunSummary]
) -> Nightly:
    """The gateway does not say which runs were the nightly.

    It is the newest that played over half as many of its cases as any recent run did, so that
    one case played by hand does not pass for it. `names` has those of its `size` cases that any of
    the runs played.
    """
    played = [len(names & {golden for golden, _ in run.cells}) for run in newest_first]
    for run, number in zip(newest_first, played, strict=True):
        if 2 * number > max(played):
            return Nightly(agent, run, number, size)
    return Nightly(agent, None, 0, size)


def production_cases(agent: str, cases: Iterable[Case], now: float) -> ProductionCases | None:
    """Of the agent's cases, newest first. A dismissed one is no fault."""
    days = [day_of(now - back * DAY_S) for back in reversed(range(2 * WINDOW_DAYS))]
    real = [case for case in cases if case.source_env == PRODUCTION and case.status != DISMISSED]
    week = [case for case in real if day_of(case.created_at) >= days[-WINDOW_DAYS]]
    born = Counter(day_of(case.created_at) for case in real)
    return ProductionCases(agent, week, {day: born[day] for day in days}) if week else None


def filling_inboxes(waiting: Mapping[str, int], cap: int) -> list[InboxFilling]:
    return [InboxFilling(agent, n, cap) for agent, n in waiting.items() if n >= _NEAR_CAP * cap]


def group_findings(groups: Iterable[Group], stages: Mapping[str, Stage]) -> list[Finding]:
    """Each fault that came back, then the others by their next step, the nearest to done first."""
    findings: list[Finding] = []
    by_step: dict[Step, list[tuple[Group, Stage]]] = {step: [] for step in reversed(Step)}
    for group in sorted(groups, key=lambda group: -group.size):
        stage = stages[group.id]
        if stage.is_open and stage.name == StageName.CAME_BACK:
            findings.append(CameBack(group.agent, group, stage))
        elif stage.is_open and stage.step != Step.NONE:
            by_step[stage.step].append((group, stage))
    for step, staged in by_step.items():
        if agents := {group.agent for group, _ in staged}:
            findings.append(GroupsAtStep(agents.pop() if len(agents) == 1 else None, step, staged))
    return findings
