import math

import pytest

from pinecall_tui.models import chance


def test_five_wins_are_beyond_chance_and_four_are_not():
    assert chance.paired_evidence(0, 0) == pytest.approx(1)
    assert chance.paired_evidence(4, 0) < chance.BEYOND_CHANCE <= chance.paired_evidence(5, 0)
    assert (chance.wins_needed(0, 0), chance.wins_needed(3, 0), chance.wins_needed(9, 0)) == (
        5,
        2,
        0,
    )


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (4, 0), (3, 7), (40, 2)])
def test_a_fair_coin_leaves_the_evidence_where_it_was_on_average(wins, losses):
    """This is what lets a proof be looked at any number of times."""
    after = (chance.paired_evidence(wins + 1, losses), chance.paired_evidence(wins, losses + 1))
    assert sum(after) / 2 == pytest.approx(chance.paired_evidence(wins, losses))


def test_a_long_series_does_not_overflow():
    assert math.isfinite(chance.paired_evidence(100_000, 0))


@pytest.mark.parametrize(("rate", "plays"), [(0.3, 9), (0.1, 29), (0.05, 59)])
def test_the_clean_plays_that_rule_out_a_rate(rate, plays):
    assert chance.rate_ruled_out(plays) <= rate < chance.rate_ruled_out(plays - 1)


@pytest.mark.parametrize(
    ("counts", "p"),
    [
        ((5, 5, 0, 5), 2 / 252),
        ((3, 4, 1, 4), 34 / 70),
        ((8, 10, 1, 6), 0.034965),
        ((2, 4, 2, 4), 1),
    ],
)
def test_fishers_test_gives_the_textbook_values(counts, p):
    assert chance.fisher_p(*counts) == pytest.approx(p, abs=1e-6)
