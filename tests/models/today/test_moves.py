"""Which judges moved beyond chance."""

import random

import pytest

from pinecall_tui.models.judges.drift import Rate
from pinecall_tui.models.settings.versions import Version
from pinecall_tui.models.today.moves import find_moves
from tests.support.made_days import DAY, made_days

NOON = 1_780_056_000  # on 2026-05-29, UTC
GOOD, BAD = (19, 20), (11, 20)


def moves(counts, versions=(), others=0):
    steady = {f"other-{number}": [GOOD] * len(counts) for number in range(others)}
    return find_moves({"desk": made_days(NOON, consent=counts, **steady)}, {"desk": versions})


def saved(number, days_ago):
    return Version(number, set_at=NOON - days_ago * DAY)


def test_a_fall_over_the_week_has_its_first_day_and_its_version():
    [move] = moves([GOOD] * 25 + [BAD] * 5, [saved(2, 20), saved(3, 4), saved(4, 1)], others=9)
    assert (move.before, move.now) == (Rate(475, 500), Rate(55, 100))
    assert (move.since, move.days, move.points) == ("2026-05-25", 5, -40)
    assert [version.number for version in move.versions] == [3]


def test_a_sudden_fall_shows_today_although_the_week_looks_well():
    [move] = moves([(95, 100)] * 29 + [(3, 8)], [saved(5, 1)], others=9)
    assert (move.since, move.now, move.versions[0].number) == ("2026-05-29", Rate(3, 8), 5)


def test_more_judges_take_more_evidence():
    counts = [(95, 100)] * 29 + [(3, 6)]
    assert moves(counts) and not moves(counts, others=9)


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        pytest.param([GOOD] * 23 + [BAD] * 4 + [(20, 20)] * 3, [(3, False)], id="fixed since"),
        pytest.param(
            [(95, 100)] * 23 + [(30, 100)] * 4 + [(70, 100)] * 3, [(7, True)], id="partly"
        ),
        pytest.param([BAD] * 23 + [(20, 20)] * 6 + [(9, 20)], [(1, True)], id="a rise, lost"),
        pytest.param([(99_000, 100_000)] * 29 + [(98_000, 100_000)], [], id="too small"),
        pytest.param([(0, 0)] * 29 + [(0, 50)], [], id="no baseline"),
        pytest.param([GOOD] * 23 + [(0, 0)] * 7, [], id="no verdict since"),
        pytest.param(([(950, 1000)] * 5 + [(880, 1000)] * 2) * 4, [], id="every weekend"),
    ],
)
def test_what_counts_as_a_move(counts, expected):
    assert [(move.days, move.has_fallen) for move in moves(counts)] == expected


def test_the_fall_that_breaks_most_calls_comes_first():
    days = made_days(
        NOON, rare=[(3, 3)] * 23 + [(0, 3)] * 7, busy=[(95, 100)] * 23 + [(70, 100)] * 7
    )
    assert [move.judge for move in find_moves({"desk": days}, {})] == ["busy", "rare"]


def test_ten_steady_judges_seldom_seem_to_move():
    chance = random.Random(14)

    def month():
        return [(sum(chance.random() < 0.85 for _ in range(12)), 12) for _ in range(30)]

    def has_moved():
        days = made_days(NOON, **{f"judge-{number}": month() for number in range(10)})
        return bool(find_moves({"desk": days}, {}))

    assert sum(has_moved() for _ in range(60)) <= 3
