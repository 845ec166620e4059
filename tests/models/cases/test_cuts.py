"""What is left of a golden when turns go, and which check it must still break."""

import pytest

from pinecall_tui.models.calls.call_log import CallLog
from pinecall_tui.models.cases.cuts import Target, cut_golden, is_playable, target_among
from pinecall_tui.models.runs.evidence import Evidence
from pinecall_tui.models.runs.plays import Play

GOLDEN = {
    "name": "long",
    "state": {"patient": "Marta"},
    "memory": ["Prefers mornings."],
    "today": "2026-03-31",
    "turns": [
        {"say": "Tuesday?", "then": [{"tool": "free_slots"}]},
        {"event": {"name": "slot.released", "data": {}}},
        {"say": "Yes.", "then": [{"tool": "book_visit"}]},
        {"say": "Price?", "then": [{"reply": {"not": ["euros"]}}, {"no_tool": "book_visit"}]},
    ],
    "expect": {"says": ["Booked"], "tools": ["book_visit"], "judges": ["promises"]},
}


def play_with(**passed):
    scores = [
        {"metric": metric.replace("_", ".", 1), "passed": has, "reason": "Why."}
        for metric, has in passed.items()
    ]
    log = CallLog(1, 1, has_answered=True, end_reason="caller_hung_up")
    return Play("call_1", {"golden": "g", "model": "m", "scores": scores}, None, Evidence(log))


def test_demands_go_with_the_turns_that_led_to_them_and_the_rest_stays():
    assert cut_golden(GOLDEN, (0, 2, 3), "short") == GOLDEN | {
        "name": "short",
        "turns": [GOLDEN["turns"][0], {"say": "Yes."}, GOLDEN["turns"][3]],
        "expect": {"judges": ["promises"]},
    }
    assert cut_golden(GOLDEN, (0, 1, 2, 3), "long") == GOLDEN


def test_a_cut_opens_in_the_state_that_it_is_given():
    assert cut_golden(GOLDEN, (3,), "short", {"booked": "x"})["state"] == {"booked": "x"}
    assert "state" not in cut_golden(GOLDEN, (3,), "short", {})


def test_an_event_alone_is_no_conversation():
    assert not is_playable(GOLDEN, (1,))
    assert is_playable(GOLDEN, (1, 2))


@pytest.mark.parametrize(
    ("broken", "judges", "metric"),
    [
        (["promises", "grounded"], ["grounded", "promises"], "grounded"),
        (["promises"], ["grounded"], None),
        (["call"], ["grounded"], None),
        (["not_tools", "consent"], ["consent"], "consent"),
        (["not_tools"], ["consent"], "not_tools"),
        (["says", "silence"], [], "silence"),
        (["says", "tools", "call"], [], None),
    ],
)
def test_the_target_is_the_cases_own_judge_and_never_a_demand(broken, judges, metric):
    assert target_among(broken, judges) == (metric and Target(metric))


def test_a_step_keeps_its_turn_and_a_demand_all_before_it():
    assert Target("promises").required(GOLDEN) == ()
    assert Target("t4.reply").required(GOLDEN) == (3,)
    assert Target("t3.tool:book_visit").required(GOLDEN) == (0, 1, 2)


def test_only_the_same_check_counts_as_a_break():
    promises = Target("promises")
    assert promises.result_of(play_with(promises=False), (0,)) is True
    assert promises.result_of(play_with(promises=True, grounded=False), (0,)) is False
    assert promises.result_of(play_with(t1_model=False), (0,)) is None
    assert Target("t4.reply").result_of(play_with(t2_reply=False), (0, 3)) is True
    assert Target("t4.reply").result_of(play_with(t1_reply=False), (0, 3)) is False
