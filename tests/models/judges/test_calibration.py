"""The matrix and kappa, a trial against labels, and a batch's order."""

import random

import pytest

from pinecall_tui.models.judges.calibration import Comparison, Matrix, Pair
from pinecall_tui.models.judges.drift import Rate
from pinecall_tui.models.judges.labels import BATCH, broken_wanted, mix
from pinecall_tui.models.judges.rates import judge_rates
from pinecall_tui.models.today.moves import Move


@pytest.mark.parametrize(
    ("cells", "kappa"),
    [
        ((20, 5, 10, 15), 0.4),
        ((5, 0, 0, 5), 1),
        ((0, 5, 5, 0), -1),
        ((18, 0, 2, 0), 0),  # right 9 times in 10, by never breaking a call
        ((20, 0, 0, 0), None),
        ((0, 0, 0, 0), None),
    ],
)
def test_kappa(cells, kappa):
    assert Matrix(*cells).kappa == kappa


def test_a_rewrite_that_stops_answering_has_lost_those_calls():
    before = [Pair("a", True, False), Pair("b", True, True), Pair("c", False, None)]
    after = [Pair("a", True, True), Pair("b", True, None), Pair("c", False, False)]
    comparison = Comparison(before, after)
    assert (comparison.fixed, comparison.lost, comparison.is_beyond_chance) == (["a"], ["b"], False)
    assert Matrix.of(after) == (1, 0, 0, 1)


def test_neither_a_place_in_a_batch_nor_the_call_before_foretells_a_verdict():
    dice, held = random.Random(1), [f"h{n}" for n in range(BATCH)]
    batches = [
        [call[0] for call in mix(held, [f"b{n}" for n in range(broken_wanted(dice))], dice)]
        for _ in range(500)
    ]
    assert len({batch.count("b") for batch in batches}) > 3
    for place in range(BATCH):
        assert 200 < sum(batch[place] == "b" for batch in batches) < 300
        assert 190 < sum(batch[place] == batch[place - 1] for batch in batches) < 300


def test_a_collapsing_judge_reads_worse_than_a_steady_one():
    def day(number):
        held = {"collapsing": 20 if number >= 28 else 99, "steady": 85}
        judges = [{"name": name, "held": held[name], "judged": 100} for name in held]
        return {"day": f"2026-11-{number:02}", "judges": judges}

    rates = judge_rates([day(number) for number in range(1, 31)])
    fell, steady = rates["collapsing"], rates["steady"]
    assert (fell.now.percent, fell.before.percent, fell.days, fell.moved) == (20, 99, 3, -79)
    assert (steady.now.percent, steady.before.percent, steady.moved) == (85, 85, None)


def test_a_move_is_the_difference_of_the_percentages_that_are_shown():
    move = Move("desk", "consent", Rate(129, 133), Rate(20, 32), "2026-12-26", 6)
    assert (round(move.points), move.whole_points) == (-34, 62 - 97)
