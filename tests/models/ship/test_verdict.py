"""The rule that decides a canary. `benchmarks.canaries` measures its error rates more closely."""

import pytest

from pinecall_tui.models.settings.versions import Canary, Version
from pinecall_tui.models.ship.counts import Period, periods_in, running_note, tallies_in
from pinecall_tui.models.ship.verdict import Comparison
from tests.support.simulated_canaries import drift_reply, simulate

CURED = ((100, 200), (30, 30))
STEADY = ((190, 200), (29, 30))


def compared(other=STEADY, target="grounded", grounded=CURED, answers=None):
    reply = drift_reply({"grounded": grounded, "other": other}, answers)
    return Comparison.from_drift(reply, target)


@pytest.mark.parametrize(
    ("comparison", "verdict", "words"),
    [
        (compared(), "better", "grounded holds more often"),
        (compared(target=None), "better", "grounded holds more often"),
        (compared(target="other"), "not known", "in other could still be chance"),
        (compared(target="off"), "not known", "off has no verdict"),
        (compared(((190, 200), (10, 30))), "worse", "other holds less often"),
        (compared(((190, 200), (24, 30))), "not known", "other may be worse"),
        (compared(), "better", "A loss of up to 12 points on other is not ruled out."),
        (compared(((190, 200), (27, 30))), "not known", "21 points on other is not ruled out yet"),
        (compared(((30, 50), (4, 8))), "better", "42 points on other is not ruled out."),
        (compared(((30, 50), (3, 7))), "not known", "other may be worse"),
        (compared(((1900, 2000), (282, 300))), "better", "up to 5 points on other"),
        (compared(((190, 200), (0, 0))), "not known", "cannot be cleared"),
        (compared(((2, 2), (0, 0))), "better", "other gave no verdict"),
        (compared(((9, 9), (5, 5)), grounded=((0, 90), (5, 5))), "not known", "It takes 20"),
        (compared(answers=(600, 0)), "not known", "Check that its model works"),
        (compared(grounded=((0, 0), (30, 30))), "not known", "no verdict on a side"),
    ],
)
def test_the_verdict_and_its_reason(comparison, verdict, words):
    assert (comparison.verdict, words in comparison.reason) == (verdict, True), comparison.reason
    assert Comparison.from_json(comparison.to_json()) == comparison


def test_the_estimate_includes_the_wait_to_rule_out_a_loss():
    assert 200 < compared(((190, 200), (27, 30))).estimate(1).calls < 400


def test_calls_with_no_answer_do_not_count_as_held():
    counts = ((500, 1000), (700, 1000))
    assert compared(grounded=counts, answers=(3000, 3000)).verdict == "better"
    assert compared(grounded=counts, answers=(3000, 1800)).verdict == "not known"


def test_a_judge_whose_question_changed_gives_no_verdict():
    reply = drift_reply({"grounded": CURED})
    reply["judges"][0]["criteria_changed"] = True
    assert Comparison.from_drift(reply, "grounded").verdict == "not known"


def test_a_good_day_at_a_wider_share_is_not_credited_to_the_candidate():
    monday = drift_reply({"grounded": ((540, 900), (60, 100))})
    both = drift_reply({"grounded": ((540 + 450, 1400), (60 + 450, 600))})
    note = running_note([Period(10, tallies_in(monday))])
    periods = [
        *periods_in(Canary(Version(), 50, Version(), note=note)),
        Period(50, tallies_in(both)),
    ]
    assert Comparison.from_drift(both, "grounded").verdict == "better"
    [counts] = Comparison.from_drift(both, "grounded", periods).judges
    assert counts.control == counts.candidate == (510, 600)


@pytest.mark.parametrize("data", ["", "7", "[[1]]", '[[1,{"a":[[1],[2]]}]]', "[[1e999,{}]]"])
def test_a_note_that_somebody_edited_has_no_periods(data):
    note = f"{running_note([])} | counts: {data}"
    assert periods_in(Canary(Version(), 10, Version(), note=note)) == []


def test_a_change_that_does_nothing_seldom_gets_a_verdict_in_many_looks():
    rates = [(0.6, 0.6), (0.8, 0.8), (0.95, 0.95)]
    tally = simulate(rates, canaries=60, share=50, calls=300, every=15)
    assert max(tally.better, tally.worse) <= 0.05


def test_a_noisy_judge_that_did_not_change_seldom_holds_up_a_cure():
    assert simulate([(0.6, 1), (0.6, 0.6, 0.25)], canaries=20, calls=600).better >= 0.75


def test_a_fix_that_ruins_another_judge_is_never_called_better():
    assert simulate([(0.4, 1), (0.95, 0.2)], canaries=20).worse == 1
