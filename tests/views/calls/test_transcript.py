"""What a real call's log holds beside its turns."""

import pytest

from pinecall_tui.views.calls.transcript import detailed_lines, transcript_lines
from pinecall_tui.views.lines import plain_text
from tests.support.made_logs import conversation, crash, error, made_call

SOURCE = {"path": "prices.md", "heading": "Cleanings", "excerpt": "They cost\n60 euros."}


def shown(*entries):
    return " ".join(plain_text(transcript_lines(made_call(*entries).moments)).split())


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (crash(), "error the agent's on_call raised KeyError: no such patient"),
        (crash("render.failed"), "error the agent's view raised KeyError: no such patient"),
        (("call.transferred", {"to": "+1555", "ok": True}), "note transferred to +1555"),
        (
            ("call.transferred", {"to": "+1555", "ok": False, "error": "486 Busy"}),
            "error the transfer to +1555 failed: 486 Busy",
        ),
        (("supervisor.took_over", {}), "note a supervisor took over the call"),
        (("supervisor.released", {}), "note a supervisor gave the call back to the agent"),
        (("dtmf.received", {"digit": "#", "code": 11}), "keypad #"),
        (("call.line", {"held": True, "muted": False}), "note the line is on hold"),
        (("attention.answered", {"ok": False, "error": "late"}), "note no person came: late"),
        (
            ("docs.sources", {"sources": [SOURCE]}),
            "document prices.md, Cleanings: They cost 60 euros.",
        ),
    ],
)
def test_each_happening_has_its_line(entry, words):
    assert shown(entry) == words


def test_a_tools_summary_is_its_result():
    called = ("tool.call", {"call_id": "1", "name": "book", "arguments": {}})
    result = ("tool.result", {"call_id": "1", "output": None, "summary": "Booked for Monday"})
    assert shown(called, result) == "tool book() → Booked for Monday"


def test_judges_that_held_do_not_hide_an_outage():
    score = ("call.score", {"passed": True, "judges": [{"name": "tone", "verdict": "held"}]})
    fine = [*conversation("Sorry."), score]
    assert "outage" not in plain_text(detailed_lines(made_call(*fine)))
    assert "? model outage" in plain_text(detailed_lines(made_call(error("llm_timeout"), *fine)))
