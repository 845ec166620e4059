"""Which recorded run counts as "before" a fix in the code."""

from types import SimpleNamespace

import pytest

from pinecall_tui.actions.groups.baseline import Record
from pinecall_tui.models.outcome import Outcome
from pinecall_tui.models.proof import IN_CODE, GoldenResult, Proof, Trial
from pinecall_tui.models.runs import AgentProcess, Run
from tests.support.made_runs import answered

SCORES = {
    "+": [{"metric": "says", "passed": True}],
    "-": [{"metric": "says", "passed": False}],
    "!": [{"metric": "t1.model", "passed": False}],
    "0": [],
}


def run_of(word, at=0, model="declared"):
    """`c-g+` is a run in which `c` broke and `g` held."""
    cells = [
        {"golden": golden, "model": model, "call": "call_1", "scores": SCORES[mark]}
        for golden, mark in zip(word[::2], word[1::2], strict=True)
    ]
    part = {"id": f"run_{at}", "agent": "a", "started_at": at, "status": "done", "calls": cells}
    return answered(Run("sandbox", (part | {"matrix": {"runs": cells}},)))


@pytest.mark.parametrize(
    ("history", "before"),
    [
        ("g+ c-", "held"),
        ("g+ g- c-", "broken"),
        ("c-g-", "broken"),
        ("c- g+", "held"),
        ("g+ c- c+ g-", "held"),  # proving twice does not clear it
        ("g+ c- c- g- c-", "held"),  # nor does an earlier try that broke it
        ("c- c+ g-", "nothing recorded"),
        ("g+ g! c-", "held"),
        ("g0 c-", "nothing recorded"),
    ],
)
def test_a_golden_is_taken_as_it_was_before_the_work_began(history, before):
    runs = [run_of(word, at) for at, word in enumerate(history.split())]
    assert Record(runs[::-1]).before_fixing("g", ["c"]).outcome == before


def test_red_on_another_model_or_in_an_outage_reproduces_nothing():
    runs = [run_of("c-", 2, model="openai/other"), run_of("c!", 1)]
    assert Record(runs).last_red("c").outcome == "nothing recorded"


@pytest.mark.parametrize(
    ("marks", "code"),
    [("-+-+", 0), ("-+--", 0), ("-++-", 1), ("--++", 1), ("++++", 1)]
    + [("-+-+"[:at] + mark + "-+-+"[at + 1 :], 2) for at in (0, 1, 3) for mark in "!0"]
    + [("-+!-", 2)],
)
def test_what_was_not_measured_is_neither_a_proof_nor_a_fault(marks, code):
    results = [GoldenResult.of(run_of(f"x{mark}"), "x") for mark in marks]
    case, golden = Trial("c", *results[:2]), Trial("g", *results[2:])
    process = AgentProcess("app_1", "yours", "your process")
    assert Proof("c", "a", process, IN_CODE, "", 0, (case,), (golden,)).exit_code == code


@pytest.mark.parametrize(
    ("judge", "before", "after", "fixed"),
    [
        ("g", "gp", "p", "yes"),
        (None, "gp", "p", "no"),  # the case by itself
        ("g", "g", "p", "no"),  # the fix broke it
        ("g", "p", "p", "no"),
        ("g", "gp", "gp", "no"),
        ("g", "gx", "x", "no"),  # not a judge that it was kept for
    ],
)
def test_only_a_second_judges_old_fault_is_left_out_of_a_groups_fix(judge, before, after, fixed):
    sides = [
        GoldenResult(
            Outcome.BROKEN, failed=frozenset(failed), passed=frozenset("gpx") - set(failed)
        )
        for failed in (before, after)
    ]
    trial = Trial("c", *sides, SimpleNamespace(judges=("g", "p")), judge)
    proof = Proof("c", "a", AgentProcess("app_1", "yours", ""), IN_CODE, "", 0, (trial,), ())
    assert (proof.fixed.word, proof.proven_cases) == (fixed, [])
