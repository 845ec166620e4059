"""The error rates that the manual states. `benchmarks.proofs` measures them more closely."""

import pytest

from tests.support.simulated_proofs import SURE_FIX, simulate

NOISY = [(0.05, 0.05)] * 20


@pytest.mark.parametrize("rate", [0.1, 0.3, 0.5, 0.9])
def test_a_change_that_does_nothing_is_seldom_proven_however_often_it_is_asked(rate):
    assert simulate((rate, rate), proofs=500, askings=4).proven <= 0.05


def test_nor_is_it_when_only_half_of_the_plays_have_to_hold():
    assert simulate((0.3, 0.3), proofs=100, min_held=0.5).proven <= 0.05


def test_breaks_that_go_unmeasured_do_not_prove_a_change():
    assert simulate((0.5, 0.5), proofs=100, hides=True).proven <= 0.05


def test_a_fault_that_always_showed_takes_five_pairs():
    tally = simulate(SURE_FIX, proofs=1)
    assert (tally.proven, tally.most_pairs) == (1, 5)


def test_a_fault_that_showed_half_the_time_is_proven_in_about_ten_pairs():
    tally = simulate((0.5, 0), proofs=300)
    assert tally.proven >= 0.95
    assert tally.median_pairs <= 10


def test_goldens_that_flicker_seldom_raise_an_alarm():
    assert simulate(SURE_FIX, NOISY, proofs=200).proven >= 0.95


@pytest.mark.parametrize("bystanders", [NOISY, [(1, 1)] * 100])
def test_a_check_that_now_always_breaks_is_always_caught(bystanders):
    assert simulate(SURE_FIX, [(0, 1), *bystanders], proofs=20).blamed == 1
