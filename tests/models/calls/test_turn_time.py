"""Where a spoken turn's time went: only what its log measured."""

import pytest

from pinecall_tui.views.calls.transcript import happening_lines
from pinecall_tui.views.lines import plain_text
from tests.support.made_logs import made_call

SPOKEN = ("call.started", {"medium": "voice"})
ALL = {"e2e_latency": 2.4, "llm_node_ttft": 0.6, "tts_node_ttfb": 0.15}


def caller(**metrics):
    return ("turn.user", {"text": "Monday?", "metrics": metrics})


def agent(**metrics):
    return ("turn.agent", {"text": "Yes.", "metrics": metrics})


def tool(seconds):
    return ("tool.result", {"call_id": "1", "duration_s": seconds})


def times(call):
    rows = plain_text(happening_lines(call)).replace("\xa0", " ").splitlines()
    return [row.removeprefix("     time  ") for row in rows if row.startswith("     time")]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        (
            [caller(transcription_delay=0.2), tool(0.5), tool(0.7), agent(**ALL)],
            "waited 2.4 s · hearing 200 ms · thinking 600 ms · tools 1.2 s · speaking 150 ms",
        ),
        (
            [caller(), tool(0.5), tool(None), agent(e2e_latency=2.4, llm_node_ttft=0.6)],
            "waited 2.4 s · thinking 600 ms · hearing, tools and speaking not measured",
        ),
        (
            [caller(transcription_delay=0, end_of_turn_delay=1.5), agent(**ALL)],
            "waited 2.4 s · hearing 0 ms · end of turn 1.5 s · thinking 600 ms · speaking 150 ms",
        ),
        ([agent(tts_node_ttfb=0.15)], "speaking 150 ms · thinking not measured"),
    ],
)
def test_each_part_is_the_logs_own_or_said_to_be_unmeasured(entries, words):
    assert times(made_call(SPOKEN, *entries)) == [words]


def test_a_written_turn_and_one_with_no_measured_part_have_no_such_line():
    assert times(made_call(caller(), tool(0.5), agent(llm_node_ttft=0.6))) == []
    assert times(made_call(SPOKEN, caller(), agent(e2e_latency=2.4))) == []


def test_a_tool_that_ran_under_a_preamble_counts_for_the_answer_after_it():
    preamble, answer = agent(started_speaking_at=101.0), agent(started_speaking_at=105.0)
    call = made_call(SPOKEN, caller(transcription_delay=0.2), tool(3.0), preamble, answer)
    call.entries[2]["ts"] = 104.0
    assert [time.parts for time in call.turn_times.values()] == [
        {"hearing": 0.2, "thinking": None, "speaking": None},
        {"thinking": None, "tools": 3.0, "speaking": None},
    ]
