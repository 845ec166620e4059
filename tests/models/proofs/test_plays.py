from dataclasses import replace

import pytest

from pinecall_tui.models.calls.call_log import CallLog, LogError
from pinecall_tui.models.cases.case import Case, Group
from pinecall_tui.models.goldens.asked import Asked
from pinecall_tui.models.proofs.plays import AFTER, ProofPlay, golden_digest
from pinecall_tui.models.proofs.trial import checks_of_judge, unread_by_diagnosis
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.plays import Play

SOUND = CallLog(2, 2, has_answered=True, end_reason="caller_hung_up")
ASKED = Asked(2, ("grounded", "promises"))


def proof_play(scores, log=SOUND, asked=ASKED):
    row = {"scores": [{"metric": name, "passed": passed} for name, passed in scores.items()]}
    return ProofPlay.of(AFTER, "run_1", Play("call_1", row, asked, Evidence(log)))


@pytest.mark.parametrize(
    ("log", "held"),
    [
        (SOUND, True),
        (None, None),
        (replace(SOUND, answered_turns=1), None),
        (replace(SOUND, end_reason="app_detached"), None),
        (replace(SOUND, errors=(LogError("llm_timeout"),)), None),
        (replace(SOUND, crashes=(LogError("hook_failed"),)), False),
    ],
)
def test_a_judge_that_passed_beside_a_failure_still_needs_evidence(log, held):
    assert proof_play({"grounded": True, "promises": False}, log).held(["grounded"]) is held


def test_a_missing_score_is_not_a_break_unless_an_earlier_step_broke():
    unscored = proof_play({"promises": False})
    assert (unscored.held(["grounded"]), unscored.is_fully_checked) == (None, False)
    cut_short = proof_play({"t1.reply": False}, asked=Asked(2, ("t1.reply", "t1.end")))
    assert (cut_short.held(["t1.end"]), cut_short.broken_checks) == (False, ["t1.reply"])


def test_renaming_a_golden_does_not_start_its_evidence_afresh():
    golden = {"name": "a", "turns": [{"say": "Hi"}], "expect": {"judges": ["kind"]}}
    assert golden_digest(golden) == golden_digest(golden | {"name": "b"})
    assert golden_digest(golden) != golden_digest(golden | {"turns": []})
    assert golden_digest(golden, ["Kind?"]) != golden_digest(golden, ["Polite?"])


def test_a_forbidden_tool_stands_for_consent_and_for_no_other_judge():
    golden = {"expect": {"not_tools": ["book"], "grounded": True}}
    assert checks_of_judge(golden, "consent") == ("not_tools",)
    assert checks_of_judge(golden, "grounded") == ("grounded",)


def test_the_diagnosis_read_the_five_newest_that_were_waiting():
    def case(born):
        status = "dismissed" if born == 7 else "pending"
        wire = {"id": str(born), "agent": "a", "name": "n", "status": status, "golden": {}}
        return Case.from_wire(wire | {"source_env": "", "created_at": born, "group": "g"})

    proposal = {"cause": "", "kind": "code", "where": "", "confidence": 1}
    wire = {"id": "g", "agent": "a", "judge": "", "cause": "", "status": "", "since": 0, "cases": 8}
    members = [case(born) for born in range(1, 9)]
    diagnosed = Group.from_wire(wire | {"proposal": proposal, "proposed_at": 7.5})
    assert unread_by_diagnosis(diagnosed, members) == {"1", "7", "8"}
    assert unread_by_diagnosis(Group.from_wire(wire), members) == set()
