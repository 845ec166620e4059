import pytest

from pinecall_tui.models.proofs import rule
from pinecall_tui.models.proofs.rule import Blame, Pairs

# Held before, held after.
KINDS = {"w": (False, True), "l": (True, False), "b": (False, False), "h": (True, True)}


def pairs(marks):
    return Pairs.of(KINDS[mark] for mark in marks)


@pytest.mark.parametrize(
    ("marks", "options", "answer"),
    [
        ("wwww", {}, "unknown"),
        ("whwhwhww", {}, "yes"),
        ("wwwww", {"unplayed": 1}, "unknown"),
        ("w" * 40 + "b", {"plays_left": 9}, "no"),
        ("h" * 40, {}, "unknown"),
        ("wwwwwb", {"min_held": 0.8}, "yes"),
        ("wwwb", {"min_held": 0.8, "plays_left": 9}, "unknown"),
        ("wwwb", {"min_held": 0.8}, "no"),
        ("bbbbb", {"min_held": 0.8, "plays_left": 9}, "no"),
    ],
)
def test_when_it_knows(marks, options, answer):
    assert rule.is_fixed(pairs(marks), **options) == answer


@pytest.mark.parametrize(
    ("marks", "left", "batch"), [("", 30, 5), ("whw", 30, 3), ("", 2, 2), ("wb", 30, 0)]
)
def test_a_batch_is_no_larger_than_a_yes_could_need(marks, left, batch):
    assert rule.next_pairs(pairs(marks), plays_left=left) == batch


@pytest.mark.parametrize(("marks", "more"), [("www", 2), ("whwh", 6), ("wlwlwl", None)])
def test_the_estimate_follows_the_rates_so_far(marks, more):
    assert rule.more_pairs_expected(pairs(marks)) == more


@pytest.mark.parametrize(
    ("marks", "suspects", "blame"),
    [
        ("bb", 1, Blame.UNSETTLED),
        ("bbb", 1, Blame.ALREADY_BROKEN),
        ("wlh", 1, Blame.FLAKY),
        ("lhh", 1, Blame.UNSETTLED),
        ("l" + "h" * 9, 1, Blame.FLAKY),
        ("lllll", 1, Blame.REGRESSION),
        ("lllll", 4, Blame.UNSETTLED),
    ],
)
def test_blame(marks, suspects, blame):
    assert rule.blame(pairs(marks), suspects) == blame


def test_only_a_suspect_that_always_breaks_is_played_past_the_cap():
    assert rule.next_suspect_pairs(pairs("llllh"), 9, played_now=20) == 0
    assert rule.next_suspect_pairs(pairs("llll"), 9, played_now=20) > 0
