"""What a tool's failure means for a golden that passed."""

from dataclasses import replace

import pytest

from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.proofs.plays import AFTER, ProofPlay
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.plays import Play
from tests.support.made_logs import conversation, made_call

FAILED = ("tool.result", {"name": "free_slots", "error": "no agenda for Marta"})
WORKED = ("tool.result", {"name": "free_slots", "output": []})
LINE = {"say": "Hello?"}
REQUIRED = LINE | {"then": [{"reply": {"says": ["Sorry"]}}]}
FORBIDS = {"turns": [LINE, LINE], "expect": {"not_tools": ["book_visit"]}}


def play_of(golden, *results, may_fail=()):
    """The tools run in the second turn."""
    entries = conversation("Sorry.", "Sorry.")
    asked = Asked.from_json(replace(Asked.of(golden), may_fail=may_fail).to_json())
    entries[4:4] = results
    row = {"scores": [{"metric": metric, "passed": True} for metric in asked.metrics]}
    evidence = Evidence.of(made_call(*entries), row, asked)
    return Play("call_1", row, asked, Evidence.from_json(evidence.to_json()))


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({}, "call error"),
        ({"expect": {"tools": ["free_slots"], "judges": ["grounded"]}}, "call error"),
        ({"turns": [REQUIRED, LINE]}, "call error"),
        ({"turns": [LINE, REQUIRED]}, "held"),
        ({"expect": {"says_any": ["Sorry"]}}, "held"),
    ],
)
def test_a_golden_holds_over_a_failed_tool_only_if_it_requires_an_answer(changes, outcome):
    assert play_of(FORBIDS | changes, FAILED).outcome == outcome


def test_a_tool_that_works_at_the_second_try_is_no_cause():
    assert play_of(FORBIDS, FAILED, WORKED).outcome == "held"


@pytest.mark.parametrize(
    ("may_fail", "outcome"),
    [(None, "held"), (("free_slots",), "held"), (("book_visit",), "call error")],
)
def test_only_the_tools_that_may_fail_are_no_cause(may_fail, outcome):
    assert play_of(FORBIDS, FAILED, may_fail=may_fail).outcome == outcome


def test_a_proof_takes_no_passed_check_of_a_broken_play_over_a_failed_tool():
    play = play_of(FORBIDS, FAILED)
    row = {"scores": [*play.wire["scores"], {"metric": "grounded", "passed": False}]}
    checks = ProofPlay.of(AFTER, "run_1", replace(play, wire=row)).checks
    assert checks == {"not_tools": None, "grounded": False}


def test_the_tools_error_is_given_until_the_call_is_erased():
    play = play_of(FORBIDS, FAILED)
    assert "free_slots: no agenda for Marta" in play.verdict.cause
    assert "Marta" not in str(play.evidence.without_words().to_json())
