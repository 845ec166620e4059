"""Recording when a fix in the code reached production, so that calls before and since compare."""

import time
from collections import Counter

from pinecall_tui import gateway, sync
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.ship.status import keep_cached, read_rollout, require
from pinecall_tui.core.days import DAY_S, utc_date
from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls.call import Call, CallRow
from pinecall_tui.models.cases.case import Group
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.settings.versions import PRODUCTION
from pinecall_tui.models.ship.counts import less
from pinecall_tui.models.ship.notes import Fix
from pinecall_tui.models.ship.status import (
    DAYS_AFTER_DEPLOY,
    DAYS_BEFORE_DEPLOY,
    Deploy,
    ShipStatus,
)
from pinecall_tui.models.two_rates import Count
from pinecall_tui.models.wire.insights import Day
from pinecall_tui.store.ship import save_deploy, save_verdict

# Past these, the deploy's own day is left out of both sides.
_MOST_PAGES, _MOST_LOGS = 10, 200


def mark_deployed(
    session: Session, agent: str, group: Group | None = None, at: float | None = None
) -> ShipStatus:
    """It replaces an earlier time for that group, and writes nothing to the gateway."""
    now = time.time()
    at = now if at is None else at
    if not now - DAYS_AFTER_DEPLOY * DAY_S <= at <= now:
        raise Problem(
            f"That time is {'in the future' if at > now else 'too long ago'}. Give one within the "
            f"last {DAYS_AFTER_DEPLOY} days."
        )
    require(session, writes=False)
    client, rollout = session.home_gateway.in_env(PRODUCTION), read_rollout(session, agent)
    # The gateway counts by UTC day. What that day had before is its tally less the calls since.
    later = _calls_later_that_day(session, agent, at)
    days = gateway.insights.read_days(client, agent, DAYS_BEFORE_DEPLOY + 1, utc_date(at))
    before, answers = _tally_less(days[:-1], []) if later is None else _tally_less(days, later)
    that_day, its_answers = (None, 0) if later is None else _tally_less(days[-1:], later)
    fix = Fix.of(group) if group else None
    deploy = Deploy(agent, at, fix, before, that_day, answers=answers, answers_that_day=its_answers)
    comparison = sync.ship.read_comparison(client, rollout, deploy)
    save_deploy(session.store, deploy)
    found = ShipStatus(rollout, deploy, comparison, time.time())
    save_verdict(session.store, deploy, found.verdict)
    keep_cached(session, found)
    return found


def _tally_less(days: list[Day], calls: list[Call]) -> tuple[dict[str, Count], int]:
    """The verdicts by judge, and the agent's answers, of those days but for those calls."""
    verdicts = Counter((found.judge, found.verdict) for call in calls for found in call.judgments)
    counts = {}
    for judge, counted in sync.ship.counts_of(days).items():
        held, broken = verdicts[judge, Outcome.HELD], verdicts[judge, Outcome.BROKEN]
        counts[judge] = less(counted, Count(held, held + broken))
    answers = sum(
        ((entry["data"] or {}).get("metrics") or {}).get("llm_node_ttft") is not None
        for call in calls
        for entry in call.entries
        if entry["type"] == "turn.agent"
    )
    return counts, sync.ship.answers_in(days) - answers


def _calls_later_that_day(session: Session, agent: str, at: float) -> list[Call] | None:
    rows = _calls_between(session, agent, at, (at // DAY_S + 1) * DAY_S)
    if rows is None or len(rows) > _MOST_LOGS:
        return None
    client = session.home_gateway.in_env(PRODUCTION)
    return [gateway.calls.read_call(client, row.id) for row in rows]


def _calls_between(session: Session, agent: str, start: float, end: float) -> list[CallRow] | None:
    client, cursor = session.home_gateway.in_env(PRODUCTION), None
    rows: list[CallRow] = []
    for _ in range(_MOST_PAGES):
        page = gateway.calls.list_calls(client, agent=agent, before=cursor)
        rows += (row for row in page.rows if start <= row.started_at < end and not row.is_live)
        if not page.next or any(0 < row.started_at < start for row in page.rows):
            return rows
        cursor = page.next
    return None
