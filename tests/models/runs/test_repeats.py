"""The share of a test's plays that must hold."""

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.runs.repeats import parse_min_held, plays_needed
from tests.support.made_runs import repeated_run


@pytest.mark.parametrize(
    ("plays", "min_held", "outcome", "code"),
    [
        ("hhhhb", 1, "flaky", 1),
        ("hhhho", 1, "model outage", 2),
        ("hhhhb", 0.8, "held", 0),
        ("hhhho", 0.8, "held", 0),
        ("hhhbb", 0.8, "flaky", 1),
        ("hhhbo", 0.8, "model outage", 2),
        ("hoooo", 0.8, "model outage", 2),
        ("hhh", 0.8, "not played", 2),
        ("bbooo", 0.8, "broken", 1),
        ("bbbbb", 1e-12, "broken", 1),
    ],
)
def test_a_play_that_measured_nothing_never_counts_as_held(plays, min_held, outcome, code):
    run = repeated_run(1, {"a": plays}, repeat=5, min_held=min_held)
    assert (run.tally, run.exit_code) == ({outcome: 1}, code)


def test_every_percentage_needs_the_number_of_plays_that_whole_numbers_give():
    for percent in range(1, 101):
        for total in range(1, 101):
            assert plays_needed(total, parse_min_held(f"{percent}%")) == -(-total * percent // 100)


@pytest.mark.parametrize("typed", ["80", "0", "0%", "-0.5", "nan", "inf", "101%", "0,8", "", "%"])
def test_what_is_no_share_is_refused_with_an_example(typed):
    with pytest.raises(Problem, match=r"such as 0\.8 or 80%"):
        parse_min_held(typed)
