"""How bad each finding is, their order, and when a day is quiet."""

import time
from types import SimpleNamespace

import pytest

from pinecall_tui.core.days import day_of
from pinecall_tui.models.calls.call_lists import parse_filter
from pinecall_tui.models.monitors import Monitor
from pinecall_tui.models.runs.summary import RunSummary
from pinecall_tui.models.ship.rollout import Phase
from pinecall_tui.models.today.findings import (
    CanaryOut,
    JudgeMoved,
    Level,
    MonitorFired,
    Quiet,
    ToolFails,
)
from pinecall_tui.models.today.moves import find_moves
from pinecall_tui.models.today.report import Today, days_since_firing, filling_inboxes, last_nightly
from pinecall_tui.models.today.trends import AgentTrends
from tests.support.made_days import DAY, made_days
from tests.support.made_runs import made_run

DESK = AgentTrends("desk", made_days(consent=[(10, 10)] * 7 + [(12, 20)] * 7))
RULE = {"id": "m", "name": "n", "metric": "held_rate", "above": False, "window_days": 7}


def tool(week, today=None):
    rows = [pair and {"name": "book", "failed": pair[0], "ran": pair[1]} for pair in (week, today)]
    return ToolFails("desk", *rows, [])


def test_a_week_is_set_against_the_one_before():
    pairs = {name: (trend.now, trend.before) for name, trend in DESK.trends.items()}
    assert pairs == {
        "calls": (140, 70),
        "held": (0.6, 1),
        "latency": (None, None),
        "spend": (0, 0),
    }


@pytest.mark.parametrize(
    ("week", "today", "level"),
    [
        ((2, 1000), None, Level.NOTE),
        ((60, 1000), None, Level.WARNING),
        ((1, 1), (1, 1), Level.WARNING),
        ((9, 1000), (8, 10), Level.URGENT),
    ],
)
def test_a_tool_is_as_bad_as_its_week_or_its_day(week, today, level):
    assert tool(week, today).level == level


def test_a_monitor_counts_for_a_week_and_warns_while_it_is_past_its_threshold():
    def monitor(threshold):
        return Monitor.from_wire(RULE | {"threshold": threshold, "fired_on": "2026-05-01"})

    assert [days_since_firing(monitor(0.9), f"2026-05-0{day}") for day in (1, 7, 8)] == [0, 6, None]
    levels = [MonitorFired("desk", monitor(line), DESK.days, 2).level for line in (0.9, 0.5)]
    assert levels == [Level.WARNING, Level.NOTE]


def test_a_fall_opens_its_calls_from_utc_midnight_in_any_time_zone(monkeypatch):
    [move] = find_moves({"desk": DESK.days}, {})
    search = JudgeMoved("desk", move, DESK.days).target("production").search
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "WEST+11")
        time.tzset()
        wanted = parse_filter(search, "production", "desk")
    time.tzset()
    assert (wanted.judges, wanted.since % DAY, day_of(wanted.since)) == ("consent", 0, move.since)


def test_the_worst_comes_first():
    inboxes = filling_inboxes({"near": 40, "full": 50, "roomy": 39}, 50)
    today = Today.of("production", 1, [DESK], [tool((2, 1000)), *inboxes])
    assert [found.agent for found in today.findings] == ["full", "near", "desk"]
    assert not today.is_quiet


def test_a_running_canary_is_listed_before_the_warnings():
    rollout = SimpleNamespace(phase=Phase.RUNNING)
    status = SimpleNamespace(verdict="not known", rollout=rollout, obstacle=None)
    canary = CanaryOut("desk", SimpleNamespace(share=10), status)
    full, near = filling_inboxes({"full": 50, "near": 40}, 50)
    assert Today.of("production", 1, [], [near, canary, full]).findings == [full, canary, near]


def test_only_verdicts_that_were_read_make_a_day_quiet():
    quiet = Today.of("production", 1, [DESK], [tool((2, 1000))])
    assert quiet.is_quiet and quiet.findings[0] == Quiet(None, 140, 0.6, False)
    assert not Today.of("production", None, [DESK], []).is_quiet
    unjudged = AgentTrends("desk", [day | {"judges": []} for day in DESK.days])
    assert not Today.of("production", 1, [unjudged], []).is_quiet


def test_a_case_played_by_hand_is_not_the_nightly():
    whole = RunSummary.of(made_run(1, {"a": "held", "b": "broken", "c": "held", "file": "held"}))
    by_hand = RunSummary.of(made_run(2, {"b": "held"}))
    nightly = last_nightly("desk", 3, {"a", "b", "c"}, [by_hand, whole])
    assert (nightly.run, nightly.played, nightly.level) == (whole, 3, Level.WARNING)
    assert last_nightly("desk", 1, {"other"}, [by_hand, whole]).run is None
