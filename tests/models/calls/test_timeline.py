import pytest

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.timeline import spans_of, start_of

ZERO = 1_800_000_000


def call_of(*happened):
    entries = [
        {"seq": seq, "ts": ZERO + at, "type": kind, "data": data}
        for seq, (at, kind, data) in enumerate(happened, 1)
    ]
    return Call("call_1", "sandbox", entries)


def spoken(start, stop):
    return {"metrics": {"started_speaking_at": ZERO + start, "stopped_speaking_at": ZERO + stop}}


def test_a_turn_is_placed_by_its_metrics_then_by_the_floor_then_by_its_words():
    call = call_of(
        (-0.5, "call.started", {}),
        (0, "room.opened", {}),
        (2, "turn.agent", spoken(0.25, 2)),
        (3, "user.state", {"state": "speaking"}),
        (4, "user.state", {"state": "listening"}),
        (4.5, "user.state", {"state": "speaking"}),
        (5, "user.state", {"state": "listening"}),
        (7.5, "turn.user", {"text": "Tuesday, please.", "metrics": None}),
        (8, "tool.call", {"name": "book"}),
        (12, "turn.agent", {"text": "It is booked for Tuesday."}),
        (13, "call.ended", {}),
    )
    assert spans_of(call) == {3: (0.25, 2), 8: (3, 5), 10: (10, 12)}
    starts = [start_of(call, seq) for seq in (3, 8, 9, 10, 11)]
    assert starts == pytest.approx([0, 2.4, 9.4, 9.4, 9.4])


def test_a_log_with_no_turn_starts_at_the_start():
    assert (spans_of(call_of()), start_of(call_of(), 4)) == ({}, 0)
