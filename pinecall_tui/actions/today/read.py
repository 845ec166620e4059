"""Putting Today together, from the store alone."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pinecall_tui.actions.cases.inbox import InboxView
from pinecall_tui.actions.groups.stage import stages_of
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import why_not_read
from pinecall_tui.core.days import DAY_S, day_of
from pinecall_tui.core.text import listed
from pinecall_tui.models.cases.case import PENDING, Case
from pinecall_tui.models.identity import PRODUCTION, SANDBOX
from pinecall_tui.models.judges.drift import WINDOW_DAYS
from pinecall_tui.models.settings.versions import Version
from pinecall_tui.models.today import report as rules
from pinecall_tui.models.today.findings import (
    CanaryOut,
    Finding,
    Hidden,
    JudgeMoved,
    MonitorFired,
    NewCases,
)
from pinecall_tui.models.today.headline import today_env
from pinecall_tui.models.today.moves import find_moves
from pinecall_tui.models.today.report import Today
from pinecall_tui.models.today.trends import AgentTrends
from pinecall_tui.models.wire.today import AgentWeek
from pinecall_tui.store import inbox as stored_cases
from pinecall_tui.store import seen, ship
from pinecall_tui.store.calls import cached_call
from pinecall_tui.store.monitors import cached_monitors
from pinecall_tui.store.nightly import cached_nightly
from pinecall_tui.store.runs import RUN_LIST
from pinecall_tui.store.series import cached_days
from pinecall_tui.store.today import TODAY, Agents, cached_agents, cached_week


def read_today(inbox: InboxView) -> Today:
    """For the agents that its session has in view."""
    return _Reader(inbox).today()


class _Reader:
    def __init__(self, inbox: InboxView) -> None:
        self._inbox, self._store = inbox, inbox.store
        self._session: Session = inbox.session
        self._env = today_env(self._session.identity)
        known = cached_agents(self._store, self._env)
        self._read_at = self._store.fetched_at(TODAY, self._env) if known else None
        self._agents = known or Agents([], [])
        self._days = {a: cached_days(self._store, self._env, a) for a in self._agents.read}
        weeks = {
            a: cached_week(self._store, self._env, a) for a in self._in_view(self._agents.read)
        }
        self._weeks = {agent: week for agent, week in weeks.items() if week}
        waiting = stored_cases.all_cases(self._store, status=PENDING, agent=self._session.agent)
        self._waiting = sorted(
            (case for case in map(inbox.laid_over, waiting) if case.status == PENDING),
            key=lambda case: -case.created_at,
        )

    def _in_view(self, agents: Sequence[str]) -> list[str]:
        return [agent for agent in agents if self._session.agent in (None, agent)]

    def today(self) -> Today:
        groups = self._inbox.groups()
        findings = [
            *self._canaries(),
            *self._moves(),
            *self._monitors(),
            *self._tools_and_turns(),
            *self._new_cases(),
            *self._production_cases(),
            *rules.filling_inboxes(self._inbox.waiting_by_agent(), self._inbox.cap),
            *rules.group_findings(groups, stages_of(self._session, groups)),
            *self._nightlies(),
            *self._hidden(),
        ]
        trends = [AgentTrends(agent, self._days[agent]) for agent in self._weeks]
        return Today.of(self._env, self._read_at, trends, findings)

    def _moves(self) -> Iterator[Finding]:
        """Tested among all agents, so that narrowing the view changes no answer."""
        versions = {agent: _versions_of(week) for agent, week in self._weeks.items()}
        for move in find_moves(self._days, versions):
            if move.agent in self._weeks:
                cases = self._cases_of(move.agent, move.judge, move.since)
                yield JudgeMoved(move.agent, move, self._days[move.agent], cases)

    def _cases_of(self, agent: str, judge: str, since: str) -> list[Case]:
        return [
            case
            for case in self._waiting
            if (case.agent, case.source_env) == (agent, self._env)
            and judge in case.judges
            and day_of(case.created_at) >= since
        ]

    def _monitors(self) -> Iterator[Finding]:
        day = day_of(self._read_at or time.time())
        for monitor in cached_monitors(self._store, self._env, self._session.agent):
            if (days_ago := rules.days_since_firing(monitor, day)) is not None:
                agent = monitor.rule.agent
                days = cached_days(self._store, self._env, agent)
                yield MonitorFired(agent, monitor, days, days_ago)

    def _tools_and_turns(self) -> Iterator[Finding]:
        for agent, week in self._weeks.items():
            for tool in rules.failing_tools(agent, week, self._days[agent]):
                error = tool.week.get("last_error")
                yield replace(tool, call=cached_call(self._store, error["call"] if error else None))
        for slow in rules.slowest_turns(self._weeks):
            yield replace(slow, call=cached_call(self._store, slow.turn["call"]))

    def _new_cases(self) -> Iterator[Finding]:
        since = seen.last_looked(self._store)
        if cases := [case for case in self._waiting if case.created_at > (since or 0)]:
            agents = {case.agent for case in cases}
            yield NewCases(agents.pop() if len(agents) == 1 else None, cases, since)

    def _production_cases(self) -> Iterator[Finding]:
        now = time.time()
        for agent in self._weeks if self._env != PRODUCTION else ():
            cases = stored_cases.all_cases_since(self._store, agent, now - 2 * WINDOW_DAYS * DAY_S)
            if found := rules.production_cases(agent, map(self._inbox.laid_over, cases), now):
                yield found

    def _nightlies(self) -> Iterator[Finding]:
        if self._store.fetched_at(RUN_LIST, SANDBOX):
            agents = self._in_view(self._agents.read)
            yield from filter(None, (cached_nightly(self._store, agent) for agent in agents))

    def _canaries(self) -> Iterator[Finding]:
        for agent in self._in_view(self._agents.read):
            status = ship.cached_status(self._store, agent)
            if status and (canary := status.rollout.canary):
                yield CanaryOut(agent, canary, status)

    def _hidden(self) -> Iterator[Finding]:
        identity = self._session.identity
        if barred := identity.barred_from(PRODUCTION):
            what = "production's calls, rates, monitors or canaries"
            yield Hidden(None, what, f"{barred} Only its cases and groups are shown.")
        if barred := identity.barred_from(SANDBOX):
            yield Hidden(None, "the nightly", barred)
        if lacks := why_not_read(self._session):
            yield Hidden(None, "settings: canaries, and fixes that colleagues saved", lacks)
        if refused := self._in_view(self._agents.refused):
            why = "The gateway refuses them to this key. An admin can grant it those agents."
            yield Hidden(None, f"the calls of {listed(refused)}", why)


def _versions_of(week: AgentWeek) -> list[Version]:
    return [
        Version(row["version"], {}, row["author"], row.get("note") or "", row["set_at"])
        for row in week["versions"]
    ]
