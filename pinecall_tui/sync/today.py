"""What Today shows, from the gateway to the store."""

import hashlib
from collections.abc import Callable
from functools import partial

from pinecall_tui.core.errors import Refused
from pinecall_tui.core.text import compact
from pinecall_tui.gateway import today as routes
from pinecall_tui.models.identity import SANDBOX
from pinecall_tui.models.judges.drift import BASELINE_DAYS, WINDOW_DAYS
from pinecall_tui.models.today.headline import today_env
from pinecall_tui.models.today.report import SLOW_TURNS_SHOWN, slowest_turns
from pinecall_tui.models.wire.today import AgentWeek
from pinecall_tui.store import inbox
from pinecall_tui.store.calls import has_call
from pinecall_tui.store.monitors import cached_monitors
from pinecall_tui.store.nightly import cached_nightly, nightly_size
from pinecall_tui.store.series import cached_days, series_key
from pinecall_tui.store.today import (
    AGENT_WEEK,
    TODAY,
    Agents,
    cached_agents,
    cached_week,
)
from pinecall_tui.store.writes import save_document
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.monitors import pull_monitors
from pinecall_tui.sync.pull import is_lasting, pull_call, unless_refused
from pinecall_tui.sync.runs import pull_listed_evidence, pull_runs, with_unread_calls
from pinecall_tui.sync.series import pull_series

# The gateway keeps three turns of each call, and we show one.
_SLOW_TURNS_READ = 3 * SLOW_TURNS_SHOWN


def pull_metrics(context: SyncContext) -> bool:
    """Of every agent, with the monitors."""
    env, store = today_env(context.identity), context.store
    active: list[str] = []
    _is_allowed(
        lambda: active.extend(routes.active_agents(context.gateway.in_env(env), BASELINE_DAYS))
    )
    has_changed = unless_refused(partial(pull_monitors, context, env))
    agents = sorted({*active, *inbox.known_agents(store)})
    return pull_agents(context, agents, is_all=True) or has_changed


def pull_agents(context: SyncContext, agents: list[str], *, is_all: bool = False) -> bool:
    """The metrics of these agents, such as those that have just had a call."""
    env, store = today_env(context.identity), context.store
    changes: list[bool] = []

    def pull(agent: str) -> None:
        changes.append(_pull_agent(context, env, agent))

    refused = {agent for agent in agents if not _is_allowed(partial(pull, agent))}
    fired = (monitor for monitor in cached_monitors(store, env) if monitor.fired_on)
    if any(monitor.rule.agent is None for monitor in fired):
        changes.append(unless_refused(partial(pull_series, context, env, None)))
    known = Agents([], []) if is_all else cached_agents(store, env)
    if known:
        refused |= set(known.refused).difference(agents)
        now = Agents(sorted({*known.read, *agents} - refused), sorted(refused))
        changes.append(save_document(store, TODAY, env, now._asdict()))
    return any(changes)


def _is_allowed(step: Callable[[], object]) -> bool:
    try:
        step()
    except Refused as refusal:
        if not is_lasting(refusal):
            raise
        return False
    return True


def _pull_agent(context: SyncContext, env: str, agent: str) -> bool:
    store, gateway = context.store, context.gateway.in_env(env)
    has_changed = pull_series(context, env, agent)
    days = cached_days(store, env, agent)[-BASELINE_DAYS:]
    digest = hashlib.sha256(compact(days).encode(errors="replace")).hexdigest()
    week = cached_week(store, env, agent)
    if week is None or week["digest"] != digest:
        week = AgentWeek(digest=digest, tools=[], tools_today=[], slow_turns=[], versions=[])
        if any(day.get("tools_failed") for day in days[-WINDOW_DAYS:]):
            week["tools"] = routes.read_tools(gateway, agent, WINDOW_DAYS)
        if any(day.get("tools_failed") for day in days[-1:]):
            week["tools_today"] = routes.read_tools(gateway, agent, 1)
        if any(day.get("e2e_median_s") for day in days[-WINDOW_DAYS:]):
            week["slow_turns"] = routes.read_slow_turns(
                gateway, agent, WINDOW_DAYS, _SLOW_TURNS_READ
            )
        if any(day["calls"] for day in days):
            week["versions"] = routes.versions_since(gateway, agent, days[0]["day"])
        has_changed |= save_document(store, AGENT_WEEK, series_key(env, agent), week)
    return _pull_named_calls(context, env, agent, week) or has_changed


def _pull_named_calls(context: SyncContext, env: str, agent: str, week: AgentWeek) -> bool:
    """Their words come only from logs, which an erasure reaches."""
    if not context.config.prefetch_calls:
        return False
    failures = (error["call"] for tool in week["tools"] if (error := tool.get("last_error")))
    named = {*failures, *(slow.name for slow in slowest_turns({agent: week}))}
    unread = sorted(call for call in named if not has_call(context.store, call))
    for call in unread:
        pull_call(context, call, env)
    return bool(unread)


def pull_nightlies(context: SyncContext) -> bool:
    store = context.store
    agents = inbox.known_agents(store)
    if context.identity.barred_from(SANDBOX) or not any(nightly_size(store, a) for a in agents):
        return False
    has_changed = pull_runs(context, SANDBOX)
    nightlies = filter(None, (cached_nightly(store, agent) for agent in agents))
    # A run that CI played holds only once its logs are read.
    unread = with_unread_calls(store, (nightly.run for nightly in nightlies if nightly.run))
    return pull_listed_evidence(context, unread) or has_changed
