"""Measuring an agent's drift, over every call in the two windows."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from pinecall_tui import gateway
from pinecall_tui.actions.session import Session
from pinecall_tui.actions.settings.edit import corner_meant
from pinecall_tui.core.days import DAY_S
from pinecall_tui.core.errors import Refused
from pinecall_tui.core.text import count, listed
from pinecall_tui.models.calls.call import Call, CallRow, Judgment
from pinecall_tui.models.judges.drift import (
    Drift,
    JudgeDrift,
    Side,
    Tallies,
    Windows,
    compare_days,
    compare_tallies,
)
from pinecall_tui.models.outcome import SETTLED, Outcome
from pinecall_tui.models.settings.versions import TEAM, YOURS, Version
from pinecall_tui.models.today.silence import MOST_MISSING_ANSWERS, silent_days
from pinecall_tui.models.wire.insights import Day

_BROKEN_SHOWN = 3


def measure_drift(
    session: Session, agent: str, windows: Windows, report: Callable[[str], None]
) -> Drift:
    if windows.is_in_days and windows.limit is None:
        drift = _sum_days(session, agent, windows)
    else:
        drift = _count_calls(session, agent, windows, report)
    corner = corner_meant(session)
    versions = _versions_since(session, agent, corner, drift.now.since)
    judges = _with_switches(session, agent, drift.judges)
    return replace(drift, judges=judges, corner=corner, versions=versions)


def _with_switches(session: Session, agent: str, judges: list[JudgeDrift]) -> list[JudgeDrift]:
    """A quiet judge counts as on, unless the gateway says otherwise."""
    if all(judge.now for judge in judges):
        return judges
    try:
        on = {
            row["name"] for row in gateway.judges.list_judges(session.gateway, agent) if row["on"]
        }
    except Refused as refusal:
        if refusal.status not in (403, 404):
            raise
        return judges
    return [replace(judge, is_off=not judge.now and judge.judge not in on) for judge in judges]


def _sum_days(session: Session, agent: str, windows: Windows) -> Drift:

    window, baseline = windows.window_s // DAY_S, windows.baseline_s // DAY_S
    days = gateway.insights.read_days(session.gateway, agent, baseline)
    judged = gateway.insights.count_judged(session.gateway, agent, days)

    def side_of(some: list[Day]) -> Side:
        since = datetime.fromisoformat(some[0]["day"]).replace(tzinfo=UTC).timestamp()
        calls = sum(day["finished"] for day in some)
        return Side(since, calls, max(calls - sum(judged.get(day["day"], 0) for day in some), 0))

    judges, now = compare_days(days, window, baseline), side_of(days[-window:])
    has_broken = any(judge.now and judge.now.held < judge.now.settled for judge in judges)
    rows = _calls_since(session, agent, now.since) if has_broken else iter(())
    broken = islice((row for row in rows if row.has_broken), _BROKEN_SHOWN)
    broke = _broken_in([_read(session, row) for row in broken])
    silent = [day.day for day in silent_days(days, window)]
    outage = f"the agent's model seldom answered on {listed(silent)}" if silent else None
    return Drift(judges, side_of(days[:-window]), now, broke, is_in_days=True, outage=outage)


def _count_calls(
    session: Session, agent: str, windows: Windows, report: Callable[[str], None]
) -> Drift:
    at = time.time()
    start, split = at - windows.baseline_s, at - windows.window_s
    remaining = _calls_since(session, agent, start)
    rows = list(islice(remaining, windows.limit))
    before, now, unanswered = list[Call](), list[Call](), 0
    for done, row in enumerate(rows):
        report(f"Reading call {done + 1:,} of {len(rows):,}")
        is_judged = (row.wire.get("score") or {}).get("passed") is not None
        call = _read(session, row) if is_judged else Call(row.id, row.env)
        is_now = (row.wire.get("ended_at") or 0) > split
        # An agent that says nothing breaks no judge, so such a call counts as not judged.
        log = call.log
        is_unanswered = bool(log and log.caller_turns and not (log.has_answered or call.broken))
        unanswered += is_now and is_unanswered
        (now if is_now else before).append(Call(row.id, row.env) if is_unanswered else _score(call))
    outage = f"the agent never answered in {unanswered:,} of {count(len(now), 'call')}"
    return Drift(
        compare_tallies(_tally(before), _tally(now)),
        Side(start, len(before), sum(not call.judgments for call in before)),
        Side(split, len(now), sum(not call.judgments for call in now)),
        _broken_in(now),
        is_cut_short=next(remaining, None) is not None,
        outage=outage if unanswered > MOST_MISSING_ANSWERS * len(now) else None,
    )


def _calls_since(session: Session, agent: str, since: float) -> Iterator[CallRow]:
    """The calls that ended after that moment, newest first."""

    cursor = None
    while True:
        page = gateway.calls.list_calls(session.gateway, agent=agent, before=cursor)
        ended = [row for row in page.rows if (row.wire.get("ended_at") or 0) > since]
        yield from ended
        # The list is in order of start, so a long call may still lie a page further.
        if not page.next or not (ended or any(row.started_at > since for row in page.rows)):
            return
        cursor = page.next


def _read(session: Session, row: CallRow) -> Call:
    """A call that was erased meanwhile has no entries."""

    try:
        entries = gateway.calls.read_call(session.gateway, row.id).entries
    except Refused as refusal:
        if refusal.status != 404:
            raise
        entries = []
    return Call(row.id, row.env, entries)


def _score(call: Call) -> Call:
    """Thousands of whole logs would fill the memory."""
    return Call(call.id, call.env, [e for e in call.entries if e["type"] == "call.score"])


def _tally(calls: list[Call]) -> Tallies:
    verdicts = [
        judgment for call in calls for judgment in call.judgments if judgment.verdict in SETTLED
    ]
    held = Counter(judgment.judge for judgment in verdicts if judgment.verdict == Outcome.HELD)
    return {judge: (held[judge], n) for judge, n in Counter(v.judge for v in verdicts).items()}


def _broken_in(calls: list[Call]) -> list[tuple[str, Judgment]]:
    newest = [call for call in calls if call.broken][:_BROKEN_SHOWN]
    return [(call.id, judgment) for call in newest for judgment in call.broken]


def _versions_since(
    session: Session, agent: str, corner: str, since: float
) -> list[tuple[str, Version]] | None:

    # A person's calls run on the team's settings too.
    corners = (YOURS, TEAM) if corner == YOURS else (corner,)
    try:
        saved = [
            (at, version)
            for at in corners
            for version in gateway.settings.read_history(session.gateway, agent, at)
        ]
    except Refused as refusal:
        if refusal.status not in (403, 404):
            raise
        return None
    recent = [(at, version) for at, version in saved if version.set_at >= since]
    return sorted(recent, key=lambda pair: -pair[1].set_at)
