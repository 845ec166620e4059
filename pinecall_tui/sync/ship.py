"""Production's versions, its canary and the canary's counts, from the gateway to the store."""

import time
from collections.abc import Sequence
from functools import partial

from pinecall_tui.core.days import DAY_S, utc_date
from pinecall_tui.gateway.client import Gateway
from pinecall_tui.gateway.drift import read_sides
from pinecall_tui.gateway.insights import read_days
from pinecall_tui.gateway.settings import READ_CANARY, read_history
from pinecall_tui.models.series import judge_tallies
from pinecall_tui.models.settings.versions import PRODUCTION, Canary
from pinecall_tui.models.ship.counts import NO_CALLS, Period, less, periods_in, tallies_in
from pinecall_tui.models.ship.notes import Shipment
from pinecall_tui.models.ship.rollout import Rollout
from pinecall_tui.models.ship.status import (
    DAYS_AFTER_DEPLOY,
    DAYS_BEFORE_DEPLOY,
    Deploy,
    subject_of,
)
from pinecall_tui.models.ship.verdict import Comparison, JudgeCounts, a_call
from pinecall_tui.models.today.silence import answers_on
from pinecall_tui.models.two_rates import Count
from pinecall_tui.models.wire.drift import DriftReply
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.store import inbox
from pinecall_tui.store import ship as stored
from pinecall_tui.store.files import Store
from pinecall_tui.store.writes import save_document
from pinecall_tui.sync.context import SyncContext
from pinecall_tui.sync.pull import unless_refused
from pinecall_tui.sync.settings import pull_settings

# The open app's two jobs. The second asks for nothing while there is no canary.
EVERY_AGENT_S, CANARIES_S = 60, 5


def pull_every_agent(context: SyncContext) -> bool:
    return _pull_each(context, inbox.known_agents(context.store))


def pull_canaries(context: SyncContext) -> bool:
    return _pull_each(context, stored.agents_with_canary(context.store))


def _pull_each(context: SyncContext, agents: list[str]) -> bool:
    if context.identity.lacks("pipeline", "words"):
        return False
    changes = [unless_refused(partial(pull_ship, context, agent)) for agent in agents]
    return any(changes)


def pull_ship(context: SyncContext, agent: str) -> bool:
    """All that `store.ship.cached_status` answers from."""
    has_changed = pull_settings(context, agent)
    return unless_refused(partial(pull_comparisons, context, agent)) or has_changed


def pull_comparisons(context: SyncContext, agent: str) -> bool:
    """Of the latest shipment, and of each deploy whose last day had not yet been read."""
    store = context.store
    if (rollout := stored.cached_rollout(store, agent)) is None:
        return False
    subjects: list[Shipment | Deploy | None] = [subject_of(rollout, [], None)]
    for deploy in stored.deploys_of(store, agent):
        read_at = store.fetched_at(stored.COMPARISON, stored.comparison_key(agent, deploy)) or 0
        if read_at < deploy.deployed_at + (DAYS_AFTER_DEPLOY + 1) * DAY_S:
            subjects.append(deploy)
    changes = [
        record_comparison(store, agent, subject, comparison)
        for subject in filter(None, subjects)
        if (comparison := read_comparison(context.gateway, rollout, subject))
    ]
    return any(changes)


def record_comparison(
    store: Store, agent: str, subject: Shipment | Deploy, comparison: Comparison
) -> bool:
    if isinstance(subject, Deploy) and subject.verdict != comparison.verdict:
        stored.save_verdict(store, subject, comparison.verdict)
    key = stored.comparison_key(agent, subject)
    return save_document(store, stored.COMPARISON, key, comparison.to_json())


def read_rollout(gateway: Gateway, agent: str) -> Rollout:
    """The canary first, so that the history has every version that it names."""
    row = gateway.in_env(PRODUCTION).ask(READ_CANARY, slug=agent, team=True)["canary"]
    history = read_history(gateway, agent, PRODUCTION)
    return Rollout(agent, history, Canary.from_wire(row, history) if row else None)


def read_tallies(gateway: Gateway, agent: str, shipment: Shipment) -> DriftReply:
    """The gateway counts every call on a version that sets nothing as version 0's."""
    control = shipment.control.number if shipment.control and shipment.control.config else 0
    return read_sides(gateway, agent, f"v{control}", f"v{shipment.candidate.number}")


def read_comparison(
    gateway: Gateway, rollout: Rollout, subject: Shipment | Deploy
) -> Comparison | None:
    """None when the two sides cannot be told apart."""
    if isinstance(subject, Deploy):
        return _compare_days(gateway.in_env(PRODUCTION), subject)
    canary = rollout.canary if subject == rollout.shipment else None
    earlier = periods_in(canary) if canary else []
    if subject.control is None or not (subject.base.config or earlier):
        return None
    reply = read_tallies(gateway, rollout.agent, subject)
    periods = [*earlier, Period(canary.share, tallies_in(reply))] if canary and earlier else []
    return Comparison.from_drift(reply, subject.fix.judge if subject.fix else None, periods)


def counts_of(days: Sequence[Day]) -> dict[str, Count]:
    return {judge: Count(*tally) for judge, tally in judge_tallies(days).items()}


def answers_in(days: Sequence[Day]) -> int:
    return sum(map(answers_on, days))


def _compare_days(gateway: Gateway, deploy: Deploy) -> Comparison:
    first = utc_date(deploy.deployed_at)
    last = utc_date(min(time.time(), deploy.deployed_at + DAYS_AFTER_DEPLOY * DAY_S))
    days = read_days(gateway, deploy.agent, (last - first).days + DAYS_BEFORE_DEPLOY + 1, last)
    after = days[DAYS_BEFORE_DEPLOY + (deploy.before_that_day is None) :]
    since, that_day = counts_of(after), deploy.before_that_day or {}
    changed = _changed_criteria(gateway, deploy.agent, days)
    judges = tuple(
        JudgeCounts(
            judge,
            deploy.before.get(judge, NO_CALLS),
            less(since.get(judge, NO_CALLS), that_day.get(judge, NO_CALLS)),
            judge in changed,
        )
        for judge in sorted({*deploy.before, *since})
    )
    target = deploy.fix.judge if deploy.fix else None
    answers = (
        a_call(deploy.answers, [counts.control for counts in judges]),
        a_call(
            answers_in(after) - deploy.answers_that_day, [counts.candidate for counts in judges]
        ),
    )
    return Comparison(judges, target, answers=answers)


def _changed_criteria(gateway: Gateway, agent: str, days: Sequence[Day]) -> set[str]:
    """Between the first day that has verdicts and the last."""
    if not (judged := [day["day"] for day in days if day.get("judges")]):
        return set()
    reply = read_sides(gateway, agent, judged[0], judged[-1])
    return {row["name"] for row in reply["judges"] if row["criteria_changed"]}
