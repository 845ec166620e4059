"""Checks that name what the agent does not have."""

import pytest

from pinecall_tui.models.goldens.preflight import AgentParts, faults_against
from pinecall_tui.models.judges.judge import Judge


def judge(name, answer="verdict", owner="pinecall"):
    wire = {"name": name, "owner": owner, "on": False, "question": "?", "answer": answer}
    return Judge.from_wire(wire)


DESK = AgentParts.of(
    "desk",
    {
        "tools": [{"name": "book_visit", "parameters": {"properties": {"slot": {}}}}],
        "events": {"slot.released": ["app"], "page.opened": ["participant"]},
    },
    [
        *map(judge, ["promises", "consent", "identified", "expected-outcome"]),
        judge("sentiment", "choice"),
        judge("warmth", "score", "org"),
    ],
)


def step(**fields):
    return {"turns": [{"say": "Hello", "then": [fields]}]}


def expect(**fields):
    return {"turns": [{"say": "Hello"}], "expect": fields}


def event(name):
    return {"turns": [{"event": {"name": name}}]}


@pytest.mark.parametrize(
    ("golden", "said", "may_be_removed"),
    [
        (expect(not_tools=["book_vist"]), "Did you mean book_visit?", False),
        (expect(tools=["Book_Visit"]), "Did you mean book_visit?", False),
        (step(no_tool="book-visit"), "turns[0].then[0].no_tool names book-visit", False),
        (step(tool="refund"), "desk does not have. Choose from book_visit.", True),
        (step(tool="book_visit", args={"slots": None}), "Did you mean slot?", False),
        (expect(not_tools=["search"]), "cannot see search", False),
        (event("slot.relesed"), "Did you mean slot.released?", False),
        (event("page.opened"), "does not take from its backend", True),
        (expect(judges=["promise"]), "Did you mean promises?", False),
        (expect(judges=["gone"]), "a judge that does not exist", False),
        (expect(judges=["sentiment"]), "answers with a choice", False),
        (expect(judges=["warmth"]), "answers with a score", False),
        (expect(judges=["expected-outcome"]), "only simulations", False),
        (expect(judges=["identified"]), "only outbound calls", False),
        (expect(judges=["consent"]), "declares no tool irreversible", True),
    ],
)
def test_a_check_that_cannot_be_made_is_named(golden, said, may_be_removed):
    [fault] = faults_against(golden, DESK)
    assert said in fault.sentence
    assert fault.may_be_removed == may_be_removed


def test_the_gateways_own_tools_and_a_judge_that_is_off_can_be_checked():
    for golden in (
        expect(tools=["book_visit"], not_tools=["end_call"], judges=["promises"]),
        step(tool="book_visit", args={"slot": "monday"}),
        step(no_tool="search"),
        event("slot.released"),
    ):
        assert faults_against(golden, DESK) == []
