"""Checks suggested from a call, and which red ones an edit weakens."""

import pytest

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.cases.case import Broke
from pinecall_tui.models.goldens.checks import GoldenCheck, has_check_that_can_fail
from pinecall_tui.models.goldens.lasting import is_lasting, lasting_phrase
from pinecall_tui.models.goldens.preflight import AgentParts
from pinecall_tui.models.goldens.result import Result
from pinecall_tui.models.goldens.suggest import (
    as_expect,
    suggest_checks,
    suggestions_for,
    with_picked,
    with_suggestion,
)
from pinecall_tui.models.judges.judge import Judge
from pinecall_tui.models.runs.plays import Score

JUDGES = {
    name: Judge(name, "library", True, "?", "verdict", {})
    for name in ("consent", "grounded", "expected-outcome")
}
PARTS = AgentParts(
    "desk", {"find": None, "book": None, "refund": None}, ["book", "refund"], [], JUDGES
)


def call_of(*entries):
    flat = [entry for item in entries for entry in (item if isinstance(item, list) else [item])]
    rows = [{"seq": seq, "type": kind, "data": data} for seq, (kind, data) in enumerate(flat, 1)]
    return Call("call_1", "sandbox", rows)


def caller(text):
    return "turn.user", {"text": text}


def agent(text):
    return "turn.agent", {"text": text}


def tool(name, **arguments):
    return [("tool.call", {"name": name, "arguments": arguments}), ("tool.result", {"output": 1})]


def judged(*judgments):
    rows = [
        {"name": name, "verdict": verdict, "reason": reason, "evidence": {"seqs": seqs}}
        for name, verdict, reason, seqs in judgments
    ]
    return "call.score", {"judges": rows}


def picked(call, *lines, parts=PARTS):
    golden = {"turns": [{"say": line} for line in lines]}
    return with_picked(golden, suggestions_for(golden, call, parts))


BOOKING = call_of(
    agent("Welcome to the clinic."),
    caller("Anything on Thursday?"),
    ("memory.ops", {"ops": [{"op": "recall", "facts": []}]}),
    tool("find", day="thursday", request_id="a81f"),
    agent("I have thursday 15:00. Shall I book it?"),
    caller("Yes."),
    tool("book", slot="thursday 15:00", on="2026-03-05"),
    agent("Your code is X7K2."),
    judged(("consent", "held", "", []), ("grounded", "held", "", [])),
)


def test_a_good_call_must_run_its_tools_in_turn_with_what_the_caller_gave():
    assert picked(BOOKING, "Anything on Thursday?", "Yes.") == {
        "turns": [
            {
                "say": "Anything on Thursday?",
                "then": [{"tool": "find", "args": {"day": "thursday"}}, {"no_tool": "book"}],
            },
            {"say": "Yes.", "then": [{"tool": "book"}]},
        ],
        "expect": {"not_tools": ["refund"], "judges": ["consent"]},
    }


def test_the_rest_is_only_offered_and_has_no_greeting_id_or_date():
    offered = [found.check.value for found in suggest_checks(BOOKING, PARTS) if not found.is_picked]
    exact = {"tool": "book", "args": {"slot": "thursday 15:00"}}
    assert offered == [exact, True, "Shall I book it", "Your code is"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("day", "2026-03-05"),
        ("day", "5 March"),
        ("day", "friday"),
        ("number", "INV-1042"),
        ("code", "9f3c2b"),
        ("at", 1772668800),
        ("patient_id", 7),
        ("patientId", "abc"),
        ("phone", "***"),
        ("note", "the caller would like a visit soon"),
        ("items", ["a"]),
    ],
)
def test_a_value_that_may_differ_next_time_is_not_checked(name, value):
    assert not is_lasting(name, value, "Tomorrow, for INV-1042")


def test_a_phrase_leaves_out_what_was_looked_up_and_what_depends_on_the_day():
    assert (
        lasting_phrase(["Good morning. Doctor Ruiz sees you on March 5."], ['"Ruiz"'], "") is None
    )
    assert lasting_phrase(["Ruiz can see you friday at 10."], ['"Ruiz"'], "") == "can see you"


@pytest.mark.parametrize(
    "before",
    [
        ("memory.ops", {"ops": [{"op": "recall", "facts": []}], "speech_id": "s1"}),
        ("docs.sources", {"sources": [], "speech_id": "s1"}),
        ("call.started", {"medium": "voice"}),
    ],
)
def test_where_a_step_could_meet_another_tool_first_the_whole_call_is_checked(before):
    golden = picked(call_of(caller("Monday?"), before, tool("find")), "Monday?", parts=None)
    assert golden == {"turns": [{"say": "Monday?"}], "expect": {"tools": ["find"]}}


def test_a_broken_call_forbids_its_fault_and_requires_nothing_that_it_did():
    broke = judged(("consent", "broken", "book ran before a yes", [4]))
    call = call_of(caller("Any time."), tool("find"), tool("book"), agent("Booked for you."), broke)
    assert picked(call, "Any time.") == {
        "turns": [{"say": "Any time."}],
        "expect": {"judges": ["consent"], "not_tools": ["book"]},
    }
    assert "book" not in [found.check.tool for found in suggest_checks(call, PARTS)]


def test_a_fault_that_no_golden_can_check_gets_no_check_that_would_hide_it():
    call = call_of(
        caller("Hi"), agent("Hello to you."), judged(("expected-outcome", "broken", "", []))
    )
    assert not has_check_that_can_fail(picked(call, "Hi"))
    assert not has_check_that_can_fail({"expect": {"judges": ["expected-outcome"]}})


def test_a_phrase_is_the_last_resort():
    call = call_of(caller("Hi"), agent("Which day suits you?"))
    assert picked(call, "Hi", parts=None)["expect"] == {"says": ["Which day suits you"]}
    assert picked(call, "Hi")["expect"] == {"not_tools": ["book", "refund"]}


def test_a_golden_that_lost_earlier_lines_is_not_held_to_what_followed_from_them():
    assert picked(BOOKING, "Yes.")["turns"] == [{"say": "Yes."}]


def test_taking_a_turns_second_tool_takes_its_first_and_an_exact_one_replaces_a_loose_one():
    call = call_of(caller("Go"), tool("find"), tool("book", slot="early"))
    golden = {"turns": [{"say": "Go", "then": [{"reply": {"says": ["ok"]}}]}]}
    found = suggest_checks(call, None)
    for suggestion in found[1:3]:
        golden = with_suggestion(golden, suggestion, found)
    steps = [{"tool": "find"}, {"tool": "book", "args": {"slot": "early"}}]
    assert golden["turns"][0]["then"] == [*steps, {"reply": {"says": ["ok"]}}]
    assert as_expect(golden) == {"tools": ["find", "book"]}


def golden_with(step=None, line="Monday?", **expect):
    return {"turns": [{"say": line, "then": [step] if step else []}], "expect": expect}


def test_only_the_item_that_a_reason_names_is_red():
    golden = golden_with(tools=["find", "book"], says=["hello"])
    result = Result(
        golden, [Score("tools", False, "the golden expects book, and this call ran find")]
    )
    assert [passed for _, passed in result.outcomes] == [True, False, None]
    assert not result.weakened_by(golden_with(tools=["book"]))
    assert result.weakened_by(golden_with(tools=["find"])) == [GoldenCheck("tools", "book")]


@pytest.mark.parametrize(
    ("step", "line", "is_weaker"),
    [
        ({"tool": "find", "args": {"day": "monday"}, "within_ms": 500}, "Monday?", False),
        ({"tool": "find", "args": {"day": "monday", "n": 1}, "within_ms": 400}, "Monday?", False),
        ({"tool": "find", "args": {"day": "monday"}, "within_ms": 900}, "Monday?", True),
        ({"tool": "find", "within_ms": 500}, "Monday?", True),
        ({"tool": "find", "args": {"day": "monday"}, "within_ms": 500}, "Find Monday!", True),
        (None, "Monday?", True),
    ],
)
def test_a_red_step_is_weakened_by_asking_less_or_by_another_line(step, line, is_weaker):
    red = golden_with({"tool": "find", "args": {"day": "monday"}, "within_ms": 500})
    result = Result(red, [Score("t1.tool:find", False, "late")])
    assert bool(result.weakened_by(golden_with(step, line))) == is_weaker


def test_a_case_is_red_by_its_judges_and_a_remembered_fact_could_soften_it():
    golden = golden_with(grounded=True)
    result = Result.of_faults(golden, [Broke("grounded", "45 euros is made up")])
    assert not result.weakened_by(golden_with(judges=["grounded"]))
    assert result.weakened_by(golden | {"memory": ["A cleaning is 45 euros."]})


def test_what_a_call_never_got_to_is_not_forbidden():
    outage = ("error", {"code": "llm_timeout"})
    found = call_of(caller("Hi"), tool("find"), agent("Shall I?"), caller("Yes"), outage)
    assert picked(found, "Hi", "Yes") == {
        "turns": [{"say": "Hi", "then": [{"tool": "find"}]}, {"say": "Yes"}]
    }
