import time

import pytest

from pinecall_tui.core.errors import Problem
from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.chat import Opening, dropped_fields, script_of_call, script_of_case
from tests.support.sessions import made_case

CITES_THE_BOOKING = {
    "judges": [{"name": "consent", "verdict": "broken", "evidence": {"seqs": [8]}}]
}
TALK = [
    ("state.changed", {"state": {"patient": "Marta", "card": "***"}}),
    ("turn.user", {"text": "Hello."}),
    ("turn.agent", {"text": "Which day?"}),
    ("turn.user", {"text": " "}),
    ("turn.user", {"text": "Tuesday."}),
    ("tool.call", {"name": "book_visit", "speech_id": "s2"}),
    ("state.changed", {"state": {"patient": "Marta", "booked": "tuesday"}}),
    ("turn.agent", {"text": "Booked.", "speech_id": "s2"}),
    ("event.received", {"name": "slot.released", "data": {}, "source": "app"}),
    ("turn.user", {"text": "Bye."}),
]


def call_of(*entries, env="sandbox", at=None):
    log = [
        {"seq": seq, "type": kind, "data": data, "ts": at or time.time()}
        for seq, (kind, data) in enumerate(entries, start=1)
    ]
    return Call("call_1", env, log)


def test_it_opens_after_the_line_that_the_cited_turn_answered_in_the_first_state():
    opening = script_of_call(call_of(*TALK, ("call.score", CITES_THE_BOOKING)), "desk").opening()
    assert (opening.lines, opening.next_line) == (("Hello.", "Tuesday."), "Bye.")
    assert opening.state == {"patient": "Marta"}


def test_with_no_cited_turn_every_line_is_said():
    opening = script_of_call(call_of(*TALK), "desk").opening()
    assert (opening.lines, opening.next_line) == (("Hello.", "Tuesday.", "Bye."), "")


@pytest.mark.parametrize(("seq", "turn"), [(1, 1), (2, 1), (3, 2), (5, 2), (6, 3), (10, 3)])
def test_a_callers_line_is_left_to_the_user_and_an_answer_is_played_again(seq, turn):
    assert script_of_call(call_of(*TALK), "desk").turn_at(seq) == turn


@pytest.mark.parametrize("turn", [0, -1, 5])
def test_a_turn_that_the_call_does_not_have_is_refused(turn):
    with pytest.raises(Problem, match="Choose a turn from 1 to 4"):
        script_of_call(call_of(*TALK), "desk").opening(turn)


def test_an_event_is_lost_only_if_it_came_before_the_turn():
    script = script_of_call(call_of(*TALK), "desk")
    hidden = "The state's card: the log hides personal fields."
    assert script.opening(2).not_carried == (hidden,)
    assert script.opening(3).not_carried == (
        hidden,
        "The backend's slot.released: a chat can send no event.",
    )


def test_all_that_an_old_spoken_production_call_loses_is_named():
    call = call_of(
        ("call.started", {"medium": "voice"}),
        ("memory.ops", {"ops": [{"op": "recall", "facts": [{"text": "Allergic."}]}]}),
        ("dtmf.received", {"digit": "1"}),
        ("supervisor.whispered", {"text": "Be kind."}),
        ("turn.user", {"text": "Hello."}),
        env="production",
        at=86_400,
    )
    lost = " ".join(script_of_call(call, "desk").opening().not_carried)
    for words in (
        "memory (1 fact)",
        "pressed",
        "supervisor",
        "voice",
        "1970-01-02",
        "Production's",
    ):
        assert words in lost


def test_a_state_that_is_too_large_loses_its_largest_field():
    call = call_of(("state.changed", {"state": {"notes": "é" * 2000, "patient": "Marta"}}))
    opening = script_of_call(call, "desk").opening()
    assert opening.state == {"patient": "Marta"}
    assert opening.not_carried == ("The state's notes: too large for a chat.",)


def test_a_case_whose_call_cannot_be_read_opens_from_its_golden():
    turns = [{"say": "Hello."}, {"event": {"name": "paid"}}, {"say": "And now?"}]
    golden = {"turns": turns, "state": {"patient": "Marta"}, "memory": ["Allergic."]}
    unread = Call("call_1", "production", unreadable="No access.")
    opening = script_of_case(made_case(1, golden=golden), unread).opening(2)
    assert (opening.source, opening.lines, opening.next_line) == ("name-1", ("Hello.",), "And now?")
    assert opening.state == {"patient": "Marta"}
    assert len(opening.not_carried) == 3


def test_a_field_that_the_agent_did_not_take_is_named():
    opening = Opening("desk", state={"patient": "Marta", "plan": "gold", "unused": None})
    call = call_of(("state.changed", {"state": {"patient": "Marta"}}))
    assert dropped_fields(opening, call) == ["The state's plan: the agent has no such field now."]
