"""Which differences are beyond chance."""

import random
from dataclasses import replace

import pytest

from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.runs.differences import differences, model_differences
from pinecall_tui.models.runs.repeats import Repeats
from pinecall_tui.views.lines import plain_text
from pinecall_tui.views.runs import page, report
from pinecall_tui.views.runs.differences import models_document
from tests.support.made_runs import repeated_run


def plays(held, total):
    return Repeats((Outcome.HELD,) * held + (Outcome.BROKEN,) * (total - held))


def beyond(**sides):
    found = differences({"model": sides})
    return [golden for (_, golden), difference in found.items() if difference.is_beyond_chance]


@pytest.mark.parametrize("rate", [0.5, 0.9])
def test_twenty_unchanged_goldens_raise_an_alarm_at_most_once_in_twenty(rate):
    rng = random.Random(1)

    def side():
        return plays(sum(rng.random() < rate for _ in range(10)), 10)

    alarms = sum(bool(beyond(**{f"g{n}": (side(), side()) for n in range(20)})) for _ in range(200))
    assert alarms <= 10


def test_noisy_goldens_raise_the_bar_and_steady_ones_do_not():
    fell = (plays(5, 5), plays(0, 5))
    steady = {f"g{n}": (plays(5, 5), plays(5, 5)) for n in range(20)}
    noisy = {f"g{n}": (plays(3, 5), plays(2, 5)) for n in range(20)}
    assert beyond(fell=fell, **steady) == ["fell"]
    assert "fell" not in beyond(fell=fell, **noisy)


def test_many_single_flips_are_beyond_chance_together():
    assert beyond(**{f"g{n}": (plays(1, 1), plays(0, 1)) for n in range(8)}) == [None]


def test_playing_a_hard_golden_more_often_is_no_difference():
    hard, easy = (plays(0, 1), plays(0, 30)), (plays(30, 30), plays(1, 1))
    assert differences({"model": {"hard": hard, "easy": easy}}) == {}


def test_a_matrix_names_its_models_differences_in_the_verb_the_screen_and_json():
    cells = {"a@p/x": "hhhhhh", "b@p/x": "hhhhhb", "a@p/y": "bbbbbb", "b@p/y": "hhhhhh"}
    run = repeated_run(1, cells)
    for lines in (report.run_lines(run), page.run_lines(run, [])):
        assert "≠ a  x held 6 of 6, y 0 of 6: beyond chance" in plain_text(lines)
        assert "≠ b  x held 5 of 6, y 6 of 6: may be luck" in plain_text(lines)
    # 2 / C(12, 6)
    assert models_document(run)[0] == {
        "models": ("p/x", "p/y"),
        "golden": "a",
        "p": 0.002165,
        "beyond_chance": True,
        "first": {"held": 6, "of": 6},
        "second": {"held": 0, "of": 6},
    }
    assert model_differences(replace(run, evidence={})) == {}
