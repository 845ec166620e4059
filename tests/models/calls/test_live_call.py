"""A growing call, and how it is shown."""

import random

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.live_call import LiveCall
from pinecall_tui.views.calls.transcript import detailed_lines
from pinecall_tui.views.lines import plain_text


def numbered(*entries):
    return [{"seq": n, "type": kind, "data": data} for n, (kind, data) in enumerate(entries, 1)]


LOG = numbered(
    ("user.transcript", {"text": "Book"}),
    ("user.transcript", {"text": "Book it"}),
    ("turn.user", {"text": "Book it.", "speech_id": "a"}),
    ("tool.call", {"call_id": "t", "name": "book", "arguments": {"day": "Tue"}}),
    ("state.changed", {"state": {"day": "Tue", "name": "Sam"}, "changed": ["day"]}),
    ("tool.result", {"call_id": "t", "output": True}),
    ("agent.transcript", {"text": "It", "speech_id": "a", "start": 0.0}),
    ("agent.transcript", {"text": "is", "speech_id": "a", "start": 0.2}),
    ("agent.transcript", {"text": "n't", "speech_id": "a"}),
    (
        "turn.agent",
        {
            "text": "It isn't",
            "speech_id": "a",
            "interrupted": True,
            "metrics": {"e2e_latency": 1.24},
        },
    ),
    ("call.ended", {"reason": "caller_hung_up", "duration_s": 3}),
)


def test_words_in_flight_grow_and_give_way_to_the_turn():
    live, seen = LiveCall("c", "sandbox"), []
    for entry in LOG:
        live.add(entry)
        seen.append(" ".join(entry.text for entry in live.in_flight))
    assert seen == ["Book", "Book it", "", "", "", "", "It", "It is", "It isn't", "", ""]
    assert (live.has_ended, live.is_over) == (True, False)
    assert plain_text(detailed_lines(live.call)).replace("\xa0", " ").splitlines() == [
        "   caller  Book it.",
        '     tool  book(day="Tue") → true',
        '    state  day = "Tue"',
        "    agent  It isn't (interrupted)  1.2 s",
        "    ended  caller hung up, after 3.0 s",
    ]


def test_replays_and_markers_double_nothing_and_hide_nothing():
    chance, whole = random.Random(4), LiveCall("c", "sandbox")
    noisy = LiveCall("c", "sandbox")
    for at, entry in enumerate(LOG):
        assert not noisy.add({"seq": entry["seq"], "type": "log.caught_up"})
        assert not any(map(noisy.add, LOG[chance.randint(0, at) : at]))
        assert noisy.add(entry)
        whole.add(entry)
        assert (noisy.call, noisy.in_flight) == (whole.call, whole.in_flight)


def test_only_broken_is_red_and_not_judged_is_never_green():
    def marks(**score):
        call = Call("c", "sandbox", numbered(("call.score", score)))
        return [line.gutter[0] for line in detailed_lines(call)]

    judges = [{"name": "j", "verdict": verdict} for verdict in ("skipped", "held", "na", "broken")]
    roles = [role for _, role in marks(passed=False, judges=judges)]
    assert roles == ["bad", "good", "muted", "muted"]
    assert marks(not_judged="judging is off") == [("? ", "warn")]
