"""A transcript printed while its call goes on."""

from pinecall_tui.views.calls.growing import GrowingTranscript
from pinecall_tui.views.lines import plain_text


def printed_after_each(*steps):
    transcript, entries, printed = GrowingTranscript(), [], []
    for seq, (kind, data) in enumerate(steps, 1):
        entries.append({"seq": seq, "type": kind, "data": data})
        printed.append(" ".join(plain_text(transcript.new_lines(entries)).split()))
    assert transcript.new_lines(entries, is_finished=True) == []
    return printed


def tool(name):
    return "tool.call", {"name": name, "call_id": name}


def result(name):
    return "tool.result", {"call_id": name, "summary": "ok"}


def test_a_tool_waits_for_its_result_and_keeps_its_place():
    printed = printed_after_each(tool("a"), tool("b"), result("b"), result("a"))
    assert printed == ["", "", "", "tool a() → ok tool b() → ok"]


def test_speech_passes_a_slow_tool_which_then_delays_nothing_and_is_printed_at_the_end():
    said, ended = ("turn.agent", {"text": "Wait."}), ("call.ended", {"reason": "x"})
    printed = printed_after_each(tool("a"), said, tool("b"), result("b"), ended)
    assert printed == ["", "agent Wait.", "", "tool b() → ok", "tool a() ended x"]
