"""What the scripted judge refuses, and how it reads a workflow."""

import json
from contextlib import nullcontext
from unittest.mock import Mock

import pytest

from pinecall_tui.cli import demo
from pinecall_tui.core.network import is_loopback
from pinecall_tui.demo.judge_script import next_move
from pinecall_tui.demo.judge_server import KEYS, Refusal, Request
from pinecall_tui.specs.providers import PROVIDERS, find_endpoint

HELLO = {"role": "user", "content": "Hello"}
USE = {"role": "assistant", "content": [{"type": "tool_use", "id": "a"}]}
CALL = {"role": "assistant", "tool_calls": [{"id": "a", "function": {"arguments": "{"}}]}
RESULT = {"role": "tool", "tool_call_id": "a", "content": "no"}
BLANK = {"role": "user", "content": ""}
FUNCTION = {"type": "function", "function": {"name": "a", "parameters": {}}}
REFUSED = [
    ("anthropic", {"authorization": ""}, {}, "API key"),
    ("anthropic", {"anthropic-version": ""}, {}, "anthropic-version"),
    ("anthropic", {}, {"max_tokens": None}, "max_tokens"),
    ("anthropic", {}, {"messages": [HELLO, USE, HELLO]}, "tool_result"),
    ("anthropic", {}, {"messages": [BLANK]}, "empty"),
    ("anthropic", {}, {"tools": [{"name": "a", "input_schema": {}}]}, "schema"),
    ("openai", {"authorization": f"Bearer {KEYS['deepseek']}"}, {}, "API key"),
    ("openai", {}, {"model": "gpt-5"}, "max_completion_tokens"),
    ("openai", {}, {"model": "gemini-3", "messages": [HELLO, CALL, RESULT]}, "thought_signature"),
    ("openai", {}, {"messages": [HELLO, CALL, HELLO]}, "tool message"),
    ("openai", {}, {"messages": [HELLO, RESULT]}, "must answer"),
    ("openai", {}, {"messages": [BLANK]}, "empty"),
    ("openai", {}, {"tools": [FUNCTION]}, "schema"),
    ("deepseek", {}, {"messages": [HELLO, CALL, RESULT]}, "reasoning_content"),
]
WORKFLOW = """Mind the <workflow> below. <workflow>
1. Verify the agent says "maple"
2. Say "Tuesday"
3. Verify the agent calls free_slots
4. Verify the agent does not call book
5. Verify the agent does not say "euros"
6. PASS if so
</workflow>"""


def test_it_refuses_what_the_services_refuse(judge_server):
    for provider, headers, body, words in REFUSED:
        good_headers = {"authorization": f"Bearer {KEYS[provider]}", "anthropic-version": "1"}
        good_body = {"model": "any", "max_tokens": 9, "messages": [HELLO]}
        assert judge_server.answer(Request(provider, good_headers, good_body))["usage"]
        with pytest.raises(Refusal, match=words):
            judge_server.answer(Request(provider, good_headers | headers, good_body | body))


def test_each_check_is_about_the_last_reply():
    def report(said, *tools, ended=False):
        calls = [{"name": name} for name in tools]
        return json.dumps({"agent_said": said, "tool_calls": calls, "call_ended": ended})

    def verdict(*reports, workflow=WORKFLOW):
        [(tool, arguments)] = next_move("any", workflow, reports).calls
        return f"{tool} {''.join(arguments.values()).removeprefix('Scripted judge: ')}"

    hello = report("Maple Clinic, 5 euros")
    assert next_move("any", WORKFLOW, [hello]).calls == (("say", {"line": "Tuesday"}),)
    assert [
        verdict(hello, report("At ten", "free_slots")),
        verdict(report("Oak")),
        verdict(hello, report("At ten")),
        verdict(hello, report("At ten", "free_slots", "book")),
        verdict(hello, report("9 Euros", "free_slots")),
        verdict(report("Maple", ended=True)),
    ] == [
        "test_passed 4 checks held, 1 other line not read.",
        'test_failed the agent did not say "maple".',
        "test_failed the agent did not call free_slots.",
        "test_failed the agent called book.",
        'test_failed the agent said "euros".',
        'test_failed the call ended before "Tuesday" was said.',
    ]
    assert verdict(hello, workflow="<workflow>Be nice</workflow>").startswith("test_failed no line")


def test_the_demos_app_gets_the_scripted_judge_over_a_real_key(monkeypatch, capsys):
    def open_app(*_, **__):
        endpoints = [find_endpoint(name) for name in PROVIDERS]
        assert all(
            is_loopback(endpoint.url) and not endpoint.address.endswith(":0")
            for endpoint in endpoints
        )
        assert {endpoint.key for endpoint in endpoints} == {*KEYS.values(), ""}
        return 7

    for name in KEYS:
        monkeypatch.setenv(f"{name.upper()}_API_KEY", "real")
    monkeypatch.setattr(demo, "_run_demo", lambda **_: nullcontext((Mock(), None)))
    monkeypatch.setattr("pinecall_tui.cli.launch.open_app", open_app)
    assert demo.open_demo() == 7
    assert "judge of specs is scripted" in capsys.readouterr().err
