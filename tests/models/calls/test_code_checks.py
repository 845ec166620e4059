"""What `eval` makes of the gateway's code checks."""

import pytest

from pinecall_tui.models.calls.call import Call
from pinecall_tui.models.calls.code_checks import code_checks_of

STATUSES = {
    "consent": "deferred",
    "register": "held",
    "errors": "held",
    "latency": "held",
    "talk": "skipped",
    "interruptions": "skipped",
}


def outcome(policy, reply="Hello.", medium="text", more=(), **statuses):
    entries = [
        {"seq": 1, "type": "call.started", "data": {"medium": medium}},
        {"seq": 2, "type": "turn.user", "data": {"text": "Hi."}},
        {"seq": 3, "type": "turn.agent", "data": {"text": reply}},
        {"seq": 4, "type": "call.ended", "data": {"reason": "caller_hung_up"}},
        *more,
    ]
    rows = [
        {"check": check, "status": status, "detail": "llm_node_ttft 0.1s <= 1.0s"}
        for check, status in (STATUSES | statuses).items()
        if status
    ]
    call = Call("call_1", "sandbox", entries)
    return code_checks_of({"passed": True, "verdicts": rows}, policy, call).verdict.outcome


@pytest.mark.parametrize(
    ("policy", "changes", "expected"),
    [
        ({}, {}, "held"),
        ({}, {"errors": None}, "no verdict"),
        ({}, {"interruptions": "inconclusive"}, "no verdict"),
        ({"banned": ["cheap"]}, {"register": "skipped"}, "no verdict"),
        ({"budget": {"talk_share": 0.5}}, {}, "no verdict"),
        ({"budget": {"llm_node_ttft": 1, "tts_node_ttfb": 1}}, {}, "no verdict"),
        ({"budget": {"interruption_delay": 1}}, {"latency": "skipped"}, "no verdict"),
        ({"budget": {"interruption_delay": 1}}, {"latency": "skipped", "medium": "voice"}, "held"),
    ],
)
def test_every_check_that_the_policy_asks_for_must_be_made(policy, changes, expected):
    assert outcome(policy, **changes) == expected


@pytest.mark.parametrize(
    ("banned", "reply", "expected"),
    [
        ("can't", "I can’t say.", "broken"),
        ("no idea", "No\xa0idea.", "broken"),
        ("cheap", "It is “cheap”…", "broken"),
        ("cheap", "Cheap—really.", "broken"),
        ("便宜", "这个很便宜。", "broken"),
        ("can", "I can’t scan it.", "held"),
        ("काम", "कामों में", "held"),
    ],
)
def test_a_banned_word_is_found_whatever_is_around_it(banned, reply, expected):
    assert outcome({"banned": [banned]}, reply) == expected


@pytest.mark.parametrize("status", ["deferred", "skipped"])
@pytest.mark.parametrize(
    ("judged", "expected"),
    [("held", "held"), ("na", "held"), ("broken", "broken"), ("skipped", "no verdict")],
)
def test_consent_to_a_tool_is_the_judges_when_the_code_cannot_check_it(status, judged, expected):
    more = [
        {"seq": 5, "type": "tool.call", "data": {"name": "book_visit"}},
        {
            "seq": 6,
            "type": "call.score",
            "data": {"judges": [{"name": "consent", "verdict": judged}]},
        },
    ]
    assert outcome({}, more=more, consent=status) == expected
