"""Telling a day on which the model was down from a good one."""

import pytest

from pinecall_tui.models.today.findings import JudgeMoved, Level
from pinecall_tui.models.today.moves import find_moves
from pinecall_tui.models.today.report import Today
from pinecall_tui.models.today.silence import silent_days
from pinecall_tui.models.today.trends import AgentTrends
from pinecall_tui.views.today.details import detail_of
from tests.support.made_days import made_days

USUAL = [(50, 150)] * 20


def days_of(calls_and_answers):
    """A day with no answer holds every time."""
    days = made_days(consent=[(n // 2 if answers else n, n) for n, answers in calls_and_answers])
    for day, (_, answers) in zip(days, calls_and_answers, strict=True):
        day["stages"] = [{"stage": "llm", "turns": answers}]
    return days


@pytest.mark.parametrize(
    ("days", "silent"),
    [
        ([*USUAL, (5, 0)], 1),
        ([*USUAL, (4, 0)], 0),
        ([*USUAL, (6, 6)], 0),  # a few short calls
        ([*USUAL, (50, 40)], 1),
        ([*USUAL, (500, 900)], 0),
        ([(9, 0)], 1),
        ([*USUAL, *[(500, 100)] * 9], 7),  # an outage does not become the usual
    ],
)
def test_which_days_of_the_week_are_silent(days, silent):
    assert len(silent_days(days_of(days), 7)) == silent


@pytest.mark.parametrize(("after", "level"), [([], Level.URGENT), ([(2, 6)], Level.WARNING)])
def test_an_outage_is_neither_a_quiet_day_nor_a_rise(after, level):
    days = days_of([*USUAL, (50, 0), *after])
    [rise] = find_moves({"desk": days}, {})
    today = Today.of("production", 1, [AgentTrends("desk", days)], [JudgeMoved("desk", rise, days)])
    assert [(found.KIND, found.level) for found in today.findings] == [("silent", level)]
    assert detail_of(today.findings[0], "production", 80).chart.values[-1 - len(after)] == 0
