"""How each judge has done, from the gateway or the cache. An agent of None is all of them."""

from collections import Counter

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.core.errors import Refused
from pinecall_tui.models.cases.case import PENDING
from pinecall_tui.models.judges.drift import BASELINE_DAYS
from pinecall_tui.models.judges.rates import JudgeRate, judge_rates
from pinecall_tui.models.wire.judges import CalibrationReply
from pinecall_tui.store import inbox
from pinecall_tui.store.calibration import cached_calibration
from pinecall_tui.store.series import cached_days


def held_rates(
    session: Session, agent: str | None, *, offline: bool
) -> dict[str, JudgeRate] | None:
    """None when the metrics are not cached, or this key may not read them."""
    if offline:
        days = cached_days(session.store, session.env, agent)
        return judge_rates(days) if days else None

    try:
        return judge_rates(gateway.insights.read_days(session.gateway, agent, BASELINE_DAYS))
    except Refused:
        return None


def waiting_cases(session: Session, agent: str | None, *, offline: bool) -> Counter[str]:
    if offline:
        cases = inbox.all_cases(session.store, status=PENDING, agent=agent)
    else:
        cases = gateway.cases.list_cases(session.gateway, agent=agent, status=PENDING).cases
    return Counter(judge for case in cases for judge in {fault.judge for fault in case.broke})


def calibration(session: Session, agent: str | None, *, offline: bool) -> CalibrationReply | None:
    if offline:
        return cached_calibration(session.store, agent, session.env)

    return gateway.judges.read_calibration(session.gateway, agent)
